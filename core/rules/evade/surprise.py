"""Surprise."""

from outflank.core.engine import hooks
from outflank.core.engine.packet import Packet
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import titled
from outflank.core.model.dice import D6
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.sources import EVADE

USUALLY_ON = 2
SETTLED = "dungeon.fight surprise"  # in a battle's `noted`, if the referee has settled it before the fight

PACKET = Packet("surprise", "Surprise", EVADE, gist="Before the first round, a side can be caught off guard.")
DICE = PACKET.setting(
    "surprise.dice",
    "Surprise is rolled",
    "on",
    "off",
    means=("yes, as a fight begins", "no: only those that you mark are surprised"),
)

ROLL = PACKET.rule(
    "surprise.roll",
    "Surprise",
    "A 1 or a 2 on a d6 means surprise.",
    "Each side rolls once, when the fight begins, and the surprised can do nothing in the first round. To set "
    "the result, the referee marks figures as surprised beforehand, or turns the roll off.",
    crib="Surprise: on 1–2 on a d6, a side loses the first round",
    explains=("surprised",),
)


@ROLL.on(hooks.ROUND_BEGINS)
def roll_surprise(step: Step) -> None:
    scene = step.scene
    if scene.battle.round != 1 or SETTLED in scene.battle.noted:
        return
    if scene.having("surprised") or not scene.battle.under_way:
        surprise_each_side(step, ROLL.id, bool(scene.having("surprised")) or scene.rules.settings[DICE.id] == "off")


def surprise_each_side(step: Step, rule: str, already_set: bool) -> None:
    """Rolls and logs surprise for each side in the fight. If it is `already_set`, it is only logged."""
    scene = step.scene
    for side in scene.sides_in_fight:
        members = [figure for figure in scene.figures if figure.side == side and figure.able]
        if already_set:
            how, caught = "set beforehand", [figure for figure in members if "surprised" in figure.conditions]
        else:
            rolled = step.roll(Roll(D6, f"Surprise for {titled(side)}", rule, need=USUALLY_ON + 1, side=side))
            how, caught = f"{rolled} on 1d6", [figure for figure in members if _surprised_on(scene, figure, rolled)]
        for figure in caught:
            step.condition(figure.id, "surprised")
        step.log(
            "condition",
            f"Surprise for {titled(side)}: {how}, and {_named(caught, members)} surprised.",
            rule,
            public="",
            side=side,
        )


def _surprised_on(scene: Scene, figure: Figure, rolled: int) -> bool:
    return rolled <= USUALLY_ON or any(rolled <= limit(scene, figure) for limit in scene.rules[hooks.SURPRISED_ON])


def _named(caught: list[Figure], members: list[Figure]) -> str:
    if not caught or caught == members:
        return "all are" if caught else "nobody is"
    return f"only {', '.join(figure.name for figure in caught)} {'is' if len(caught) == 1 else 'are'}"
