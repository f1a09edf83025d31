"""House-rule files and spell lists."""

import pytest
from msgspec.structs import replace

from helpers.scripted import DATA
from outflank.core.errors import BadInput
from outflank.core.files.house_rules import open_spells, rules_file, save_rules
from outflank.core.model.dice import Dice
from outflank.core.rules import rulesets


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "mine.txt").write_text(text, encoding="utf-8")
        return tmp_path / "mine.txt"

    return write


def saved_and_opened(rules, folder):
    save_rules(rules, folder / "rules.toml")
    return rules_file(folder / "rules.toml").open()


@pytest.mark.parametrize("name", ["glory", "evade", "ultrablue", "classic"])
def test_house_rules_on_any_preset_come_back_as_they_were_saved(name, tmp_path):
    rules = rulesets.switched(rules_file(DATA / "format-1" / "house-rules.toml").open(), name)
    assert saved_and_opened(rules, tmp_path) == rules


def test_another_core_and_a_presets_setting_turned_off_come_back(tmp_path):
    rules = rulesets.mixed(rulesets.preset("evade"), ["ultrablue", "options.kick"], ["wear"])
    rules = rulesets.with_setting(rules, "base.variable-damage", "off")
    assert saved_and_opened(rules, tmp_path) == rules


def test_a_table_that_was_emptied_stays_empty(tmp_path):
    assert saved_and_opened(replace(rulesets.preset("ultrablue"), spells=()), tmp_path).spells == ()


def test_a_row_with_a_stock_name_changes_only_the_keys_that_it_gives(written):
    weapons = rules_file(written('[[weapon]]\nname = "Sword"\ndice = "2d4"')).open().weapons
    assert [(kind.dice, kind.weight) for kind in weapons if kind.name == "sword"] == [(Dice(2, 4), 60)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("format = 3", "format 3, from a newer Outflank"),
        ("[map]\nwidth = 3", "an encounter, not a set of house rules"),
        ('[[weapon]]\nname = "whip"', 'line 1, weapon 1: the key "dice" is missing'),
        ('[[weapon]]\nname = "sword"\nmissile = "thrown"', "line 1, weapon 1: .* needs ranges"),
        ('[[weapon]]\nname = "none"\ndice = 1\nfamily = "x"', "cannot name a weapon"),
        ('[[weapon]]\nname = "axe"\n[[weapon]]\nname = "Axe"', "line 4, weapon 2, .* listed twice"),
        ('replace = ["armor"]', 'needs its row "none"'),
        ('[[modifier]]\nname = "A"\namount = 1\nweapon = "dager"', 'line 1, modifier 1: .* one is "dagger"'),
        ('[[modifier]]\nname = "A"\namount = 1\nfrom_feet = 30\nto_feet = 10', "from 30 ft back to 10 ft"),
    ],
)
def test_house_rules_that_cannot_work_are_refused_with_the_file_and_the_cause(written, text, message):
    with pytest.raises(BadInput, match=f"mine.txt: .*{message}"):
        rules_file(written(text)).open()


def test_a_weapon_that_a_setting_names_cannot_leave_the_table():
    rules = rulesets.with_setting(rulesets.preset("glory"), "reach.barred-indoors", "lance")
    with pytest.raises(BadInput, match='barred-indoors": unknown weapon "lance"'):
        rulesets.check_tables(replace(rules, weapons=rules.weapons[:3]))


def test_a_plain_spell_list_may_be_numbered_bulleted_or_pasted_from_a_table(written):
    text = "# Mine\n\n1. Glue: It sticks: fast.\n- **Café Noir**: No\xa0sleep.\nLong Arm\tReach.\nSee-saw – Tips.\n"
    assert [(spell.name, spell.text) for spell in open_spells(written(text))] == [
        ("Glue", "It sticks: fast."),
        ("Café Noir", "No sleep."),
        ("Long Arm", "Reach."),
        ("See-saw", "Tips."),
    ]


def test_a_spell_list_comes_back_from_the_house_rules_that_hold_it(written, tmp_path):
    spells = open_spells(written('Glue & "Go": It sticks.\nKnit: Not the stock one.'))
    assert saved_and_opened(replace(rulesets.preset("ultrablue"), spells=spells), tmp_path).spells == spells
    assert open_spells(tmp_path / "rules.toml") == spells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Glue: Sticks.\nNo colon here", "line 2: expected a spell"),
        ("Glue: Sticks.\nglue: Again.", "line 2: .* listed twice"),
        ("# only a heading", "it lists no spells"),
        ("Glue: " + "x" * 20_001, "line 1: .* past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_spell_list_is_refused_with_its_line(written, text, message):
    with pytest.raises(BadInput, match=message):
        open_spells(written(text))
