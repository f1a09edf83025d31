"""What the players are told in words, from a battle as they know it."""

from itertools import groupby

from outflank.core.model.battle import Battle, Turn, titled
from outflank.core.model.figure import Figure
from outflank.core.model.gear import spoken


def outward_gear(figure: Figure) -> str:
    held = [str(each) for each in (figure.weapon, figure.off_hand, figure.shield) if each]
    return ", ".join([*held, *[spoken(figure.armor.kind)] * figure.armor.worn])


def outward_state(figure: Figure) -> str:
    return "down" if figure.down else ", ".join(sorted(figure.conditions))


def seen_powers(figure: Figure) -> list[str]:
    """The names of the powers that an enemy has been seen to use."""
    return list(dict.fromkeys(titled(each.called) for each in figure.powers if not each.during))


def turn_name(battle: Battle, turn: Turn) -> str:
    alone = [figure.name for figure in battle.figures if turn.only == (figure.id,)]
    return alone[0] if alone else titled(turn.side)


def turn_order(battle: Battle) -> list[tuple[str, str, str]]:
    """The side, the name and the steps of each turn that is left in the round, the present one first."""
    turns = groupby(battle.turns if battle.fighting else (), lambda turn: (turn.side, turn_name(battle, turn)))
    return [(side, name, ", ".join(turn.step.lower() for turn in run if turn.step)) for (side, name), run in turns]
