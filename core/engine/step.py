"""One short step of play. Rules read the scene, ask the source, and record changes here."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import Square, bearing
from outflank.core.engine import hooks
from outflank.core.engine.profile import CHANGING, changed, toggled
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action, Event
from outflank.core.model.dice import D20
from outflank.core.model.figure import Figure, Mark, Spent
from outflank.core.model.requests import Choice, Roll, Source

if TYPE_CHECKING:
    from outflank.core.engine.attack import AttackOdds


Cited = str | tuple[str, ...]  # one rule id, or several


class SavingThrow(NamedTuple):
    need: int
    naturals: bool = False  # a 20 always passes and a 1 never does


def save_needed(scene: Scene, figure: Figure, against: str, bonus: int = 0) -> int:
    need, naturals = scene.rules.one(hooks.SAVE)(scene, figure, against)
    return max(2, min(20, need - bonus)) if naturals else need - bonus


def _once_each(rules: tuple[str, ...]) -> tuple[str, ...]:
    found: list[str] = []
    for rule in rules:
        if rule not in found:
            found.append(rule)
    return tuple(found)


class Step:
    def __init__(self, scene: Scene, source: Source, narrating: bool = True, worded: bool = True) -> None:
        self.scene = scene
        self.source = source
        self.narrating = narrating  # exact odds keep no log
        self.worded = narrating and worded  # the lab keeps one and reads no line of it, so costly wording is skipped
        self.events: list[Event] = []
        self.queued: list[Action] = []
        self.odds: AttackOdds | None = None
        self.effect = ""  # what came of it besides damage, in a word or two, for the odds
        self.hit: bool | None = None  # set by a step that rolls to hit

    def __getitem__(self, id: int) -> Figure:
        return self.scene[id]

    def roll(self, roll: Roll) -> int:
        return self.source.roll(roll) if roll.dice.count else roll.dice.plus

    def check(self, figure: int, rules: Cited, why: str, need: int) -> bool:
        """Roll a d20 against a number, and log the result."""
        rule = rules if isinstance(rules, str) else rules[0]
        rolled = self.roll(Roll(D20, why, rule, figure, need, bands=(1, need)))
        passed = rolled >= need
        text = f"{why}: {rolled}, needed {need}, {'passed' if passed else 'failed'}." if self.worded else ""
        self.log("save", text, rules, figure)
        return passed

    def save(self, figure: int, against: str, rules: Cited, bonus: int = 0, why: str = "") -> bool:
        saver = self[figure]
        need = save_needed(self.scene, saver, against, bonus)
        return self.check(figure, rules, f"{why or saver.name} saves against {against}", need)

    def choose(self, choice: Choice) -> int:
        return self.source.choose(choice)

    def react(self, figure: int, rule: str, question: str, yes: str, no: str) -> bool:
        return self.choose(Choice(figure, rule, question, (yes, no), reaction=True)) == 0

    def then(self, *actions: Action) -> None:
        """Resolve these next, in the order queued, before anything that was already pending."""
        for action in actions:
            self.queued.append(action)

    def set(self, **fields: Any) -> None:
        self.scene = self.scene.changed(**fields)

    def change(self, id: int, **fields: Any) -> Figure:
        scene, was = self.scene, self.scene[id]
        figure = replace(was, **fields)
        if CHANGING.issuperset(fields):
            return self.put(figure)
        self.scene = scene.with_figure(figure, False, changed(scene, scene.profile(was), fields))
        return figure

    def put(self, figure: Figure) -> Figure:
        """A quicker `change`, for a figure whose build is as it was."""
        self.scene = self.scene.with_figure(figure, True)
        return figure

    def log(
        self,
        kind: str,
        text: str,
        rules: Cited,
        figure: int | None = None,
        target: int | None = None,
        at: Square | None = None,
        amount: int = 0,
        path: tuple[Square, ...] = (),
        hits_in_20: int = 0,
    ) -> None:
        if self.narrating:
            cited = (rules,) if isinstance(rules, str) else _once_each(rules)
            typed, self.source.typed = self.source.typed, False
            round = self.scene.battle.round
            self.events.append(Event(kind, text, cited, round, figure, target, at, amount, typed, path, hits_in_20))

    def condition(self, id: int, name: str, on: bool = True) -> None:
        scene, figure = self.scene, self[id]
        if (name in figure.conditions) != on:
            profile = toggled(scene, scene.profile(figure), name)
            self.scene = scene.with_figure(replace(figure, conditions=profile.figure.conditions), False, profile)

    def clear(self, condition: str) -> None:
        """Take a condition from everyone."""
        for figure in self.scene.having(condition):
            self.condition(figure.id, condition, False)

    def mark(self, id: int, name: str, who: int | None = None, count: int = 0, rounds: int | None = 0) -> None:
        """Keep a note for the rest of this round and `rounds` more; for good if `rounds` is None."""
        until = None if rounds is None else self.scene.battle.round + rounds
        marks = [mark for mark in self[id].marks if mark.name != name or mark.who != who]
        marks.append(Mark(name, who, count, until))
        self.put(replace(self[id], marks=tuple(marks)))

    def unmark(self, id: int, name: str) -> None:
        if self[id].mark(name):
            self.put(replace(self[id], marks=tuple(mark for mark in self[id].marks if mark.name != name)))

    def spend(self, id: int, *, attacks: int = 0, action: bool = False, move: bool = False) -> None:
        """Nothing is spent in set-up. Acting ends a move that has begun."""
        if self.scene.battle.fighting:
            spent = self[id].spent
            over = spent.move or move or (spent.feet > 0 and (action or attacks > 0))
            if attacks or over != spent.move or (action and not spent.action):
                spent = Spent(spent.feet, spent.diagonals, over, spent.attacks + attacks, spent.action or action)
                self.put(replace(self[id], spent=spent))

    def turn_to(self, id: int, target: int) -> None:
        facing = bearing(self[id].centre, self[target].centre)
        if facing != self[id].facing:
            for react in self.scene.rules[hooks.TURNS]:
                react(self, self[id], self[target])
            self.put(replace(self[id], facing=facing))

    def face(self, id: int, target: int) -> None:
        """Turn to a figure, and take it as a foe."""
        self.turn_to(id, target)
        if self[id].last_foe != target:
            self.put(replace(self[id], last_foe=target))

    def hurt(
        self, id: int, amount: int, rules: tuple[str, ...], how: str = "", by: int | None = None, damage_type: str = ""
    ) -> int:
        """Take hit points away, and return how many were lost."""
        if term := self.scene.resistance(self[id], amount, damage_type):
            amount, rules, how = amount + term.value, (*rules, term.rule), f"{how}, being {term.label},"
        lost = max(0, min(amount, self[id].hp))
        victim = self.put(replace(self[id], hp=self[id].hp - lost)) if lost else self[id]
        if self.narrating:
            state = "is down" if victim.down else f"has {victim.hp} hp left"
            text = f"{victim.name} takes {amount} damage{how} and {state}." if self.worded else ""
            kind, cited = ("down", (*rules, "base.down")) if victim.down else ("damage", rules)
            self.log(kind, text, cited, by, id, victim.at, lost)
        return lost
