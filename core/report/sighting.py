"""What the players are told in words, from a battle as they know it."""

from itertools import groupby

from outflank.core.model.battle import Battle, Turn, titled
from outflank.core.model.figure import Figure
from outflank.core.model.gear import spoken
from outflank.core.play.fog.last_seen import Sighting

_WOUNDS = ("near death", "badly hurt", "hurt")


def outward_gear(figure: Figure) -> str:
    held = [str(each) for each in (figure.weapon, figure.off_hand, figure.shield) if each]
    return ", ".join([*held, *[spoken(figure.armor.kind)] * figure.armor.worn])


def outward_state(figure: Figure) -> str:
    return figure.how_down if figure.down else ", ".join(sorted(figure.conditions))


def stranger_state(figure: Figure) -> str:
    """How an enemy looks, whose hit points the fog has made into quarters, and then its conditions."""
    wounds = _WOUNDS[figure.hp - 1] if 0 < figure.hp < figure.max_hp else ""
    return ", ".join(filter(None, (wounds, outward_state(figure))))


def last_seen_words(sighting: Sighting) -> str:
    figure, when = sighting.figure, f" in round {sighting.round}" * bool(sighting.round)
    if figure.down:
        return f"{figure.name} lies here"
    return ", ".join(filter(None, (f"{figure.name} was last seen here{when}", stranger_state(figure))))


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
