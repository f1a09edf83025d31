"""What the party takes from one encounter to the next, and the bill for putting it right."""

import pytest
from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from outflank.core.errors import BadInput
from outflank.core.files.party import party_bytes, read_party
from outflank.core.model.battle import Dropped, Goal
from outflank.core.model.figure import Mark
from outflank.core.model.gear import Armor, Item, Shield, Weapon
from outflank.core.play.party import outing
from outflank.core.play.party.members import Member, Party
from outflank.core.play.party.merging import merged
from outflank.core.play.party.outing import Outing
from outflank.core.play.party.upkeep import jobs, rested, total
from outflank.core.play.setup import edits
from outflank.core.play.setup.formation import in_ranks, joined
from outflank.core.rules.rulesets import scene_of

SEED = 7
ADA = man("Ada", (0, 0), armor="plate", kit=["great-helm"], shield="large", oil=3, weapon="javelin", weapon_count=3)


def party_of(*keys):
    return Party(tuple(map(Member.of, battle(*keys).figures)))


def after(party, **changes):
    """The battles of an outing in which the first member is changed so."""
    start = outing.open_ground(party, battle().rules)
    return [start, joined(start, [replace(start.figures[0], **changes)])]


def home(party, history):
    """By way of the file, as it would be next week."""
    return read_party(party_bytes(Outing(party, history, SEED).result()))


def placed(party, start):
    ready, figures = Outing(party, [start], SEED).marching()
    return joined(ready, in_ranks(scene_of(ready), figures, (3, 3), 2))


def bill(member):
    return {job.words: (job.gp, job.days) for job in jobs(member)}


def test_it_marches_in_order_and_leaves_the_fallen():
    party = party_of(*(man(name, (x, 0), hp=0 if name == "B" else 5) for x, name in enumerate("ABCD")))
    figures = outing.open_ground(party, battle().rules).figures
    assert [(each.name, each.at) for each in figures] == [("A", (8, 7)), ("C", (8, 8)), ("D", (7, 7))]


def test_harm_is_carried_on_and_what_only_a_fight_gives_is_not():
    party = party_of(ADA)
    harm = {"hp": 13, "shield": None, "oil": 1, "slots_used": 2, "armor": Armor("plate", notches=2, wear=2)}
    harm["weapon"] = Weapon("javelin", notches=3, count=3)
    party = home(party, after(party, conditions=frozenset({"prone"}), marks=(Mark("burning"),), **harm))
    (ada,) = outing.open_ground(party, battle(rules="ultrablue").rules).figures
    assert {key: getattr(ada, key) for key in harm} == harm and not (ada.conditions or ada.marks)
    assert bill(party.members[0]) == {
        "Heal 7 hp": (0, 4),
        "Regain 2 slots": (0, 1),
        "Grind out 3 notches": (3, 1),
        "Mend the armor": (50, 6),
        "Beat out 2 armor notches": (10, 2),
        "New shield": (10, 0),
        "2 flasks of oil": (4, 0),
    }
    assert total(jobs(party.members[0])) == "77 gp and 6 days"


@pytest.mark.parametrize(
    "harm",
    [
        {"hp": 1, "oil": 0, "ammo": 3, "days_untended": 99},
        {"weapon": None, "shield": None, "kit": ()},
        {"weapon": Weapon("javelin", notches=1, count=1), "damaged_kit": ("great-helm",)},
        {"armor": Armor("plate", plus=0, plus_lost=1, wear=1, damaged=True), "shield": Shield("large", 1)},
    ],
)
def test_rest_and_repair_make_a_member_as_it_was(harm):
    party = party_of(ADA | {"armor_plus": 2, "shield_plus": 2})
    hurt = home(party, after(party, **harm))
    assert rested(hurt, [jobs(hurt.members[0])]).members == party.members


def test_magic_is_mended_at_the_referees_price():
    party = party_of(ADA | {"shield_plus": 1})
    (ada,) = home(party, after(party, shield=None)).members
    assert bill(ada) == {"New shield": (10, 0), "Enchant the shield to +1": (None, 3)}
    assert total(jobs(ada)) == "10 gp and 3 days, and more at your price"


def test_a_loss_is_still_owed_two_encounters_later_unless_it_is_written_off():
    party = party_of(ADA)
    party = home(party, after(party, shield=None))
    party = home(party, after(party, oil=2))
    assert bill(party.members[0]) == {"New shield": (10, 0), "1 flask of oil": (2, 0)}
    assert bill(rested(party, [[]], write_off=True).members[0]) == {}


def test_gear_that_is_gained_or_exchanged_is_not_owed():
    party = party_of(ADA)
    changes = {"weapon": Weapon("sword", 1), "armor": Armor("chain"), "kit": ("helmet",), "oil": 5}
    party = home(party, after(party, **changes))
    assert bill(party.members[0]) == {}
    assert bill(home(party, after(party, oil=4)).members[0]) == {"1 flask of oil": (2, 0)}


@pytest.mark.parametrize(("winner", "javelins"), [("party", 3), ("foes", 1), (None, 1)])
def test_thrown_weapons_are_gathered_only_by_those_who_hold_the_field(winner, javelins):
    party = party_of(ADA)
    start, end = after(party, weapon=Weapon("javelin"))
    floor = tuple(Dropped((3, 3), Weapon(kind)) for kind in ("javelin", "axe", "javelin", "javelin"))
    (ada,) = home(party, [start, replace(end, dropped=floor, winner=winner)]).members
    assert (ada.figure.weapon.count, ada.figure.spare) == (javelins, ())


def test_a_member_is_followed_through_a_new_name_and_off_the_board():
    party = party_of(ADA)
    history = after(party, name="Ada the Bold", hp=4)
    history.append(edits.without(history[-1], 0))
    history.append(joined(history[-1], battle(monster("Orc", (1, 1))).figures))
    (ada,) = home(party, history).members
    assert (ada.figure.name, ada.figure.hp) == ("Ada the Bold", 4)


def test_a_namesake_of_the_fallen_does_not_raise_them():
    party = party_of(ADA, man("Bo", (1, 0), hp=0, max_hp=6))
    start = battle(man("Bo", (9, 9), side="foes"))
    assert home(party, [start, placed(party, start)]).members[1].figure.down


@pytest.mark.parametrize(
    "other", [monster("Ada", (9, 9)), man("ada", (9, 9), side="foes"), monster("Ada", (9, 9), side="party")]
)
def test_placing_the_party_numbers_a_namesake_who_is_no_member(other):
    party, start = party_of(ADA, man("Ada 2", (1, 0))), battle(other)
    (was,) = start.figures
    start = replace(start, goals=(Goal(was.side, "protect", figure=was.name),))
    end = placed(party, start)
    assert len(end.figures) == 3 and scene_of(end)[was.id] == replace(was, name=f"{was.name} 3")
    assert end.goals[0].figure == f"{was.name} 3"
    assert home(party, [start, end]).members == party.members


def test_a_member_who_is_written_in_an_encounter_file_is_not_doubled():
    party = party_of(ADA | {"hp": 3, "max_hp": 20})
    assert [each.hp for each in placed(party, battle(ADA)).figures] == [3]


@pytest.mark.parametrize(("players", "side"), [("", "party"), ("heroes", "heroes")])
def test_the_party_joins_the_players_side(players, side):
    start = replace(battle(man("Priest", (9, 9), side="cult"), man("Guide", (8, 8), side="heroes")), players=players)
    end = placed(party_of(ADA), start)
    assert (end.players, next(each.side for each in end.figures if each.name == "Ada")) == (side, side)


def test_bringing_in_updates_adds_and_removes_members_and_nobody_else():
    old = party_of(*(man(name, (x, 0)) for x, name in enumerate("ABCD")))
    start = battle(monster("E", (9, 9)))
    history = [start, placed(old, start)]
    assert Outing(old, history, SEED).out_of_date() == []
    new = party_of(
        man("A", (0, 0), hp=4, max_hp=20), man("B", (1, 0), hp=0, max_hp=20), man("C", (2, 0)), man("E", (3, 0))
    )
    assert Outing(new, history, SEED).out_of_date() == ["A", "B", "E", "D"]
    history.append(Outing(new, history, SEED).brought_in())
    figures = history[-1].figures
    assert {each.name: each.side for each in figures} == {"A": "party", "C": "party", "E": "party", "E 2": "foes"}
    assert (figures[0].hp, figures[0].at) == (4, history[1].figures[0].at) and len({each.at for each in figures}) == 4
    assert Outing(new, history, SEED).out_of_date() == [] and home(new, history).members == new.members
    assert Outing(new, history, SEED).result(replacing=True).members == new.members
    raised = rested(new, [[], jobs(new.members[1]), [], []])
    assert Outing(raised, history, SEED).out_of_date() == ["B"]


def test_an_enemy_that_is_given_a_removed_members_id_and_name_is_no_member():
    party = party_of(ADA)
    history = after(party)
    history.append(edits.without(history[-1], 0))
    history.append(joined(history[-1], battle(monster("Ada", (1, 1), hp=1)).figures))
    assert home(party, history).members == party.members


def test_a_result_is_added_to_a_party_that_has_changed_meanwhile():
    party = party_of(ADA)
    history = after(party, hp=15, oil=2, shield=None)
    newer = party_of(ADA | {"hp": 17, "max_hp": 24, "level": 2, "oil": 1})
    (ada,) = home(newer, history).members
    assert (ada.figure.hp, ada.figure.max_hp, ada.figure.level, ada.figure.oil, ada.figure.shield) == (
        12,
        24,
        2,
        0,
        None,
    )
    assert Outing(newer, history, SEED).result(replacing=True).members[0].figure.hp == 15


@pytest.mark.parametrize(("here", "there", "left"), [(5, 5, 1), (0, 18, 0), (18, 0, 0), (18, 15, 13)])
def test_two_fights_wounds_add_up_but_kill_only_one_who_fell(here, there, left):
    (ada,) = battle(ADA).figures
    assert merged(ada, replace(ada, hp=here), replace(ada, hp=there)).hp == left


def test_gear_that_changed_in_two_fights_is_neither_doubled_nor_lost():
    sword, bow, axe = Weapon("sword"), Weapon("bow"), Weapon("axe")
    ada = replace(battle(ADA).figures[0], weapon=sword, spare=(bow,), items=(Item("potion", 3),))
    here = replace(ada, weapon=bow, spare=(replace(sword, notches=1),), items=(Item("potion", 2), Item("key")))
    there = replace(ada, weapon=replace(sword, notches=2), spare=(bow, axe), items=(Item("potion", 2),))
    both = merged(ada, here, there)
    assert (both.weapon, both.spare) == (Weapon("sword", notches=3), (bow, axe))
    assert both.items == (Item("potion", 1), Item("key"))


def test_a_result_is_taken_once_and_what_follows_it_is_taken_too():
    party = party_of(ADA)
    history = after(party, hp=15)
    party = home(party, history)
    party = rested(party, [jobs(party.members[0])])
    assert home(party, history).members[0].figure.hp == 20
    history.append(joined(history[-1], [replace(history[-1].figures[0], hp=12)]))
    assert home(party, history).members[0].figure.hp == 17


def test_a_battle_of_format_1_hands_over_its_result():
    party = party_of(ADA | {"side": "heroes"})
    start = replace(battle(ADA | {"side": "heroes"}), noted=("party 4417 0",))
    assert home(party, [start, joined(start, [replace(start.figures[0], hp=6)])]).members[0].figure.hp == 6


def test_spells_that_an_encounter_does_not_list_are_not_forgotten():
    party = party_of(ADA)
    party = party.with_members([Member.of(replace(party.members[0].figure, spells=("Moth lantern",)))])
    history = after(party, hp=2)
    assert history[0].figures[0].spells == () and home(party, history).members[0].figure.spells == ("Moth lantern",)


def test_two_members_cannot_share_a_name():
    party = party_of(ADA)
    with pytest.raises(BadInput, match='already has a member named "Ada"'):
        party.with_members(party.members * 2)
