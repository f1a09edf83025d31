"""One short step of play. Rules read the scene, ask the source, and record changes here."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import Square, bearing, centre
from outflank.core.engine import hooks
from outflank.core.engine.conditions import after_ending, with_condition, without_condition
from outflank.core.engine.profile import CHANGING
from outflank.core.engine.quick import has_mark
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action, Event, EventKind, Initiative, Modifier
from outflank.core.model.dice import D20
from outflank.core.model.figure import AppliedCondition, Figure, Mark, Spent
from outflank.core.model.power import Power
from outflank.core.model.requests import Choice, Roll, Source

if TYPE_CHECKING:
    from outflank.core.engine.attack import AttackOdds


Cited = str | tuple[str, ...]  # one rule id, or several


class SavingThrow(NamedTuple):
    """The number that a figure needs on the d20 to save."""

    need: int
    naturals: bool = False  # a 20 always passes and a 1 never does


def save_needed(scene: Scene, figure: Figure, against: str, bonus: int = 0) -> int:
    """The lowest face of the d20 on which a figure saves, with a bonus."""
    need, naturals = scene.rules.one(hooks.SAVE)(scene, figure, against)
    for more in scene.rules[hooks.SAVE_BONUS]:
        bonus += more(scene, figure, against)
    return max(2, min(20, need - bonus)) if naturals else need - bonus


def resisted(scene: Scene, figure: Figure, amount: int, types: tuple[str, ...]) -> list[Modifier]:
    """What a figure's immunities, resistances and weaknesses add to so much damage of these types."""
    terms: list[Modifier] = []
    for proof in scene.rules[hooks.PROOF] if figure.powers else ():
        if term := proof(scene, figure, amount, types):
            terms.append(term)
            amount += term.value
    for damage_type in types:
        for resist in scene.rules[hooks.RESISTANCE] if damage_type else ():
            if term := resist(figure, amount, damage_type):
                terms.append(term)
                amount += term.value
                break
    return terms


def can_harm(scene: Scene, figure: Figure, types: tuple[str, ...]) -> bool:
    """Whether damage of these types does anything at all to a figure."""
    return 100 + sum(term.value for term in resisted(scene, figure, 100, types)) > 0


def _once_each(rules: tuple[str, ...]) -> tuple[str, ...]:
    """The rule ids without repeats, in the same order."""
    found: list[str] = []
    for rule in rules:
        if rule not in found:
            found.append(rule)
    return tuple(found)


class Step:
    """What a rule acts through: it asks for rolls and choices, replaces the scene, logs, and queues what follows."""

    def __init__(self, scene: Scene, source: Source, narrating: bool = True, worded: bool = True) -> None:
        self.scene = scene
        self.source = source
        self.narrating = narrating  # exact odds keep no log
        self.worded = narrating and worded  # the lab keeps one and reads no line of it, so costly wording is skipped
        self.events: list[Event] = []
        self.queued: list[Action] = []
        self.odds: AttackOdds | None = None
        self.effects: tuple[str, ...] = ()  # what came of it besides damage, each in a word or two, for the odds
        self.hit: bool | None = None  # set by a step that rolls to hit

    def __getitem__(self, id: int) -> Figure:
        """The figure with this id, as it is now."""
        return self.scene[id]

    def roll(self, roll: Roll) -> int:
        """Asks the source for the total of a roll, unless it has no dice."""
        return self.source.roll(roll) if roll.dice.count else roll.dice.plus

    def check(self, figure: int, rules: Cited, why: str, need: int, public: str = "") -> bool:
        """Rolls a d20 against a number, and logs the result. `public` replaces `why` if that holds a secret."""
        rule = rules if isinstance(rules, str) else rules[0]
        rolled = self.roll(Roll(D20, why, rule, figure, need, bands=(1, need)))
        passed = rolled >= need
        result = "passed" if passed else "failed"
        text = f"{why}: {rolled}, needed {need}, {result}." if self.worded else ""
        self.log("save", text, rules, figure, public=f"{public or why}: {result}." if self.worded else "")
        self.amend(passed=passed)
        return passed

    def amend(self, **fields: Any) -> None:
        """Adds to the line that was just logged some fields that only the window reads."""
        if self.worded:
            self.events[-1] = replace(self.events[-1], **fields)

    def save(self, figure: int, against: str, rules: Cited, bonus: int = 0) -> bool:
        """Rolls and logs a figure's saving throw, and returns whether it passed."""
        saver = self[figure]
        need = save_needed(self.scene, saver, against, bonus)
        passed = self.check(figure, rules, f"{saver.name} saves against {against}", need)
        for react in () if passed else self.scene.rules[hooks.SAVE_FAILED]:
            react(self, saver)
        return passed

    def choose(self, choice: Choice) -> int:
        """Asks the source for a choice, and returns the index of the option."""
        return self.source.choose(choice)

    def react(self, figure: int, rule: str, question: str, yes: str, no: str) -> bool:
        """Asks whether a figure takes a reaction, which its habit may answer."""
        return self.choose(Choice(figure, rule, question, (yes, no), reaction=True)) == 0

    def then(self, *actions: Action) -> None:
        """Queues actions to be resolved next, in order, before anything that was already pending."""
        for action in actions:
            self.queued.append(action)

    def set(self, **fields: Any) -> None:
        """Replaces some of the battle's fields."""
        self.scene = self.scene.changed(**fields)

    def change(self, id: int, **fields: Any) -> Figure:
        """Replaces some of a figure's fields, and returns the new figure."""
        scene, was = self.scene, self.scene[id]
        figure = replace(was, **fields)
        if CHANGING.issuperset(fields):
            return self.put(figure)
        self.scene = scene.with_figure(figure, False, scene.profile(was).changed(fields))
        return figure

    def put(self, figure: Figure) -> Figure:
        """Replaces a figure with one that differs only in `CHANGING` fields: a quicker `change`, for the engine."""
        self.scene = self.scene.with_figure(figure, same_profile=True)
        return figure

    def log(
        self,
        kind: EventKind,
        text: str,
        rules: Cited,
        figure: int | None = None,
        target: int | None = None,
        at: Square | None = None,
        amount: int = 0,
        path: tuple[Square, ...] = (),
        hits_in_20: int = 0,
        *,
        public: str,
        named: tuple[int, ...] | None = None,
        side: str = "",
        initiative: Initiative | None = None,
        power: Power | None = None,
    ) -> None:
        """Adds a line to the log. `text` is for the referee, and `public` for players who see all those `named`."""
        if self.narrating:
            cited = (rules,) if isinstance(rules, str) else _once_each(rules)
            typed, self.source.typed = self.source.typed, False
            round = self.scene.battle.round
            self.events.append(
                Event(
                    kind,
                    text,
                    cited,
                    round,
                    figure,
                    target,
                    at,
                    amount,
                    typed,
                    path,
                    hits_in_20,
                    public,
                    named,
                    side,
                    initiative,
                    power,
                )
            )

    def announce(
        self,
        kind: EventKind,
        text: str,
        rules: Cited,
        figure: int | None = None,
        target: int | None = None,
        at: Square | None = None,
        named: tuple[int, ...] | None = None,
    ) -> None:
        """Logs a line that holds no secret, so that the players hear the referee's own words."""
        self.log(kind, text, rules, figure, target, at, public=text, named=named)

    def condition(self, id: int, name: str, on: bool = True) -> None:
        """Gives a figure a condition with no source or length, or rids it of one."""
        if on:
            self.apply(id, AppliedCondition(name))
        elif name in self[id].conditions:
            self._set_conditions(without_condition(self.scene.rules.conditions, self[id], name))

    def apply(self, id: int, condition: AppliedCondition) -> None:
        """Gives a figure a condition with a source or a length, which `base.conditions` counts down."""
        self._set_conditions(with_condition(self.scene.rules.conditions, self[id], condition))

    def end(self, id: int, name: str) -> None:
        """Ends a condition that has run its course. The figure keeps it if another of its conditions implies it."""
        self._set_conditions(after_ending(self.scene.rules.conditions, self[id], name))

    def swap_conditions(self, id: int, old: tuple[str, ...], new: str) -> None:
        """Rids a figure of some conditions, and gives it another."""
        for name in old:
            self.condition(id, name, on=False)
        self.condition(id, new)

    def _set_conditions(self, figure: Figure) -> None:
        """Stores a changed figure's conditions in the scene if they differ, with the side and rows that they set."""
        was = self[figure.id]
        if figure.side != was.side or len(figure.powers) != len(was.powers):
            self.change(figure.id, side=figure.side, powers=figure.powers)
        if figure.conditions != was.conditions or figure.applied != was.applied:
            self.change(figure.id, conditions=figure.conditions, applied=figure.applied)

    def mark(self, id: int, name: str, who: int | None = None, count: int = 0, rounds: int | None = 0) -> None:
        """Puts a mark on a figure for the rest of this round and `rounds` more; for good if `rounds` is None."""
        until = None if rounds is None else self.scene.battle.round + rounds
        marks = [mark for mark in self[id].marks if mark.name != name or mark.who != who]
        marks.append(Mark(name, who, count, until))
        self.put(replace(self[id], marks=tuple(marks)))

    def unmark(self, id: int, name: str) -> None:
        """Removes a figure's marks of that name."""
        if has_mark(self[id], name):
            self.put(replace(self[id], marks=tuple(mark for mark in self[id].marks if mark.name != name)))

    def spend(self, id: int, *, attacks: int = 0, action: bool = False, move: bool = False) -> None:
        """Uses up some of a figure's round. Acting ends a move that has begun, and nothing is spent in set-up."""
        if self.scene.fighting:
            spent = self[id].spent
            over = spent.move or move or (spent.feet > 0 and (action or attacks > 0))
            if attacks or over != spent.move or (action and not spent.action):
                spent = Spent(spent.feet, spent.diagonals, over, spent.attacks + attacks, spent.action or action)
                self.put(replace(self[id], spent=spent))

    def turn_to(self, id: int, target: int) -> None:
        """Turns a figure toward another, running `TURNS` first if its facing changes."""
        figure, other = self[id], self[target]
        facing = bearing(centre(figure.at, figure.size), centre(other.at, other.size))
        if facing != figure.facing:
            for react in self.scene.rules[hooks.TURNS]:
                react(self, self[id], self[target])
            self.put(replace(self[id], facing=facing))

    def face(self, id: int, target: int) -> None:
        """Turns a figure toward another, and makes that one its foe."""
        self.turn_to(id, target)
        if self[id].last_foe != target:
            self.put(replace(self[id], last_foe=target))

    def hurt(
        self,
        id: int,
        amount: int,
        rules: tuple[str, ...],
        how: str = "",
        by: int | None = None,
        damage_type: str = "",
        magic: bool = False,
    ) -> int:
        """Deals damage to a figure, less what it resists, and returns how many hit points were lost."""
        types: tuple[str, ...] = (damage_type,) if damage_type else ()
        if magic or (by is not None and self[by].counts_as_magic):
            types += ("magic",)
        for term in resisted(self.scene, self[id], amount, types):
            amount, rules, how = amount + term.value, (*rules, term.rule), f"{how}, being {term.label},"
        return self.wound(id, amount, rules, how, by, types)

    def wound(
        self, id: int, amount: int, rules: tuple[str, ...], how: str, by: int | None, types: tuple[str, ...] = ()
    ) -> int:
        """Takes hit points off a figure, whatever it resists, logs that, and returns how many were lost."""
        victim = self[id]
        if lost := max(0, min(amount, victim.hp)):
            victim = self.put(replace(victim, hp=victim.hp - lost))
        if self.narrating:
            state = "is down" if victim.down else f"has {victim.hp} hp left"
            text = f"{victim.name} takes {amount} damage{how} and {state}." if self.worded else ""
            cited = (*rules, "base.down") if victim.down else rules
            self.log("down" if victim.down else "damage", text, cited, by, id, victim.at, lost, public="")
            if self.worded and by is not None:
                fate = f"{how} and is down" if victim.down else how.rstrip(",")
                self.amend(own=f"{victim.name} takes {amount} damage{fate}.")
        for react in self.scene.rules[hooks.WOUNDED] if lost else ():
            react(self, self[id], lost, types)
        return lost
