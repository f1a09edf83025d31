"""What spells and monsters leave on the saved party, and what the bill says of it."""

import pytest
from msgspec.structs import replace

from helpers.scripted import Script, battle, man, monster
from outflank.core.files.characters import quick_character
from outflank.core.files.party import party_bytes, read_party
from outflank.core.play.party import outing
from outflank.core.play.party.belongings import unplaced
from outflank.core.play.party.members import Member, Party
from outflank.core.play.party.merging import merged
from outflank.core.play.party.outing import Outing
from outflank.core.play.party.upkeep import jobs, rested, warning

FAIL, HIT = 1, 19
DAY = 144 * 60


def met(*powers, ada=None, it=None):
    """Ada and Bo, as a saved party, in a fight whose first turn is the monster's."""
    figures = (
        man("Ada", (5, 5), **(ada or {})),
        man("Bo", (1, 1)),
        monster("It", (6, 5), powers=list(powers), **(it or {})),
    )
    start = battle(*figures, rules="classic")
    return Party(tuple(map(Member.of, start.figures[:2]))), start, Script(start).fight(1, 6)


def home(party, start, play):
    """By way of the file, as it would be next week."""
    return read_party(party_bytes(Outing(party, [start, play.battle], 7).result()))


def bitten(power, *answers, **keys):
    party, start, play = met(power, **keys)
    return home(party, start, play.act("It", "attack", "Ada", (HIT, 1, *answers)))


def bill(party):
    return {job.words: (job.gp, job.days) for job in jobs(party.members[0])}


def chosen(party, *words):
    return [[job for job in jobs(member) if job.words.startswith(words)] for member in party.members]


def paid(party, *words):
    return rested(party, chosen(party, *words)).members[0].figure


def next_fight(party):
    return {each.name: each for each in outing.open_ground(party, battle().rules).figures}


def test_spent_spells_stay_spent_until_a_nights_rest():
    party, start, _ = met(ada={"cls": "magic-user", "memorised": ["shield", "shield", "web"]}, it={"facing": "E"})
    party = home(party, start, Script(start).act("Ada", "cast-spell-unaimed"))
    ada = next_fight(party)["Ada"]
    assert [each.name for each in ada.spells_left] == ["shield", "web"]
    assert [(each.name, each.rounds) for each in ada.applied] == [("shielded", 120)]
    assert bill(party) == {"Memorise 1 spell again": (0, 1)}
    ada = paid(party, "Memorise")
    assert (len(ada.spells_left), ada.conditions) == (3, set())


def test_a_blessing_goes_on_with_its_numbers_but_not_into_the_bestiary():
    party, start, _ = met(ada={"cls": "cleric", "memorised": ["bless"]}, it={"facing": "E"})
    party = home(party, start, Script(start).act("Ada", "cast-spell-area", at=(2, 2)))
    bo = next_fight(party)["Bo"]
    assert ([each.modify.hit for each in bo.powers], jobs(party.members[1])) == ([1], [])
    assert unplaced(bo).powers == ()


def test_drained_levels_stay_lost_and_come_back_whole_at_the_referees_price():
    ada = {"level": 4, "hp": 23, "thac0": 16}
    party = bitten({"does": "drain"}, ada=ada)
    figure = next_fight(party)["Ada"]
    assert (figure.level, figure.hp, figure.max_hp, figure.thac0) == (3, 16, 17, 18)
    assert bill(party)["Restore 1 level"] == (None, 0)
    figure = paid(party, "Restore", "Heal")
    assert (figure.level, figure.drained, figure.hp, figure.max_hp, figure.thac0) == (4, 0, 23, 23, 16)


@pytest.mark.parametrize(("after", "want"), [("3 turns", "3 turns"), ("6 rounds", "6 rounds")])
def test_a_slow_poison_goes_on_and_kills_in_a_rest_unless_it_is_cured(after, want):
    party = bitten({"does": "kill", "save": "poison", "after": after}, FAIL)
    assert next_fight(party)["Ada"].doomed
    assert jobs(party.members[0])[0][:3] == ("Cure the poison", f"poisoned, dead in {want}", None)
    assert warning(party, chosen(party, "Heal")) == "Ada will not live through this rest without a cure."
    assert paid(party, "Heal").down
    assert warning(party, chosen(party, "Heal", "Cure")) == ""
    cured = paid(party, "Heal", "Cure")
    assert (cured.hp, cured.doomed, cured.conditions, cured.powers) == (20, False, set(), ())


def test_a_statue_is_left_behind_until_it_is_flesh_again():
    party = bitten({"does": "stone", "save": "paralysis"}, FAIL)
    assert list(next_fight(party)) == ["Bo"]
    assert bill(party) == {"Turn back to flesh, with 1 hp": (None, 0)}
    ada = paid(party, "Turn")
    assert (ada.hp, ada.conditions) == (1, set())


def test_paralysis_is_carried_into_the_next_fight_or_waited_out():
    party = bitten({"does": "paralysed", "lasts": "5 turns"})
    assert next_fight(party)["Ada"].helpless
    assert bill(party)["Wait until no longer paralysed"] == (0, 0)
    assert paid(party, "Wait").conditions == set()


def test_a_rest_counts_down_a_long_illness_and_never_ends_one_that_needs_a_cure():
    party = bitten({"does": "diseased", "lasts": "30 days"})
    assert bill(party)["Wait until no longer diseased"] == (0, 30)
    assert paid(party, "Heal").applied[0].rounds == 29 * DAY
    party = bitten({"does": "diseased"})
    assert (paid(party, "Heal").conditions, paid(party, "Cure the disease").conditions) == ({"diseased"}, set())


def test_a_rest_heals_the_rotting_at_a_tenth_of_the_rate_unless_it_is_cured():
    party = bitten({"does": "rotting"}, ada={"hp": 21, "max_hp": 40})
    assert list(bill(party).values()) == [(None, 0), (0, 10)]
    assert (paid(party, "Heal").hp, paid(party, "Heal").conditions) == (22, {"rotting", "diseased"})
    assert (paid(party, "Heal", "Cure the rot").hp, paid(party, "Cure the rot").conditions) == (40, set())


def test_whatever_is_on_its_way_takes_effect_in_a_rest_and_then_wears_off():
    assert paid(bitten({"does": "drain", "after": "3 turns"}, ada={"level": 3}), "Heal").level == 2
    ada = paid(bitten({"does": "blind", "after": "3 turns", "lasts": "2d4 days"}), "Heal")
    assert [(each.name, each.rounds) for each in ada.applied] == [("blind", 5 * DAY + 3 * 60 - DAY)]


def test_lost_strength_goes_on_until_its_time_is_up():
    party = bitten({"does": "weaken", "amount": 2})
    assert (next_fight(party)["Ada"].score("str"), paid(party, "Wait").score("str")) == (8, 10)


@pytest.mark.parametrize("power", [{"does": "prone"}, {"does": "blind", "lasts": "3 rounds"}, {"does": "stuck"}])
def test_what_belongs_to_one_fight_is_left_there(power):
    assert next_fight(bitten(power))["Ada"].conditions == set()


def test_a_charmed_member_stays_with_the_charmer_until_the_charm_is_broken():
    party, start, play = met({"does": "charm"})
    play.act("It", "attack", "Ada", (HIT, 1))
    party = home(party, start, play)
    assert (list(next_fight(party)), bill(party)["Break the charm"]) == (["Bo"], (None, 0))
    assert [each.name for each in Outing(party, [start, play.battle], 7).marching()[1]] == ["Bo"]
    freed = rested(party, chosen(party, "Break"))
    ada = next_fight(freed)["Ada"]
    assert (ada.side, ada.conditions) == ("party", set())
    ada = Outing(freed, [start, play.battle], 7).brought_in().figures[0]
    assert (ada.side, ada.conditions) == ("party", set())


def test_a_member_whose_charmer_is_dead_comes_home_free():
    party, start, play = met({"does": "charm"}, it={"hp": 1, "facing": "W"})
    play.act("It", "attack", "Ada", (HIT, 1))
    play.scene = play.scene.moved(play["Bo"].id, (7, 5))
    play.end_turn().act("Bo", "attack", "It", (HIT, 3))
    assert next_fight(home(party, start, play))["Ada"].conditions == set()


def test_a_monster_that_the_party_has_charmed_joins_as_a_friend():
    start = battle(man("Ada", (5, 5), memorised=["charm person"]), monster("Orc", (9, 5), humanoid=True))
    orc = Member.of(Script(start).act("Ada", "cast-spell", "Orc", (FAIL,))["Orc"])
    assert (orc.left_behind, orc.figure.side) == (False, "party")


def test_holy_water_is_bought_again_at_25_gp_a_vial():
    ada = {"items": [{"name": "holy water", "count": 1}]}
    party, start, _ = met(ada=ada, it={"kinds": ["undead"]})
    start = replace(start, figures=(*start.figures[:2], replace(start.figures[2], at=(8, 5))))
    party = home(party, start, Script(start).act("Ada", "holy-water", "It", (FAIL,)))
    assert bill(party) == {"1 vial of holy water": (25, 0)}
    assert [(each.name, each.count) for each in paid(party, "1 vial").items] == [("holy water", 1)]


def test_two_fights_add_up_their_spells_their_drains_and_their_ailments():
    ada = {"cls": "magic-user", "level": 4, "memorised": ["sleep", "sleep", "web"]}
    before = met(ada=ada)[0].members[0].figure
    first = replace(bitten({"does": "drain"}, ada=ada).members[0].figure, spells_cast=("sleep",))
    sick = bitten({"does": "kill", "save": "poison", "after": "3 turns"}, FAIL, ada=ada).members[0].figure
    both = merged(before, first, replace(sick, spells_cast=("sleep", "web")))
    assert (both.level, both.doomed, sorted(both.spells_cast)) == (3, True, ["sleep", "sleep", "web"])
    twice = merged(before, first, replace(first, hp=9))
    assert (twice.level, twice.drained, twice.max_hp) == (2, 2, 10)


@pytest.mark.parametrize(
    ("cls", "level", "count"), [("cleric", 1, 0), ("cleric", 4, 3), ("elf", 1, 1), ("magic-user", 5, 5)]
)
def test_a_quick_caster_has_a_full_load_of_spells(cls, level, count):
    assert len(quick_character(cls, level, 1).get("memorised", ())) == count
