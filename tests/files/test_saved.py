"""Saved battles."""

import io
import json
import os
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from helpers import long_game
from helpers.examples import examples
from helpers.scripted import battle, man, monster
from outflank.core.board.map import Backdrop, Door
from outflank.core.errors import BadInput
from outflank.core.files.images import checked_picture
from outflank.core.files.opening import open_game, save_game
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.battle import Action
from outflank.core.model.gear import Armor, Weapon
from outflank.core.play.game.game import Game
from outflank.core.play.setup import edits
from outflank.core.play.setup.pictures import with_pictures
from outflank.core.rules import rulesets


def played():
    """With a figure removed, a change of rules, and a prompt for damage at the end."""
    game = Game.of(battle(man("Änn <b>", (5, 5)), monster("Rat", (9, 9)), monster("Orc", (6, 5))), 5)
    game.edit("remove Rat", edits.without(game.battle, 1))
    game.edit("rules", edits.with_rules(game.battle, rulesets.preset("classic")))
    game.fight()
    game.set_up()
    game.act(Action("attack", 0, 2), d20=15)
    return game


SAVE = saved_bytes(played())


def contents(data=SAVE):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return json.loads(archive.read("battle.json"))


def zipped(document, member="battle.json"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(member, json.dumps(document))
    return packed.getvalue()


def test_a_save_keeps_the_seed_the_cursor_and_what_can_be_redone_under_any_file_name(tmp_path):
    game = played()
    game.undo()
    save_game(game, tmp_path / "fight.outflank")
    opened = open_game((tmp_path / "fight.outflank").rename(tmp_path / "fight.toml"), seed=77)
    assert (opened.moments, opened.seed, opened.cursor) == (game.moments, 5, 4)


def test_a_battle_saved_in_the_middle_of_a_grapple_opens():
    game = Game.of(battle(man("Ann", (5, 5), weapon="dagger"), monster("Orc", (6, 5), conditions=["prone"])), 1)
    game.act(Action("grapple", 0, 1), d20=19)
    game.answer(12)
    assert game.request
    assert read_saved(saved_bytes(game)).moment == game.moment


def test_opening_a_save_runs_no_rules(monkeypatch):
    monkeypatch.delattr("outflank.core.play.game.table_steps.run_step")
    assert read_saved(SAVE).request.why == "Damage by Änn <b>"


def test_a_save_cut_short_anywhere_is_refused():
    for length in range(0, len(SAVE), 7):
        with pytest.raises(BadInput, match="damaged or cut short"):
            read_saved(SAVE[:length])


def test_another_kind_of_zip_is_not_taken_for_a_save():
    with pytest.raises(BadInput, match="not a saved battle"):
        read_saved(zipped({}, "word/document.xml"))


def test_a_save_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "fight.outflank"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadInput, match="outflank: cannot be written: the disk is full"):
        save_game(played(), path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@examples(120)
@given(place=st.integers(0, len(SAVE) - 1) | st.integers(-90, -1), byte=st.integers(0, 255))
def test_a_save_with_a_damaged_byte_is_refused_or_unharmed(place, byte):
    data = bytearray(SAVE)
    data[place] = byte
    try:
        game = read_saved(bytes(data))
    except BadInput:
        return
    assert saved_bytes(game) == SAVE


def test_a_picture_is_stored_once_however_often_it_comes_and_goes():
    game, picture = long_game.opening(1), checked_picture(long_game.png(1, 300))
    bare = game.battle
    backed = with_pictures(replace(bare, map=replace(bare.map, backdrop=Backdrop(picture.name, (0, 0, 9, 9)))), picture)
    for each in (backed, bare, long_game.with_portrait(backed, picture)):
        game.edit("Pictures", each)
    game.go_to(0)
    game.edit("Another line", long_game.with_portrait(bare, checked_picture(long_game.png(1, 300))))
    data = saved_bytes(game)
    assert data.count(picture.data) == 1 and len(data) < 1.1 * len(picture.data)
    assert long_game.whole(read_saved(data)) == long_game.whole(game)


def test_an_edit_of_the_map_stores_only_the_edit():
    walls = [[x, y, x + 1, y] for x in range(3) for y in range(20)]
    game = Game.of(battle(man("Ann", (9, 9)), map={"walls": walls}), 1)
    old = game.battle.map.walls
    for change in ({"walls": old[:7] + old[8:]}, {"doors": (Door((5, 5, 5, 6)),)}, {"walls": old[:7] * 2}):
        game.edit("Map", replace(game.battle, map=replace(game.battle.map, **change)))
    first, second = contents(saved_bytes(game))["moments"][1:3]
    assert (first["map"], second["map"]) == ({"walls": [7, 52, []]}, {"doors": [0, 0, [{"wall": [5, 5, 5, 6]}]]})
    assert read_saved(saved_bytes(game)).moments == game.moments


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("figures 0 morale", 13, 'key "morale": expected a whole number from 2 to 12'),
        ("figures 0 name", "x" * 81, "1 to 80 letters"),
        ("figures 0 name", "RAT", "two figures named"),
        ("figures 0 hp", 21, "more hp than its max_hp"),
        ("figures 0 ammo", -1, "below 0"),
        ("figures 0 tactics", "Plain", "unknown tactics"),
        ("figures 0 weapon", {"kind": "sword", "plus": 10}, "from -9 to 9"),
        ("figures 0 at", [9, 9], "on top of Rat"),
        ("battle map rock", [[5, 5, 1, 1]], "in rock"),
        ("figures 0 portrait", "../face.png", "a picture is missing"),
        ("figures 0 guards", "Nobody", 'no figure named "Nobody"'),
        ("battle map walls", [[0, 0, 1e9, 0]], 'key "walls"'),
        ("battle map labels", [{"at": [1, 1], "text": "x" * 61}], "limit of 60 letters"),
        ("battle map lights", [{"at": [1, 1], "feet": 9999}], "from 0 to 120"),
        ("battle rules weapons 0 length", 99, "from 0 to 30"),
        ("battle rules preset", "mine", "unknown preset"),
        ("battle goals", [{"side": "party", "kind": "kill", "figure": "Nobody"}], 'unknown figure "Nobody"'),
        ("battle fires", [{"at": [1, 1], "squares": [[-1, 0]], "rounds_left": 1}], "off the map"),
        ("battle round", 2**40, "limit of 10,000,000"),
        ("pictures", [0], "a picture is missing"),
    ],
)
def test_a_save_is_held_to_what_an_encounter_may_say(place, value, message):
    document = contents()
    *way, last = (int(key) if key.isdigit() else key for key in place.split())
    holder = document["moments"][0]
    for key in way:
        holder = holder[key]
    holder[last] = value
    with pytest.raises(BadInput, match=f"at moment 0: .*{message}"):
        read_saved(zipped(document))


def test_a_picture_with_too_many_pixels_is_refused_from_its_header():
    huge = long_game.png(1)[:16] + (30_000).to_bytes(4) * 2 + long_game.png(1)[24:]
    pictured = long_game.with_portrait(
        long_game.opening(1).battle, replace(checked_picture(long_game.png(1)), data=huge)
    )
    with pytest.raises(BadInput, match="30,000 by 30,000 pixels, past the limit"):
        read_saved(saved_bytes(Game.of(pictured, 1)))


def test_what_only_play_can_leave_opens_all_the_same():
    game = long_game.opening(1)
    first, second, *rest = game.battle.figures
    worn = replace(first, at=second.at, ammo=1200, weapon=Weapon("sword", notches=120), armor=Armor("chain", wear=150))
    game.hand_over("Much later", (replace(worn, spare=(Weapon("dagger"),) * 120), second, *rest))
    assert read_saved(saved_bytes(game)).moments == game.moments


def test_a_title_with_bytes_that_are_no_letters_is_saved():
    game = Game.of(replace(battle(), title="caf\udce9"), 1)
    assert read_saved(saved_bytes(game)).battle.title == "caf?"
