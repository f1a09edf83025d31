"""Using a power as an action, be it a figure's own, an item's or a spell."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Final

from msgspec.structs import replace

from outflank.core.board.squares import FEET, bearing, centre, square_name
from outflank.core.engine.attack import attack_for, refuse_attack
from outflank.core.engine.blow import FREE_STRIKE
from outflank.core.engine.hostility import hostile
from outflank.core.engine.packet import Reason, Rule
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Aim, Cost, Verb
from outflank.core.model.battle import Action, Modifier, Timing, titled
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.model.power_words import area_words, sentence
from outflank.core.rules.powers.effects import AFFECT, SPREAD, afterwards, show
from outflank.core.rules.powers.lasting import Use
from outflank.core.rules.powers.missiles import NEXT_MISSILE
from outflank.core.rules.powers.packet import rule_of
from outflank.core.rules.powers.targets import area_of, caught_by, is_aimed_at_the_ground, sees, unaffected

NOT_RUN: Final = " The board does not run this: the referee does."  # ends the log line of such a spell


class Supply(ABC):
    """Where a figure gets rows that it can use as its action, and what using one costs."""

    name = ""  # of the verb that is aimed at a figure; the others add "-area" and "-unaimed"
    menu = ""
    cost: Cost = "action"
    timing: tuple[Timing, ...] = ("missile", "melee")
    waits_for_reminders = False  # whether a row that does nothing on the board still keeps a turn open

    @abstractmethod
    def rows(self, scene: Scene, figure: Figure) -> list[Power]:
        """The rows that a figure has, the spent ones included. It must be quick for a figure with none."""

    @abstractmethod
    def pay(self, step: Step, figure: Figure, power: Power) -> None:
        """Counts one use of a row."""

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        """Why a figure can use none of its rows now."""
        return None

    def unfit(self, scene: Scene, figure: Figure, target: Figure) -> Reason | None:
        """Why a figure can aim none of its rows at this target."""
        return None

    def to_hit(self, scene: Scene, figure: Figure, target: Figure) -> tuple[Modifier, ...]:
        """What is added to the roll of a row that needs one."""
        return ()

    def about(self, scene: Scene, figure: Figure, power: Power) -> str:
        """What a row does, in sentences."""
        return sentence(power)

    def note(self, scene: Scene, figure: Figure, power: Power) -> str:
        """A few words beside a row's name in a menu."""
        return area_words(power) if power.uses is None else f"{max(0, power.uses - power.used)} left"

    def lacks(self, scene: Scene, figure: Figure, power: Power) -> Reason | None:
        """Why a figure cannot use a row now, wherever it aims."""
        return Reason(self.rule_for(power), "No uses are left") if power.spent else None

    def rule_for(self, power: Power) -> str:
        """The id of the rule that the log cites for a row."""
        return rule_of(power).id

    def when(self, power: Power) -> tuple[Timing, ...]:
        """The parts of a round in which a row may be used."""
        return ("missile",) if power.to_hit is not None and power.range > FEET else ("melee",)

    def announce(self, step: Step, action: Action, power: Power, where: str) -> None:
        """Logs a use. `where` is such as " on Orc", or empty."""
        text = f"{step[action.figure].name} uses its {power.called}{where}."
        show(step, action.figure, power, self.rule_for(power), text, action.target, action.at)


class PowerVerb(Verb):
    """Uses those rows of a supply that are aimed in one way. An action's `number` is its row's place among them."""

    def __init__(self, rule: Rule, supply: Supply, aim: Aim, suffix: str) -> None:
        super().__init__(rule)
        self.supply, self.aim, self.name = supply, aim, supply.name + suffix
        self.cost, self.timing, self.menu = supply.cost, supply.timing, supply.menu
        self.hostile = aim != "nothing"
        self.furthest, self.chosen_first = 200, True

    def _is_aimed_so(self, power: Power) -> bool:
        if power.does == "spawn" or power.area.shape != "one":
            return self.aim == ("block" if power.does != "spawn" and is_aimed_at_the_ground(power) else "nothing")
        return self.aim == "figure" or (self.aim == "nothing" and power.kindly)

    def rows(self, scene: Scene, figure: Figure) -> list[Power]:
        """The figure's rows that this verb uses."""
        rows = self.supply.rows(scene, figure)
        return [each for each in rows if self._is_aimed_so(each)] if rows else rows

    def row(self, scene: Scene, action: Action) -> Power | None:
        """The row that an action uses, or None if the figure has no such row."""
        rows = self.rows(scene, scene[action.figure])
        return rows[action.number] if 0 <= action.number < len(rows) else None

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return bool(self.rows(scene, figure))

    def label(self, scene: Scene, action: Action) -> str:
        power = self.row(scene, action)
        return titled(power.called) if power else super().label(scene, action)

    def about(self, scene: Scene, action: Action) -> str:
        power = self.row(scene, action)
        return self.supply.about(scene, scene[action.figure], power) if power else ""

    def short_note(self, scene: Scene, action: Action) -> str:
        power = self.row(scene, action)
        return self.supply.note(scene, scene[action.figure], power) if power else ""

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        return self.supply.unable(scene, figure)

    def spreads(self, scene: Scene, action: Action) -> bool:
        power = self.row(scene, action)
        return power is not None and power.area.shape not in ("one", "self") and power.does != "spawn"

    def when(self, scene: Scene, action: Action) -> tuple[Timing, ...]:
        power = self.row(scene, action)
        return self.supply.when(power) if power else self.timing

    def choices(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        return [Action(self.name, figure.id, number=number) for number in range(len(self.rows(scene, figure)))]

    def at_target(self, scene: Scene, figure: Figure, target: Figure) -> Iterable[Action]:
        """The kindly rows for a friend, and the others for an enemy."""
        return [
            Action(self.name, figure.id, target.id, number=number)
            for number, power in enumerate(self.rows(scene, figure))
            if power.kindly != hostile(figure, target)
        ]

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        if self.aim == "nothing":
            return self.choices(scene, figure)
        found: list[Action] = []
        for number, power in enumerate(self.rows(scene, figure)):
            reach = max(1, (power.range + (0 if self.aim == "figure" else power.area.length)) // FEET)
            for other in [] if self.supply.lacks(scene, figure, power) else scene.near(figure, reach):
                if power.kindly != hostile(figure, other):
                    aimed = Action(self.name, figure.id, number=number)
                    found.append(
                        replace(aimed, target=other.id) if self.aim == "figure" else replace(aimed, at=other.at)
                    )
        return found

    def unavailable(self, scene: Scene, action: Action) -> Reason | None:
        figure, power = scene[action.figure], self.row(scene, action)
        return self.supply.lacks(scene, figure, power) if power else self.rule.says(f"{figure.name} has no such power")

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        figure, power = scene[action.figure], self.row(scene, action)
        reason = self.unavailable(scene, action)
        if reason or power is None:
            return reason
        if action.target is not None and self.aim == "figure":
            reason = self._out_of_reach(scene, action, power, scene[action.target])
        elif action.at is not None and power.range and (feet := scene.range_to(figure, action.at, 1)) > power.range:
            reason = Reason(self.supply.rule_for(power), f"{feet} ft away, and it reaches {power.range} ft")
        return reason or self.impossible(scene, action)

    def _out_of_reach(self, scene: Scene, action: Action, power: Power, target: Figure) -> Reason | None:
        figure, rule = scene[action.figure], self.supply.rule_for(power)
        feet, furthest = scene.range_to(figure, target.at, target.size), max(FEET, power.range)
        if feet > furthest:
            return Reason(rule, f"{feet} ft away, and it reaches {furthest} ft")
        if power.to_hit is not None:
            if power.only and power.only.size and target.size > power.only.size:
                return Reason(rule, f"{target.name} is too large")
            if unaffected(scene, power, target) and power.does == "damage":
                return Reason(rule, f"It does nothing to {target.name}")
            blow = self._blow(scene, action, power)
            return self.supply.unfit(scene, figure, target) or refuse_attack(scene, attack_for(scene, blow))
        if not (scene.adjacent(figure, target) or (feet > FEET and sees(scene, figure, target))):
            return Reason("grid.sight", f"{figure.name} cannot see {target.name}")
        return Reason(rule, f"{target.name} has been swallowed") if "swallowed" in target.conditions else None

    def impossible(self, scene: Scene, action: Action) -> Reason | None:
        figure, power, at = scene[action.figure], self.row(scene, action), action.at
        if power is None:
            return self.unavailable(scene, action)
        if self.aim == "figure" and action.target is not None and not scene[action.target].standing:
            return Reason("base.down", f"{scene[action.target].name} is out of the fight")
        if self.aim != "block" or at is None:
            return None
        placed = power.range > 0 or power.area.shape == "cube"
        if placed and not (scene.floor.open(at) and scene.floor.clear(figure.centre, centre(at))):
            return Reason("grid.walls", "That square is out of sight")
        if placed and not power.range and scene.range_to(figure, at, 1) > FEET:
            return Reason(self.supply.rule_for(power), f"It starts next to {figure.name}")
        return None if area_of(scene, figure, power, at) else Reason("grid.walls", "It has nowhere to go that way")

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        """A reminder never keeps a turn open, and nor does a power that acts all round with nobody in its reach."""
        return any(
            (power.does != "reminder" or self.supply.waits_for_reminders)
            and (self.aim != "nothing" or power.area.shape in ("one", "self") or self._catches(scene, figure, power))
            for power in self.rows(scene, figure)
        )

    def _catches(self, scene: Scene, figure: Figure, power: Power) -> bool:
        return bool(caught_by(scene, figure, power, area_of(scene, figure, power)))

    def _blow(self, scene: Scene, action: Action, power: Power) -> Action:
        assert action.target is not None
        rule, more = self.supply.rule_for(power), self.supply.to_hit(scene, scene[action.figure], scene[action.target])
        return Action(
            FREE_STRIKE, action.figure, action.target, modifiers=action.modifiers + more, power=power, rule=rule
        )

    def perform(self, step: Step, action: Action) -> None:
        figure, power = step[action.figure], self.row(step.scene, action)
        if power is None:
            return
        rule, target, at = self.supply.rule_for(power), action.target, action.at if self.aim == "block" else None
        step.spend(figure.id, action=True, move=self.cost == "round")
        if target is not None and power.to_hit is None:
            step.turn_to(figure.id, target)
        elif at is not None and at not in figure.squares:
            step.change(figure.id, facing=bearing(figure.centre, centre(at)))
        where = f" on {step[target].name}" if target is not None else f" at {square_name(at)}" if at else ""
        self.supply.announce(step, action, power, where)
        spreads = power.area.shape != "one" and power.does != "spawn"
        squares = area_of(step.scene, figure, power, at) if spreads else ()
        step.amend(power=power, squares=squares)
        self.supply.pay(step, step[figure.id], power)
        step.hit = None if power.to_hit is not None else True
        if spreads:
            step.then(Action(SPREAD, figure.id, at=at, path=squares, power=power, rule=rule))
        else:
            use = Use(figure.id, figure.id if target is None else target, power, rule)
            rolled = power.to_hit is not None and target is not None and power.does != "reminder"
            step.then(self._blow(step.scene, action, power) if rolled else use.queued(AFFECT, -1))
            if power.times > 1 and target is not None and not (rolled or power.kindly):
                step.then(use.queued(NEXT_MISSILE, 2))
            else:
                step.then(*step.queued[-1:] * (power.times - 1))
        afterwards(step, figure.id, power, rule)


def declare(rule: Rule, supply: Supply) -> None:
    """Gives a rule the three verbs that use a supply's rows: at a figure, at the ground, and with no aim."""
    rule.verbs.append(PowerVerb(rule, supply, "figure", ""))
    rule.verbs.append(PowerVerb(rule, supply, "block", "-area"))
    rule.verbs.append(PowerVerb(rule, supply, "nothing", "-unaimed"))
