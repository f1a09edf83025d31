"""Saved battles."""

import io
import json
import os
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outflank.core.errors import BadInput
from outflank.core.files.opening import open_game, save_game
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.battle import Action
from outflank.core.play import setup
from outflank.core.play.game import Game
from outflank.core.rules import rulesets
from support import battle, man, monster

quick = settings(derandomize=True, deadline=None, database=None, max_examples=120)


def played():
    """With a figure removed, a change of rules, and a prompt for damage at the end."""
    game = Game.of(battle(man("Änn <b>", (5, 5)), monster("Rat", (9, 9)), monster("Orc", (6, 5))), 5)
    game.edit("remove Rat", setup.without(game.battle, 1))
    game.edit("rules", setup.with_rules(game.battle, rulesets.preset("classic")))
    game.fight()
    game.set_up()
    game.act(Action("attack", 0, 2), d20=15)
    return game


SAVE = saved_bytes(played())


def contents():
    with zipfile.ZipFile(io.BytesIO(SAVE)) as archive:
        return json.loads(archive.read("battle.json"))


def zipped(document, member="battle.json"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(member, json.dumps(document))
    return packed.getvalue()


def test_a_save_keeps_the_seed_the_cursor_and_what_can_be_redone_under_any_file_name(tmp_path):
    game = played()
    game.undo()
    save_game(game, tmp_path / "fight.toml")
    opened = open_game(tmp_path / "fight.toml", seed=77)
    assert (opened.moments, opened.seed, opened.cursor) == (game.moments, 5, 4)


def test_a_battle_saved_in_the_middle_of_a_grapple_opens():
    game = Game.of(battle(man("Ann", (5, 5), weapon="dagger"), monster("Orc", (6, 5), conditions=["prone"])), 1)
    game.act(Action("grapple", 0, 1), d20=19)
    game.answer(12)
    assert game.request
    assert read_saved(saved_bytes(game)).moment == game.moment


def test_opening_a_save_runs_no_rules(monkeypatch):
    monkeypatch.delattr("outflank.core.play.procedure.run_step")
    assert read_saved(SAVE).request.why == "Damage by Änn <b>"


def test_a_save_cut_short_anywhere_is_refused():
    for length in range(0, len(SAVE), 7):
        with pytest.raises(BadInput, match="damaged or cut short"):
            read_saved(SAVE[:length])


def test_a_save_from_a_newer_version_is_refused_by_its_format():
    with pytest.raises(BadInput, match="format 2, from a newer Outflank"):
        read_saved(zipped({"format": 2, "moments": "of another shape"}))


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


@quick
@given(place=st.integers(0, len(SAVE) - 1) | st.integers(-90, -1), byte=st.integers(0, 255))
def test_a_save_with_a_damaged_byte_is_refused_or_unharmed(place, byte):
    data = bytearray(SAVE)
    data[place] = byte
    try:
        game = read_saved(bytes(data))
    except BadInput:
        return
    assert saved_bytes(game) == SAVE


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        if key not in ("weapons", "spells", "mishaps", "armors", "parts"):
            yield from places_in(value[key])


@quick
@given(data=st.data(), value=st.sampled_from([None, True, -1, 0, 99, 2**70, 1.5, "", "x", [], [1], {}, {"x": 1}]))
def test_a_save_with_any_value_changed_is_refused_or_can_be_shown_and_saved_again(data, value):
    document = contents()
    places = list(places_in(document))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = value
    try:
        game = read_saved(zipped(document))
    except BadInput:
        return
    assert game.scene.battle == read_saved(saved_bytes(game)).battle
