"""Which fights have been won against the bots, and how."""

from itertools import pairwise

from PySide6.QtCore import QSettings

from outflank.core.play.game.game import Game
from outflank.core.play.game.sides import solo_side
from outflank.gui.base import user_data

HOW = ("Won", "Won in fog", "Won in iron", "Won in fog and iron")  # the least first


def _settings() -> QSettings:
    return QSettings(str(user_data.folder() / "victories.ini"), QSettings.Format.IniFormat)


def best_victory(title: str, side: str) -> str:
    """One of `HOW`, or nothing if that side has never won the fight."""
    found = _settings().value(f"{title}/{side}", "")
    return str(found) if found in HOW else ""


def note_victory(game: Game, in_fog: bool) -> None:
    """Keep a finished fight's result if one person won it against bots, and made most of that side's moves."""
    battle, side = game.battle, solo_side(game.battle)
    moves = [now.by_bot for was, now in pairwise(game.moments) if was.battle.turn and was.battle.turn.side == side]
    if battle.over and side and battle.winner == side and 2 * sum(moves) < len(moves):
        how = HOW[in_fog + 2 * game.iron]
        best = max(how, best_victory(battle.title, side) or how, key=HOW.index)
        _settings().setValue(f"{battle.title}/{side}", best)
