"""Maps from other programs, and the keys and pictures of maps in encounter files."""

import base64
import json
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.examples import examples
from helpers.scripted import DATA, battle, encounter
from outflank.core.board.floor import Floor
from outflank.core.board.map import Backdrop, Door, Label, Light, Stairs
from outflank.core.errors import BadInput
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.fields import Fields
from outflank.core.files.images import image_size
from outflank.core.files.map_keys import map_keys, read_map
from outflank.core.files.maps.grid import Lines, fitted_to_image, grid_from_clicks, lined_up
from outflank.core.files.maps.reading import read_map_file
from outflank.core.files.opening import open_game
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.play.game.game import Game
from outflank.core.play.setup.remapping import moved_to

FILES = {path.name: path.read_bytes() for path in sorted((DATA / "maps").iterdir())}
DRAWN = DATA / "format-1" / "drawn-map.toml"
FEATURE = {"detail": None, "marks": [{"col": 1, "row": 1}] * 2_501}


def changed(name, **keys):
    return json.dumps(json.loads(FILES[name]) | keys).encode()


def png_header(width, height):
    return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height)


def cells(plan):
    """One letter for each 10 ft cell: all rock, all floor or some of each."""
    rock = Floor(plan).rock
    counts = [
        [sum(at in rock for at in plan.squares((x, y, 2, 2))) for x in range(0, plan.width, 2)]
        for y in range(0, plan.height, 2)
    ]
    return ["".join(".+++#"[count] for count in row) for row in counts]


def test_universal_vtt_is_moved_to_its_origin_and_cut_to_its_size():
    found = read_map_file(FILES["cropped.dd2vtt"])
    plan = found.map
    assert (plan.width, plan.height) == (6, 4)
    assert plan.walls == ((3, 0, 3, 1), (3, 2, 3, 3.5), (3, 3.5, 6, 3.5), (0.25, 2.25, 1.25, 3.75))
    assert plan.doors == (Door((3, 1, 3, 2)), Door((4, 0, 5, 0), open=True))
    assert plan.lights == (Light((4, 1), 25),)
    assert plan.backdrop == Backdrop(found.picture.name, (0, 0, 6, 4)) and image_size(found.picture.data) == (12, 8)


@pytest.mark.parametrize("keys", [{"image": ""}, {"image": None, "format": 1.0, "objects_line_of_sight": None}])
def test_universal_vtt_needs_no_image(keys):
    found = read_map_file(changed("cropped.dd2vtt", **keys))
    assert found.picture is None and found.map.backdrop is None and len(found.map.doors) == 2


@pytest.mark.parametrize(
    ("image", "why"),
    [("/etc/floor.png", "never followed"), (base64.b64encode(png_header(15_000, 9_000)).decode(), "100 million")],
)
def test_an_image_that_cannot_be_used_leaves_the_walls(image, why):
    found = read_map_file(changed("cropped.dd2vtt", image=image))
    assert found.picture is None and len(found.map.walls) == 4 and why in found.warnings[-1]


def test_a_one_page_dungeon_is_dug_in_cells_of_four_squares():
    found = read_map_file(FILES["one-page.json"])
    plan = found.map
    assert cells(plan) == [
        "############",
        "#####.######",
        "#####.##+.+#",
        "####.....+.#",
        "#......#+.+#",
        "#####.######",
        "############",
    ]
    # A door stands across the middle of its cell, but a secret one is flush with the room that hides it.
    assert plan.doors == (Door((15, 6, 15, 8)), Door((8, 8, 8, 10), secret=True), Door((10, 5, 12, 5), locked=True))
    assert (plan.exits, plan.stairs) == (((10, 10, 2, 2),), (Stairs((10, 10, 2, 2), "N"),))
    assert (plan.rough, plan.labels) == (((8, 6, 2, 2),), (Label((4, 9), "1", True, "A dry chest."),))
    assert (found.title, found.notes) == ("Cellar of the Eel", "It floods at night.")
    assert "portcullis" in found.warnings[0]


def test_donjon_pads_its_cells_but_not_its_doors_rooms_or_stairs():
    found = read_map_file(FILES["donjon.json"])
    plan = found.map
    assert cells(plan) == ["#######", "#.....#", "#..#..#", "#.###.#", "#.###.#", "#######"]
    assert plan.doors == (Door((7, 2, 7, 4)), Door((2, 6, 4, 6), secret=True), Door((10, 7, 12, 7), locked=True))
    assert (plan.exits, plan.stairs) == (((10, 8, 2, 2),), (Stairs((10, 8, 2, 2), "S"),))
    assert plan.labels == (
        Label((4, 4), "1", True, "3 x Rat."),
        Label((10, 4), "2", True, "Empty."),
        Label((11, 7), "Trap", True, "Trapped and Locked Door."),
    )
    assert (found.title, found.notes) == ("The Low Vault", "Floor: Flagstone.")


def test_a_stuck_door_of_donjons_is_labelled_for_the_referee():
    room = {"id": 1, "north": 1, "south": 2, "west": 1, "east": 2}
    room["doors"] = {"east": [{"col": 3, "row": 1, "desc": "Stuck Iron Door"}]}
    labels = read_map_file(changed("donjon.json", rooms=[room])).map.labels
    assert labels[1:] == (Label((7, 3), "Stuck", True, "Stuck Iron Door."), Label((11, 7), "Trap", True))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_have_saved_it_in_another_encoding(encoding):
    text = "\r\n" + FILES["donjon.json"].decode()
    assert read_map_file(text.encode(encoding)) == read_map_file(FILES["donjon.json"])


@pytest.mark.parametrize("data", [b"Orc: AC 6, HD 1", b'{"name": "Orc"}', b"{\\rtf1 Orc", b"[1]", b"PK\3\4"])
def test_other_files_are_no_map(data):
    assert read_map_file(data) is None


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (FILES["cropped.dd2vtt"][:300], "damaged or cut short"),
        (changed("cropped.dd2vtt", resolution={}), "missing required field map_size"),
        (changed("cropped.dd2vtt", resolution={"map_size": {"x": 301, "y": 9}}), "limit of 300 a side"),
        (changed("cropped.dd2vtt", line_of_sight=[[{"x": 0, "y": 0}] * 100_001]), "limit of 100,000 points"),
        (changed("one-page.json", rects=[], doors=[]), "no rooms"),
        (changed("one-page.json", rects=[{"x": 0, "y": 0, "w": 99_999, "h": 99_999}]), "limit of 300 a side"),
        (changed("one-page.json", rects=[{"x": 0, "y": 0, "w": 99, "h": 99}] * 99), "limit of 1,000,000 squares"),
        (changed("donjon.json", cells=[[0, "x"]]), r"cells\[0\]\[1\]"),
        (changed("donjon.json", corridor_features=dict.fromkeys("ab", FEATURE)), "limit of 5,000"),
        (changed("donjon.json", history="x" * (8 << 20)), "limit of 8 MB"),
        (png_header(20_001, 1), "20,000 a side"),
        (png_header(10, 10)[:20], "PNG image is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_map_that_cannot_be_used_names_the_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        read_map_file(data)


def refused_or_storable(data):
    try:
        found = read_map_file(data)
    except BadInput:
        return True
    return found is None or read_map(Fields(map_keys(found.map))) == found.map


ODD = [None, True, 0, -1, 3, 0.5, 140, 1e300, 2**70, "", "7", "north", "\0", [], [None], [[]], {}, {"x": 1, "y": 1}]


@examples(150)
@given(name=st.sampled_from(list(FILES)), data=st.data())
def test_any_value_anywhere_is_refused_or_makes_a_map_that_can_be_stored(name, data):
    holder = whole = json.loads(FILES[name])
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 5))):
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from(ODD))
    assert refused_or_storable(json.dumps(whole).encode())


@examples(150)
@given(
    start=st.sampled_from([png_header(9, 9)[:16], b"\xff\xd8\xff", b"RIFF....WEBPVP8", b'{"cells":']), rest=st.binary()
)
def test_any_bytes_after_a_signature_are_refused_or_read(start, rest):
    assert refused_or_storable(start + rest)


def test_the_kept_file_opens_with_its_doors_labels_and_pictures():
    mill = open_game(DRAWN).battle
    plan, sizes = mill.map, {each.name: image_size(each.data) for each in mill.pictures}
    assert plan.doors == (Door((4, 1, 4, 2), locked=True), Door((4, 3, 4, 4), secret=True))
    assert plan.labels == (Label((1, 1), "Store"), Label((6, 1), "2", True, "Rats nest here."))
    assert (plan.stairs, plan.backdrop.place) == ((Stairs((6, 4, 2, 1), "E"),), (-0.5, 0, 9, 6))
    assert (sizes[plan.backdrop.picture], sizes[mill.figures[0].portrait]) == ((12, 8), (2, 2))


@pytest.mark.parametrize("name", [None, *FILES])
def test_a_map_and_its_pictures_survive_export_and_saving(name):
    mill = open_game(DRAWN).battle
    if found := name and read_map_file(FILES[name]):
        mill = moved_to(mill, found.map, *filter(None, [found.picture]))
    assert len(mill.pictures) == 1 + bool(mill.map.backdrop)
    assert read_encounter(encounter_text(mill)) == mill
    assert read_saved(saved_bytes(Game.of(mill, 1))).battle == mill


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (encounter(map={"backdrop": {"picture": "cave.png"}}), 'line .*"backdrop".*never read from a path'),
        (encounter(pictures={"cave": "maps/cave.png"}), '"cave".*a path is never followed'),
        (encounter(map={"doors": [{"wall": [1, 1, 1, 2], "open": True, "locked": True}]}), "neither locked"),
        (encounter(map={"labels": [{"at": [1, 1], "text": "x" * 61}]}), "limit of 60 letters"),
        (encounter(map={"width": 300, "height": 300, "rough": [[0, 0, 300, 300]] * 12}), "1,000,000 squares"),
        (encounter(map={"width": 300, "height": 300, "walls": [[0, 0, 300, 0]] * 667}), "200,000 squares in length"),
    ],
    ids=range(6),
)
def test_a_bad_map_key_names_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_encounter(text)


def ruled(size, first, apart):
    """The brightness across paper with a dark line every so often."""
    lines = {round(first + number * apart) for number in range(size)}
    return [[90 if place in lines else 200 + place * 7 % 5 for place in range(size)]]


SLIPPED = grid_from_clicks(
    Backdrop("", (0, 0, 900, 600)), (312, 208), (343.5, 239), 1
)  # of corners at 312, 207 and 342, 237


def test_two_loose_clicks_are_drawn_to_the_lines_of_the_image():
    across, down = fitted_to_image(SLIPPED, ruled(900, 12, 30), ruled(600, 27, 30), 1)
    assert (across.apart * 900, down.apart * 600) == pytest.approx((30, 30), abs=0.05)
    assert (across.first * 900, down.first * 600) == pytest.approx((312, 207), abs=1)


def test_an_image_with_no_lines_leaves_the_clicks_alone():
    assert fitted_to_image(SLIPPED, [[200] * 900], [[200] * 600], 1) is None
    assert (SLIPPED[0].apart * 900, SLIPPED[1].apart * 600) == pytest.approx((31.25, 31.25))


@pytest.mark.parametrize(
    ("feet", "size", "place"), [(5, (20, 11), (-0.1, 0.5, 20, 10)), (10, (40, 21), (-0.2, 1, 40, 20))]
)
def test_lining_up_trims_a_sliver_and_pads_half_a_square(feet, size, place):
    mill = open_game(DRAWN).battle
    plan = lined_up(mill, (Lines(0.105, 0.05), Lines(0.35, 0.1)), feet).map
    assert ((plan.width, plan.height), plan.backdrop.place) == (size, place)


def test_a_map_with_no_image_cannot_be_lined_up():
    with pytest.raises(BadInput, match="no image"):
        lined_up(battle(), SLIPPED, 5)
