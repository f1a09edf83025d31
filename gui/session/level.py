"""Telling a level of many rooms from one encounter, whose window shows nothing about exploring."""

from outflank.core.model.battle import Battle
from outflank.core.play.game.sides import odds_side
from outflank.core.play.setup.rooms import in_key_order


def is_level(battle: Battle) -> bool:
    """Whether there is more to a battle than one fight."""
    begun = battle.exploring or battle.clock.running
    return bool(begun or battle.rooms or battle.wanderers or any(each.waiting for each in battle.figures))


def is_finished(battle: Battle, side: str) -> bool:
    """Whether a side has nothing left to find out: its one fight is over or, on a level, none of it is left."""
    return battle.over and not (
        is_level(battle) and any(each.side == side and each.standing for each in battle.figures)
    )


def waiting_groups(battle: Battle) -> list[str]:
    """The names of the groups that the party could yet fight, in the order of a key."""
    waiting = [each for each in battle.figures if each.waiting and each.fit]
    party = odds_side(battle) if waiting else ""
    return sorted({each.group_name for each in waiting if each.side != party}, key=in_key_order)
