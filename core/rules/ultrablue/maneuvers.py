"""Maneuvers: trip, disarm, shove and pull."""

from msgspec.structs import replace

from outflank.core.board.squares import bearing, shifted, square_name
from outflank.core.engine.attack import Attack, Grade
from outflank.core.engine.blow import Blow
from outflank.core.engine.movement import can_shift, displace
from outflank.core.engine.packet import Packet
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.dice import D20, signed
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.base import effects
from outflank.core.rules.base.styles import Style
from outflank.core.rules.sources import ALL_OURS, ULTRABLUE

MANEUVERS = ("trip", "disarm", "shove", "pull")

PACKET = Packet(
    "maneuvers",
    "Maneuvers",
    ULTRABLUE,
    needs="ultrablue",
    gist="Trip, disarm, shove or pull in place of dealing damage.",
)

ATTEMPT = PACKET.rule(
    "maneuvers.attempt",
    "Maneuver",
    "In place of damage, try to trip, disarm, shove or pull. A Hit succeeds. On a Glance both roll, and the "
    "maneuver may be turned on the attacker.",
    "Each rolls a d20 and adds STR, or half its HD for a monster. The winner does it to the loser, and a tie "
    "comes to nothing; the defenseless lose without a roll. A Crit is a Hit, and a 1 or a 20 notches as usual. "
    "This disarm takes the place of the one among the combat options.",
    crib="Maneuver: a Hit does it; a Glance is d20 + STR each",
    replaces=("options.disarm",),
)
EFFECTS = PACKET.rule(
    "maneuvers.effects",
    "Maneuver effects",
    "A trip leaves the loser prone, and a disarm drops its weapon. A shove moves it one square away. A pull moves "
    "both one square in the puller's direction.",
    f"{ALL_OURS} Nobody is moved into a wall or another figure, and a pull moves both or neither.",
)


def pointless(name: str, target: Figure) -> str:
    """Why a maneuver could do nothing to this figure."""
    if name == "trip" and "prone" in target.conditions:
        return f"{target.name} is already prone"
    return f"{target.name} holds no weapon" if name == "disarm" and not target.weapon else ""


def carry_out(step: Step, name: str, by: int, on: int, rule: str = EFFECTS.id) -> None:
    if why := pointless(name, step[on]):
        step.announce("condition", f"{why}.", rule, by, on, named=(on,))
    elif name == "trip":
        effects.knock_down(step, on, rule)
    elif name == "disarm":
        effects.disarm(step, on, rule)
    elif name == "shove":
        effects.drive_back(step, by, on, rule)
    else:
        _pull(step, step[by], step[on], rule)


def _pull(step: Step, puller: Figure, pulled: Figure, rule: str) -> None:
    scene, way = step.scene, bearing(pulled.centre, puller.centre)
    back, after = shifted(puller.at, way), shifted(pulled.at, way)
    if not (can_shift(scene, puller, way) and can_shift(scene.with_figure(replace(puller, at=back)), pulled, way)):
        step.announce("move", f"{puller.name} has no room to pull {pulled.name}.", rule, puller.id, pulled.id)
        return
    text = f"{puller.name} backs to {square_name(back)}, and pulls {pulled.name} to {square_name(after)}."
    step.announce("move", text, rule, puller.id, pulled.id, after)
    displace(step, puller.id, back)
    displace(step, pulled.id, after)


@EFFECTS.task("maneuver")
def maneuver(step: Step, action: Action) -> None:
    assert action.target is not None
    carry_out(step, action.style, action.figure, action.target)


def _might(figure: Figure) -> int:
    return figure.hd.count // 2 if figure.monster else figure.bonus("str")


def _effort(figure: Figure, rolled: int) -> str:
    might = _might(figure)
    return f"{figure.name} {rolled + might}" + (f" ({rolled}{signed(might)})" if might else "")


class Maneuver(Style):
    exact: int | None = 0

    def unfit(self, scene: Scene, attack: Attack) -> str:
        return pointless(self.name, attack.target)

    def follow(self, step: Step, blow: Blow) -> None:
        attacker, target = blow.attack.attacker, blow.attack.target
        if blow.landed or (blow.grade is Grade.GLANCE and not target.able):
            step.effects += ("works",)
            step.then(Action("maneuver", attacker.id, target.id, style=self.name))
        elif blow.grade is Grade.GLANCE:
            step.then(Action("tussle", attacker.id, target.id, style=self.name))


@ATTEMPT.task("tussle")
def tussle(step: Step, action: Action) -> None:
    assert action.target is not None
    attacker, target = step[action.figure], step[action.target]
    mine = step.roll(Roll(D20, f"{attacker.name} contests the {action.style}", ATTEMPT.id, attacker.id))
    level = mine + _might(attacker) - _might(target)
    theirs = step.roll(
        Roll(
            D20,
            f"{target.name} resists the {action.style}",
            ATTEMPT.id,
            target.id,
            level + 1,
            bands=(1, level, level + 1),
        )
    )
    rolls = f"{_effort(attacker, mine)}, {_effort(target, theirs)}"
    result = "a tie" if theirs == level else "it works" if theirs < level else "it is reversed"
    step.log(
        "save",
        f"The {action.style} is contested: {rolls}; {result}.",
        ATTEMPT.id,
        attacker.id,
        target.id,
        public=f"The {action.style} is contested: {result}.",
    )
    step.amend(own=f"The {action.style} is contested: {_effort(attacker, mine)}; {result}.")
    if theirs != level:
        step.effects += ("works" if theirs < level else "reversed",)
        winner, loser = (attacker, target) if theirs < level else (target, attacker)
        step.then(Action("maneuver", winner.id, loser.id, style=action.style))


class Trip(Maneuver):
    name = "trip"


ATTEMPT.verb(Trip)


class Disarm(Maneuver):
    name = "disarm"


ATTEMPT.verb(Disarm)


class Shove(Maneuver):
    name = "shove"


ATTEMPT.verb(Shove)


class Pull(Maneuver):
    name = "pull"


ATTEMPT.verb(Pull)
