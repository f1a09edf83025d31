"""Which side the players have, and whose odds are told."""

from msgspec.structs import replace

from outflank.core.model.battle import Battle
from outflank.core.play.game.history import History
from outflank.core.play.game.lines import Line
from outflank.core.play.game.moments import Moment
from outflank.core.play.setup.formation import PARTY

NOBODY = ""


def players_side(battle: Battle) -> str:
    """The side that the battle names, or else the one called party. `NOBODY` while it has no figure on the map.

    It is never guessed from the figures, as a wrong guess would show the players their enemies' secrets.
    """
    wanted = (battle.players or PARTY).casefold()
    if battle.players in battle.sides:
        return battle.players
    return next((side for side in battle.sides if side.casefold() == wanted), NOBODY)


def solo_side(battle: Battle) -> str:
    """The one side that a person plays against bots, or `NOBODY`."""
    played = {figure.side for figure in battle.figures if not figure.bot}
    return played.pop() if len(played) == 1 < len(battle.sides) else NOBODY


def name_players(history: History, side: str) -> None:
    """Make a side the players' in every moment of every line, so that no undo or replay has other eyes."""
    moments = {id(moment): moment for line in history.lines for moment in line.moments}
    if all(moment.battle.players == side for moment in moments.values()):
        return
    named: dict[int, Moment] = {
        key: replace(moment, battle=replace(moment.battle, players=side)) for key, moment in moments.items()
    }
    history.moments = [named[id(moment)] for moment in history.moments]
    history.others = [Line(number, [named[id(each)] for each in line]) for number, line in history.others]


def odds_side(battle: Battle) -> str:
    """The side whose odds are told: the players', or else that of the first figure with a class, or else the first.

    This is a guess, so nothing that the players see may go by it.
    """
    shown = [figure for figure in battle.figures if not figure.hidden]
    first = min(shown, key=lambda figure: figure.monster, default=None)
    return players_side(battle) or (first.side if first else PARTY)
