"""What lies on the floor besides figures: fire, spells and dropped weapons."""

from PySide6.QtGui import QPainter

from outflank.core.board.squares import Square
from outflank.core.engine.scene import Scene
from outflank.core.english import counted
from outflank.core.model.battle import titled
from outflank.core.model.power import ROUNDS_A_TURN
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import AnyColour
from outflank.gui.paint.callouts import Callouts
from outflank.gui.paint.ground import PAPER
from outflank.gui.paint.strokes import patch, pen
from outflank.gui.paint.tokens import WEAPON_GLYPHS

# By a spell's effect: its colour, how solid it looks, and what is drawn in each square.
_ZONES = {
    "fire": (theme.FLAME, 0.3, "fire"),
    "fog": (theme.FAINT, 0.4, "weather-fog"),
    "darkness": (theme.NIGHT, 0.5, ""),
    "light": (theme.READY, 0.14, ""),
    "web": (theme.FAINT, 0.22, "spider-web"),
}


def _time_left(rounds: int) -> str:
    return counted(rounds, "round") if rounds < ROUNDS_A_TURN else counted(-(-rounds // ROUNDS_A_TURN), "turn")


def paint_things(painter: QPainter, scene: Scene, callouts: Callouts | None) -> None:
    """Paint the fires, spells and dropped weapons. With no callouts it is for paper, and keeps to black."""
    battle = scene.battle

    def linger(squares: tuple[Square, ...], effect: str, name: str, rounds: int | None) -> None:
        colour: AnyColour
        colour, solid, glyph = _ZONES.get(effect, (theme.VIOLET, 0.16, ""))
        if callouts is None:
            colour, solid = PAPER.wall, 0.04
        patch(painter, squares, theme.tint(colour, solid), pen(colour, 0.04))
        for x, y in squares if glyph else ():
            glyphs.draw(painter, glyph, x + 0.5, y + 0.5, 0.6, theme.tint(colour, 0.6))
        if callouts and squares:
            # On a corner of the grid, where it hides least of any figure.
            x, y = (round(sum(at[axis] for at in squares) / len(squares) + 0.5) for axis in (0, 1))
            words = ": ".join(filter(None, (titled(name), _time_left(rounds) if rounds else "")))
            callouts.pill((x, y), words, theme.EMBER if effect == "fire" else theme.VIOLET)

    for zone in battle.zones:
        linger(zone.squares, zone.power.does, zone.power.called, zone.rounds_left)
    for fire in battle.fires:
        linger(fire.squares, "fire", "", fire.rounds_left)
    ink = PAPER.wall if callouts is None else theme.INK
    for dropped in battle.dropped:
        glyph = WEAPON_GLYPHS.get(scene.rules.weapons[dropped.weapon.kind].family, "sword")
        glyphs.draw(painter, glyph, dropped.at[0] + 0.17, dropped.at[1] + 0.8, 0.34, ink)
