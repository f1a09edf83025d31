"""Drawing and importing maps in the real window."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from helpers.scripted import DATA, battle, man, monster
from helpers.window_user import CTRL, RIGHT, button, click, retype, will_name
from outflank.core.board.floor import Floor
from outflank.core.board.map import Cover, Door, Height, Label, Light, Map, Stairs
from outflank.core.errors import BadInput
from outflank.core.files.fields import Fields
from outflank.core.files.images import image_size
from outflank.core.files.map_keys import map_keys, read_map
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.files.unplaced import UnplacedFigure
from outflank.core.model.battle import Goal
from outflank.core.play.game.game import Game
from outflank.core.play.setup.edits import misplaced
from outflank.core.rules.rulesets import scene_of
from outflank.gui.features.figures.feature import FiguresFeature
from outflank.gui.features.map_editor.feature import MapEditorFeature
from outflank.gui.features.map_editor.pens import PENS, Stroke
from outflank.gui.paint.ground import PAPER, SCREEN, paint_ground
from outflank.gui.paint.pictures import picture_from

INDOORS = {"outdoors": False, "height": 15}


def drawing(sit, *figures, **keys):
    at = sit(battle(*figures, map=INDOORS | keys))
    at.actions = 0
    at.key("M", CTRL)
    at.rest()
    return at


def encoded(image, kind):
    packed = QBuffer()
    image.save(packed, kind)
    return bytes(packed.data().data())


def plain_image(width, height, colour="white"):
    image = QImage(width, height, QImage.Format.Format_ARGB32)
    image.fill(QColor(colour))
    return image


def test_two_rooms_and_a_door_take_five_actions(sit):
    at = drawing(sit, man("Ada", (0, 0)))
    at.drag((2, 2), (6, 6))
    at.drag((7, 3), (12, 8))
    at.click((7.0, 4.5))
    at.key("Escape")
    plan = at.battle.map
    assert at.actions == 5 and at.window.cards.isVisible() and not at.window.commands["draw"].isChecked()
    assert (len(Floor(plan).rock), plan.doors) == (300 - 25 - 36, (Door((7, 4, 7, 5)),))
    assert plan.walls == ((7, 3, 7, 4), (7, 5, 7, 7)) and at["Ada"].at == (2, 2)
    for _ in range(3):
        at.key("Z", CTRL)
    assert (at.battle.map, at["Ada"].at) == (Map(20, 15), (0, 0))


@pytest.mark.parametrize(
    ("buttons", "ends", "key", "drawn"),
    [
        (["Corridor", "10 ft"], ((3.0, 3.0), (8.0, 3.0)), "walls", ((2, 2, 9, 2), (2, 4, 9, 4))),
        (["Door", "Locked"], ((3.0, 2.0), (5.0, 2.0)), "doors", (Door((3, 2, 5, 2), locked=True),)),
        (["Wall"], ((1.1, 0.9), (6.8, 4.2)), "walls", ((1, 1, 7, 4),)),
        (["Wall", "To halves"], ((1.1, 0.9), (6.6, 4.4)), "walls", ((1, 1, 6.5, 4.5),)),
        (["Rock"], ((3, 3), (3, 3)), "rock", ((3, 3, 1, 1),)),
        (["Stairs"], ((5, 3), (3, 4)), "stairs", (Stairs((3, 3, 3, 2), "W"),)),
        (["Rough"], ((5, 4), (3, 3)), "rough", ((3, 3, 3, 2),)),
        (["Cover", "−4"], ((3, 3), (3, 4)), "cover", (Cover((3, 3, 1, 2), 4),)),
        (["Height", "−1"], ((3, 3), (4, 3)), "heights", (Height((3, 3, 2, 1), -1),)),
        (["Exit"], ((3, 3), (3, 3)), "exits", ((3, 3, 1, 1),)),
        (["Light", "60 ft"], ((3, 3), (3, 3)), "lights", (Light((3, 3), 60),)),
        (["Resize"], ((19.9, 7.0), (15.9, 9.0)), "width", 16),
    ],
)
def test_each_tool_draws_its_own_thing_as_one_step(sit, buttons, ends, key, drawn):
    at = drawing(sit, outdoors=True)
    for text in buttons:
        at.press(text)
    at.hold(*ends)
    at.board.repaint()
    at.let_go()
    assert at.battle.map == replace(Map(20, 15, outdoors=True), **{key: drawn}) and at.controller.game.cursor == 1
    assert read_saved(saved_bytes(at.controller.game)).battle == at.battle


def test_clicks_go_through_the_kinds_of_door_and_the_eraser_takes_it_out(sit):
    at = drawing(sit, walls=[[5, 0, 5, 9]])
    line, seen = (5, 4, 5, 5), []
    at.key("3")
    for _ in range(4):
        at.click((5.1, 4.5))
        seen += at.battle.map.doors
    assert seen == [Door(line), Door(line, open=True), Door(line, locked=True), Door(line, secret=True)]
    at.press("Erase")
    at.click((5.1, 4.5))
    at.click((4.9, 5.5))
    assert (at.battle.map.doors, at.battle.map.walls) == ((), ((5, 0, 5, 4), (5, 6, 5, 9)))


def test_a_room_dragged_off_the_map_grows_it_and_esc_drops_a_drag(sit):
    at = drawing(sit)
    at.hold((2, 2), (6, 6))
    at.key("Escape")
    at.let_go()
    assert at.battle.map == Map(20, 15) and at.window.feature(MapEditorFeature).drawing
    at.drag((18, 2), (20, 3))
    assert (at.battle.map.width, len(Floor(at.battle.map).rock)) == (22, 22 * 15 - 6)


def test_a_label_is_typed_on_the_board_and_its_note_is_a_hover_away(sit):
    at = drawing(sit)
    at.press("Label")
    at.click((4, 4))
    card = at.window.feature(MapEditorFeature).panel.label_card
    QTest.keyClicks(QApplication.focusWidget(), "Fire & <b>ash")
    retype(card.note, "A pit <i>here")
    card.secret.click()
    at.key("Return")
    assert at.battle.map.labels == (Label((4, 4), "Fire & <b>ash", True, "A pit <i>here"),)
    assert "A pit &lt;i&gt;here" in at.board.explanation(QPointF(at.pixel((4, 4))))
    at.click((4, 4))
    card.text.clear()
    card.note.clear()
    at.click((9, 9))
    assert at.battle.map.labels == ()


def test_starting_the_fight_puts_the_pen_down(sit):
    at = drawing(sit, man("Ada", (1, 1)), monster("Orc", (9, 9)))
    at.key("F6")
    assert (
        at.battle.fighting
        and not at.window.feature(MapEditorFeature).drawing
        and at.window.feature(MapEditorFeature).panel.pen_tool not in at.board.tools
    )


def test_the_referee_reveals_and_unlocks_a_door_from_its_menu(sit):
    at = sit(battle(map={"doors": [{"wall": [5, 4, 5, 5], "secret": True, "locked": True}]}))
    for deed, locked in (("Reveal the door", True), ("Unlock the door", False)):
        at.click((5, 4), RIGHT)
        at.pick_from(QApplication.activePopupWidget(), deed)
        assert at.battle.map.doors == (Door((5, 4, 5, 5), locked=locked),)


POINTS = st.tuples(*[st.integers(-10, 110).map(lambda tenths: tenths / 10)] * 2)
START = battle(man("Ada", (1, 1)), monster("Ogre", (6, 6), size=2), map={"width": 10, "height": 10, "outdoors": False})


@settings(derandomize=True, deadline=None, database=None, max_examples=80)
@given(
    st.lists(st.tuples(st.sampled_from(PENS), POINTS, st.none() | POINTS, st.integers(0, 11)), min_size=4, max_size=12)
)
def test_any_scribble_leaves_a_map_that_can_be_stored_and_stood_on(strokes):
    now = START
    for pen, start, end, number in strokes:
        choice = pen.choices[number % len(pen.choices)][1] if pen.choices else None
        sketch = pen.sketch(now, Stroke(start, end or start, number % 2 == 0), choice)
        try:
            now = sketch.change(now) if sketch.change else now
        except BadInput as error:
            assert "no room" in str(error)
        assert read_map(Fields(map_keys(now.map))) == now.map
        assert not any(misplaced(scene_of(now), figure) for figure in now.figures)


def painted(plan, area=(0, 0, 8, 8), inks=SCREEN, **how):
    image = plain_image(40 * area[2], 40 * area[3])
    with QPainter(image) as painter:
        painter.scale(40, 40)
        painter.translate(-area[0], -area[1])
        paint_ground(painter, Floor(plan), QRectF(*area), inks, 1 / 40, **how)
    return image


def test_secrets_leave_no_trace_unless_asked_for():
    wall = Map(8, 8, walls=((4, 0, 4, 3), (4, 4, 4, 8), (4, 3, 4, 4)))
    door, label = Door((4, 3, 4, 4), secret=True), Label((1, 1), "Pit", secret=True)
    hiding = replace(wall, walls=wall.walls[:2], doors=(door,), labels=(label,))
    assert painted(hiding) == painted(wall)
    assert painted(wall) != painted(replace(hiding, labels=()), secrets=True) != painted(hiding, secrets=True)


CAVE = Map(8, 8, rock=((0, 0, 8, 2), (5, 2, 3, 3), (2, 5, 1, 1)), walls=((0, 3, 7, 8),), rough=((3, 3, 2, 2),))


def test_a_tile_is_the_same_as_that_part_of_the_whole():
    whole, tile = painted(CAVE).copy(160, 40, 120, 200), painted(CAVE, (4, 1, 3, 5))
    pixels = [(x, y) for x in range(120) for y in range(200)]
    assert sum(abs(whole.pixelColor(*at).red() - tile.pixelColor(*at).red()) > 60 for at in pixels) < len(pixels) / 100


def test_paper_is_all_greys():
    plan = replace(CAVE, heights=(Height((0, 6, 2, 2), 1),), labels=(Label((3, 6), "Pit", secret=True),))
    assert painted(plan, inks=PAPER, secrets=True).allGray() and not painted(plan).allGray()


def test_a_map_is_imported_from_the_menu_with_its_image_and_can_be_doubled(sit):
    at = sit(battle(man("Ada", (15, 15))))
    will_name(DATA / "maps" / "cropped.dd2vtt")
    at.window.commands["import-map"].trigger()
    assert (at.battle.map.width, at["Ada"].at) == (6, (5, 2)) and at.colour_at((1, 0)) == QColor(0, 200, 0)
    assert "taken as 5 ft" in at.window.feature(MapEditorFeature).notice.words.text()
    at.press("They are 10 ft")
    assert at.battle.map.backdrop.place == (0, 0, 12, 8) and at.battle.map.doors[0].wall == (6, 2, 6, 4)
    at.window.commands["no-image"].trigger()
    assert at.battle.pictures == () and at.battle.map.walls


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Orc", "not a Universal VTT"),
        (b'{"rects": [', "cut short"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\t\0\0\0\t", "damaged"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(sit, tmp_path, data, cause):
    at = sit()
    (tmp_path / "bad.map").write_bytes(data)
    assert not at.window.feature(MapEditorFeature).import_map(tmp_path / "bad.map")
    message = at.window.findChild(QMessageBox).text()
    assert "bad.map" in message and cause in message and not at.controller.game.can_undo


@pytest.mark.parametrize(("kind", "colour"), [("png", "red"), ("jpeg", "red"), ("webp", "red"), ("webp", "#80ff0000")])
def test_an_image_tells_its_size_from_its_header_and_a_portrait_is_stored_small(qapp, kind, colour):
    data = encoded(plain_image(600, 300, colour), kind)
    assert image_size(data) == (600, 300) and image_size(picture_from(data, 100).data) == (100, 50)


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp"])
def test_two_loose_clicks_line_the_grid_up_with_an_image(sit, tmp_path, kind):
    image = plain_image(16 * 50 + 25, 12 * 50)  # half a square of margin on the left
    with QPainter(image) as painter:
        for number in range(17):
            painter.fillRect(24 + 50 * number, 0, 2, 600, Qt.GlobalColor.gray)
            painter.fillRect(0, 50 * number - 1, 825, 2, Qt.GlobalColor.gray)
    (tmp_path / "cave").write_bytes(encoded(image, kind))
    at = sit(battle())
    at.window.feature(MapEditorFeature).import_map(tmp_path / "cave")
    at.rest()
    for x, y in ((376, 302), (428, 353)):  # meant for 375, 300 and 425, 350
        at.click((x * 30 / 825, y * 30 / 825))
    plan = at.battle.map
    assert (plan.width, plan.height) == (17, 12) and plan.backdrop.place == pytest.approx((0.5, 0, 16.5, 12), abs=0.07)
    assert not at.window.feature(MapEditorFeature).notice.tool


def test_victory_conditions_are_edited_and_their_area_is_marked_on_the_board(sit):
    at = sit(battle(man("Ada", (1, 1)), monster("Orc", (9, 9))))
    at.window.commands["goals"].trigger()
    editor = at.dialog
    for _ in range(2):
        click(editor.add)
    first, second = editor.rows
    first.kind.setCurrentText("escape with")
    second.side.setCurrentText("Foes")
    second.kind.setCurrentText("kill")
    click(editor.ok)
    assert editor.problem.text() == "Goal 1: mark the squares to get to." and not at.battle.goals
    QApplication.processEvents()
    click(button(first, "Mark…"))
    at.drag((4, 2), (2, 3))
    assert editor.isVisible() and editor.summary.text() == "Party: get anyone to C3–E4.\nFoes: kill Ada."
    click(editor.ok)
    assert at.battle.goals == (Goal("party", "reach", area=(2, 2, 3, 2)), Goal("foes", "kill", figure="Ada"))


def test_the_board_has_the_logs_room_while_the_map_is_drawn_before_a_fight(sit):
    at = sit(battle(man("Ada", (0, 0)), monster("Orc", (5, 5))))
    usual = at.window.board.height()
    at.key("M", CTRL)
    at.until(lambda: at.window.board.height() > usual + 100)
    at.window.commands["fight"].trigger()
    at.until(lambda: at.window.board.height() == usual)
    at.key("M", CTRL)
    assert at.window.feature(MapEditorFeature).drawing and at.window.log.isVisible()


def test_drawing_lets_figures_go_and_placing_figures_puts_the_pen_down(sit):
    at = sit(battle(man("Ada", (0, 0)), man("Bo", (0, 1))))
    at.key("A", CTRL)
    at.key("M", CTRL)
    assert not at.window.feature(FiguresFeature).selection.ids
    at.window.shell.placer.place(UnplacedFigure({"name": "Orc", "hd": "1"}))
    at.rest()
    at.click((5, 5))
    at.drag("Orc", (8, 8))
    assert (at["Orc"].at, at.battle.map.walls, at.window.feature(MapEditorFeature).drawing) == ((8, 8), (), False)


def test_another_encounter_begins_with_the_room_tool(sit):
    at = drawing(sit)
    at.press("Erase")
    at.window.documents.begin(Game.of(battle(map=INDOORS), 1))
    at.key("M", CTRL)
    assert at.window.feature(MapEditorFeature).panel.pen_tool.pen.name == "Room"
