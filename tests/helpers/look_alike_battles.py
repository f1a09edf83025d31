"""Two battles that look the same to the party, and differ in everything that it cannot know."""

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QLabel, QWidget

from helpers.scripted import battle, man, monster
from outflank.core.board.map import Door, Label, Light
from outflank.gui.features.players.feature import PlayersFeature

SECRET_WORDS = ("Lurker", "Wyrm", "Dragons", "dragons", "poisoned", "Trapdoor", "Hoard", "traitor")
TWO_ROOMS = {"width": 10, "height": 5, "walls": [[5, 0, 5, 2], [5, 3, 5, 5]], "doors": [{"wall": [5, 2, 5, 3]}]}


def _with(made, name, **fields):
    return replace(made, figures=tuple(replace(each, **fields) if each.name == name else each for each in made.figures))


def _figures(**orc):
    return man("Aldric", (2, 3)), man("Berta", (2, 5), lantern=True), monster("Orc", (3, 3), **orc)


def bare(dark=False):
    """A room of 8 by 8 squares in solid rock, with a shut door to the south."""
    walls = [[0, 0, 8, 0], [0, 0, 0, 8], [0, 8, 3, 8], [4, 8, 8, 8]]
    plan = {"width": 20, "height": 14, "dark": dark, "walls": walls, "rock": [[8, 0, 12, 14]]}
    made = battle(*_figures(), map=plan, rules="classic")
    return replace(made, map=replace(made.map, doors=(Door((3, 8, 4, 8)),), labels=(Label((5, 1), "Hall"),)))


def riddled(dark=False):
    """The same room, with a secret passage to a lair, an ambusher with a lantern, and another orc under the skin."""
    walls = [[8, 0, 0, 0], [0, 0, 0, 2.5], [0, 2.5, 0, 8], [0, 8, 3, 8], [4, 8, 8, 8], [2, 11, 6, 11]]
    rock = [[8, 0, 12, 3], [8, 3, 4, 1], [8, 5, 4, 2], [8, 7, 12, 7]]
    made = battle(
        *_figures(hd="3+1", hp=17, ac=8, attacks=["1d8"], morale=11, leader=True),
        monster("Wyrm", (14, 4), side="dragons", size=2),
        monster("Lurker", (7, 7), lantern=True),
        map={"width": 20, "height": 14, "dark": dark, "walls": walls, "rock": rock, "rough": [[12, 3, 3, 3]]},
        rules="classic",
    )
    plan = replace(
        made.map,
        doors=(Door((8, 4, 8, 5), secret=True), Door((3, 8, 4, 8), locked=True), Door((12, 4, 12, 5), open=True)),
        labels=(
            Label((5, 5), "Trapdoor", secret=True),
            Label((16, 4), "Hoard"),
            Label((5, 1), "Hall", note="The Hoard is east."),
        ),
        lights=(Light((17, 5)),),
    )
    made = _with(_with(made, "Lurker", hidden=True), "Orc", notes="Its blade is poisoned.", tactics="berserk")
    return replace(_with(made, "Berta", notes="A traitor."), map=plan, notes="The Wyrm sleeps.", hint="Wake the Wyrm.")


def _rows(model, parent):
    for index in (model.index(row, 0, parent) for row in range(model.rowCount(parent))):
        yield str(index.data())
        yield from _rows(model, index)


def words_in(window):
    """Whatever its visible widgets say, to the eye, in a tooltip or to a screen reader."""
    said = []
    for widget in (window, *window.findChildren(QWidget)):
        if widget.isVisible():
            said += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription()]
            said += [widget.text()] if isinstance(widget, QLabel | QAbstractButton) else []
            if isinstance(widget, QAbstractItemView):
                said += _rows(widget.model(), QModelIndex())
    return "\n".join(filter(None, said))


def show(at):
    """Opens the players' screen, and returns it."""
    at.key("F9")
    screen = at.window.feature(PlayersFeature).updater.screen
    screen.resize(760, 520)
    if controls := at.window.feature(PlayersFeature).controls:
        controls.close()
    QApplication.processEvents()
    at.window.activateWindow()
    at.rest()
    return screen
