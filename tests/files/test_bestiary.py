"""The bestiary, what is typed to call on it, quick characters, and the files of the bestiary and the party."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from helpers.examples import examples
from helpers.scripted import DATA, battle
from outflank.core.errors import BadInput
from outflank.core.files.bestiary import Bestiary, Creature, bestiary_bytes, classics, read_bestiary
from outflank.core.files.characters import quick_character
from outflank.core.files.figure_requests import QuickCharacter, read_requests, requested_bands, search
from outflank.core.files.party import party_bytes, read_party
from outflank.core.files.unplaced import UnplacedFigure, band_of
from outflank.core.model.dice import Dice
from outflank.core.model.figure import ABILITIES, CLASSES
from outflank.core.play.party.belongings import Belongings, with_belongings
from outflank.core.play.party.upkeep import jobs
from outflank.core.play.setup.formation import recruits
from outflank.core.report.left_out import only_in_notes
from outflank.core.report.stats import stat_rows
from outflank.core.rules.rulesets import presets, scene_of

BESTIARY, PARTY = ((DATA / "format-1" / name).read_bytes() for name in ("bestiary.toml", "party.toml"))


def called(text, creatures=None):
    calls = read_requests(text, creatures or classics())
    return [(str(call.number), call.matches[0].name if call.matches else None) for call in calls]


@pytest.mark.parametrize("rules", presets())
def test_every_classic_has_its_numbers_under_every_preset(rules):
    start = battle(rules=rules)
    assert len(classics()) >= 150
    for creature in classics():
        figure = creature.figure
        rows = {row.label: row.value for row in stat_rows(scene_of(replace(start, figures=(figure,))), figure)}
        fastest = max([figure.move, *(row.amount for row in figure.powers if row.does == "fly")])
        assert rows["Move"] == f"{fastest} ft" and figure.notes and figure.xp and (figure.attacks or figure.weapon)


def test_nine_in_ten_of_the_classics_that_have_a_combat_power_run_all_of_it():
    gifted = [each.figure for each in classics() if each.figure.powers or each.figure.immune]
    whole = [each for each in gifted if all(row.does != "reminder" for row in each.powers)]
    assert len(gifted) >= 140 and len(whole) >= 0.9 * len(gifted)


def test_no_classics_notes_speak_of_a_power():
    for figure in (each.figure for each in classics()):
        assert only_in_notes(replace(figure, powers=(), kinds=(), immune=(), memorised=())) == [], figure.name


def test_xp_is_the_base_for_the_hit_dice_and_a_bonus_for_each_star():
    worth = {each.name: each.figure.xp for each in classics()}
    books = {"Kobold": 5, "Ghoul": 20 + 5, "Troll": 350 + 300, "Red dragon": 900 + 2 * 700, "Sperm whale": 6250}
    assert books.items() <= worth.items()


def test_every_classic_is_found_first_by_its_own_name_and_its_plain_plural():
    for creature in classics():
        assert search(creature.name, classics())[0] is search(creature.name + "s", classics())[0] is creature


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("6 goblins", [("6", "Goblin")]),
        ("  SIX   Goblins ", [("6", "Goblin")]),
        ("6x gob", [("6", "Goblin")]),
        ("goblins x6", [("6", "Goblin")]),
        ("goblin (6)", [("6", "Goblin")]),
        ("a dozen wolves", [("12", "Wolf")]),
        ("2d4+1 harpies", [("2d4+1", "Harpy")]),
        ("3 men-at-arms", [("3", "Man-at-arms")]),
        ("4 lizard men and an ogre", [("4", "Lizard man"), ("1", "Ogre")]),
        ("2 ants, 5 rats,", [("2", "Giant ant"), ("5", "Giant rat")]),
        ("3 zombies + 2 dwarves", [("3", "Zombie"), ("2", "Dwarf")]),
        ("2 gobblins", [("2", "Goblin")]),
        ("2 xyzzy", [("2", None)]),
    ],
)
def test_what_a_referee_types(text, calls):
    assert called(text) == calls


@pytest.mark.parametrize("text", ["level 3 cleric", "cleric 3", "a 3rd-level cleric", "3rd level clerics", "c3"])
def test_a_class_and_a_level(text):
    (call,) = read_requests(text, classics())
    assert (call.number, call.matches[0]) == (Dice(0, 1, 1), QuickCharacter("cleric", 3))


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("undead", {"Ghoul", "Skeleton", "Zombie"}),
        ("paraly", {"Ghoul", "Carcass crawler", "Gelatinous cube"}),
        ("fire breath", {"Red dragon", "Chimera", "Hell hound"}),
        ("poison snakes", {"Pit viper", "Spitting cobra"}),
        ("silver", {"Wight", "Werewolf"}),
        ("marsh", {"Lizard man", "Hydra"}),
        ("black widow", {"Giant spider"}),
    ],
)
def test_kinds_powers_notes_and_other_names_are_searched_too(words, names):
    found = {each.name for each in search(words, classics())}
    assert names <= found and "Ogre" not in found


@pytest.mark.parametrize("name", ["Bear, cave", "3 headed dog", "Salt and iron", "???"])
def test_an_odd_name_of_the_referees_own_is_taken_whole(name):
    own = [*classics(), Creature(replace(classics()[0].figure, name=name))]
    assert called(name, own) == [("1", name)] and called(f"2 {name}", own) == [("2", name)]


@pytest.mark.parametrize(
    ("count", "dice"), [("1-3", "1d3"), ("2–8", "2d4"), ("2 - 12", "2d6"), ("2-5", "1d4+1"), ("1 to 6", "1d6")]
)
def test_a_number_appearing_may_be_a_range_as_modules_print_it(count, dice):
    assert called(f"{count} giant rats") == [(dice, "Giant rat")]


@pytest.mark.parametrize("text", ["2d4goblins", "fihgter 3"])
def test_a_number_is_never_dropped_as_a_misspelling(text):
    assert called(text) == [("1", None)]


@pytest.mark.parametrize("text", ["0 orcs", "201 orcs", "40d6 orcs", "orc " * 60])
def test_too_few_or_too_many_is_refused(text):
    with pytest.raises(BadInput, match="200"):
        read_requests(text, classics())


@examples(150)
@given(
    st.text(max_size=30) | st.lists(st.sampled_from([*"016dx,( ²٣", "orc", "level ", "elf", "th", " and"])).map("".join)
)
def test_any_typing_gives_figures_or_our_own_error(text):
    with suppress(BadInput):
        for call in read_requests(text, classics()):
            assert not call.matches or requested_bands(call.matches[0], call.number, 1)[0].number >= 1


def test_a_count_in_dice_is_rolled():
    assert {requested_bands(classics()[0], Dice(2, 4), seed)[0].number for seed in range(200)} == set(range(2, 9))


@pytest.mark.parametrize("character_class", CLASSES)
def test_a_quick_character_is_fit_for_any_rules(character_class):
    for level in (1, 36):
        figure = band_of(UnplacedFigure(quick_character(character_class, level, level)), battle().rules).figure
        assert (figure.character_class, figure.level, figure.side) == (character_class, level, "party")
        assert figure.weapon.plus == (3 if level == 36 else 0)


def test_the_best_roll_goes_to_the_prime_ability():
    for seed in range(30):
        keys = quick_character("thief", 1, seed)
        assert keys["dex"] == max(keys[ability] for ability in ABILITIES)


def test_several_quick_characters_differ():
    ten = recruits(battle(), requested_bands(QuickCharacter("fighter", 3), Dice(0, 1, 10), 1), 1)
    assert len({each.name for each in ten if each.name.isalpha()}) == len({each.scores for each in ten}) == 10
    assert {each.armor.kind for each in ten} == {"plate"}


def test_a_bestiary_of_format_1():
    bestiary = read_bestiary(BESTIARY)
    lurker, captain = bestiary.creatures
    assert (lurker.name, str(lurker.figure.hd), lurker.figure.immune, lurker.rolled) == (
        "Bog lurker",
        "3+1",
        ("cold",),
        True,
    )
    assert (captain.figure.hp, captain.rolled) == (22, False)
    assert [each.name for each in bestiary.belongings.pictures] == [lurker.figure.portrait]
    assert read_bestiary(bestiary_bytes(bestiary)) == bestiary


def test_a_party_of_format_1():
    party = read_party(PARTY)
    aldith, elowen, wat = party.members
    assert (party.abreast, party.playing, wat.figure.down) == (3, 4417, True)
    assert (elowen.figure.spells, elowen.figure.real_dice) == (("Moth lantern",), True)
    assert [job.words for job in jobs(aldith)] == [
        *("Heal 7 hp", "Grind out 2 notches", "New spear", "Mend the armor", "New shield", "2 flasks of oil")
    ]
    assert read_party(party_bytes(party)) == party


def test_a_house_weapon_and_a_portrait_come_along_into_other_rules():
    bestiary = read_bestiary(BESTIARY)
    joined, _ = with_belongings(
        battle(rules="evade"), [each.figure for each in bestiary.creatures], bestiary.belongings
    )
    assert str(scene_of(joined).rules.weapons["glaive"].dice) == "2d4" and len(joined.pictures) == 1


def test_what_no_creature_needs_is_dropped():
    bestiary = read_bestiary(BESTIARY).with_creatures([], Belongings(), "Bog lurker")
    assert bestiary.with_creatures([], Belongings(), "Toll captain") == Bestiary()
    assert bestiary.belongings.pictures == () and read_bestiary(bestiary_bytes(Bestiary())) == Bestiary()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"format = 1", b"format = 2", "format 2, from a newer Outflank"),
        (b"level = 3", b"levle = 3", r'line 8, member 1 \(Aldith\), key "levle".*"level"'),
        (b'"Wat"', b'"aldith"', '"aldith" is listed twice'),
        (b"oil = 2", b"hp = 2", r'member 1 \(Aldith\).*unknown key "hp"'),
        (b'portrait = "226e', b'portrait = "/etc/226e', "never read from a path"),
        (b"abreast = 3", b"abreast = [" + b"1," * 200_000 + b"]", "past the limit"),
        (b"[[weapon]]", b'[[member]]\nname = "x"\n' * 60 + b"[[weapon]]", "limit of 60"),
    ],
    ids=range(7),
)
def test_a_bad_party_file_names_the_cause(old, new, cause):
    with pytest.raises(BadInput, match=cause):
        read_party(PARTY.replace(old, new))


VALUES = st.sampled_from(
    [b"0", b"-1", b"1e9", b'""', b"[]", b"{}", b"true", b'["a", "A"]', b"{oil = []}", b"1979-05-27"]
)


@examples(150)
@given(st.booleans(), st.integers(0, 60), VALUES | st.binary(max_size=6))
def test_any_value_anywhere_gives_a_file_that_can_be_saved_again_or_our_own_error(party, line, value):
    data, read, write = (PARTY, read_party, party_bytes) if party else (BESTIARY, read_bestiary, bestiary_bytes)
    lines = data.split(b"\n")
    lines[line % len(lines)] = lines[line % len(lines)].partition(b"=")[0] + b"= " + value
    try:
        found = read(b"\n".join(lines))
    except BadInput:
        return
    assert read(write(found)) == found
