"""The `creature` key, which stands for an entry in the bestiary."""

import json

import pytest

from helpers.scripted import DATA
from outflank.core.errors import BadInput
from outflank.core.files import opening, own_bestiary
from outflank.core.files.classic_tables import classic_like, classic_named, classic_tables
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.model.dice import Dice


def file_with(keys):
    return f'[map]\nwidth = 9\nheight = 9\n[[figure]]\nside = "foes"\nat = [2, 2]\n{keys}\n'


def figure(keys):
    return read_encounter(file_with(keys)).figures[0]


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setattr(own_bestiary, "_path", lambda: tmp_path / "bestiary.toml")
    return tmp_path / "bestiary.toml"


def test_a_figure_takes_the_numbers_and_powers_and_its_own_keys_override_them():
    ghoul = figure('name = "Gnash"\ncreature = "GHOUL"\nac = 3\nhp = 9')
    assert (ghoul.name, ghoul.ac, ghoul.hp, ghoul.max_hp, str(ghoul.hd), ghoul.xp) == ("Gnash", 3, 9, 9, "2", 25)
    assert ghoul.attacks == (Dice(1, 3),) * 3 and ghoul.kinds == ("undead",)
    assert [row.called for row in ghoul.powers] == ["paralysis"]
    assert figure('creature = "ghoul"\npowers = []').powers == () and figure('creature = "ghoul"').name == "Ghoul"


def test_a_key_is_not_defeated_by_one_of_the_creatures():
    assert figure('creature = "orc"\nattacks = "2d4"').weapon is None
    assert figure('creature = "orc"\narmor = "plate"').ac is None
    assert (figure('creature = "hydra"').hp, figure('creature = "hydra"\nmax_hp = 24').hp) == (40, 24)
    assert (figure('creature = "ogre"\nhd = "9"').xp, figure('creature = "ogre"\nhd = "4+1"').xp) == (None, 125)


@pytest.mark.parametrize(
    ("spelt", "name"),
    [
        ("Owl Bear", "Owlbear"),
        ("hellhound", "Hell hound"),
        ("rock_python", "Rock python"),
        ("Spider, Giant", "Giant spider"),
        ("Snake, Pit Viper", "Pit viper"),
        ("Doppelgänger", "Doppelganger"),
        ("Grey Ooze", "Gray ooze"),
        ("Djinni (Lesser)", "Djinni"),
        ("wolves", "Wolf"),
    ],
)
def test_a_name_as_books_spell_it(spelt, name):
    assert figure(f'creature = "{spelt}"').name == name


def test_no_two_classics_are_spelt_alike():
    assert all(classic_named(name) is table for name, table in classic_tables().items())


def test_a_figures_name_may_end_in_a_classics():
    names = ("Ghoul 12", "Ghoul B", "Old cave troll", "Big black bear", "Troll slayer", "7")
    found = [(classic_like(name) or {}).get("name") for name in names]
    assert found == ["Ghoul", "Ghoul", "Troll", "Black bear", None, None]


def test_an_unknown_creature_is_refused_with_its_line_and_the_nearest():
    with pytest.raises(BadInput, match=r'line 7, figure 1, key "creature": unknown creature "goul".*"ghoul"'):
        figure('creature = "goul"')


def test_every_duel_opens():
    for line in (DATA / "duels.jsonl").read_text().splitlines():
        assert read_encounter(json.loads(line)["encounter"]).figures[1].powers


def test_an_export_holds_what_it_stood_for():
    battle = read_encounter(file_with('creature = "troll"'))
    assert "creature" not in encounter_text(battle) and read_encounter(encounter_text(battle)) == battle


def test_the_referees_own_creature_comes_with_its_gear_and_a_saved_battle_keeps_it(own, tmp_path):
    own.write_bytes((DATA / "format-1" / "bestiary.toml").read_bytes())
    (tmp_path / "e.toml").write_text(
        file_with('creature = "bog lurker"\n[[figure]]\ncreature = "Toll captain"\nside = "a"\nat = [6, 6]')
    )
    game = opening.open_game(tmp_path / "e.toml")
    lurker, captain = game.battle.figures
    assert (str(lurker.hd), lurker.portrait, captain.hp) == ("3+1", game.battle.pictures[0].name, 22)
    assert "glaive" in game.scene.rules.weapons
    opening.save_game(game, tmp_path / "e.outflank")
    own.unlink()
    assert opening.open_game(tmp_path / "e.outflank").battle == game.battle


def test_the_referees_own_comes_before_a_classic_and_may_build_on_it(own, tmp_path):
    (tmp_path / "e.toml").write_text(file_with('creature = "ghoul"'))
    assert opening.open_game(tmp_path / "e.toml").battle.figures[0].ac == 6
    own.write_text('format = 1\n[[creature]]\nname = "Ghoul"\ncreature = "ghoul"\nac = 1')
    ghoul = opening.open_game(tmp_path / "e.toml").battle.figures[0]
    assert ghoul.ac == 1 and ghoul.powers
