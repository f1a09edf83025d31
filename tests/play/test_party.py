"""What the party takes from one encounter to the next, and the bill for putting it right."""

import pytest
from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.files.party import party_bytes, read_party
from outflank.core.model.battle import Dropped
from outflank.core.model.figure import Mark
from outflank.core.model.gear import Armor, Shield, Weapon
from outflank.core.play import outing, setup
from outflank.core.play.formation import joined
from outflank.core.play.party import Member, Party
from outflank.core.play.upkeep import jobs, rested, total
from support import battle, man, monster

SEED = 7
ADA = man("Ada", (0, 0), armor="plate", kit=["great-helm"], shield="large", oil=3, weapon="javelin", weapon_count=3)


def party_of(*keys):
    return Party(tuple(map(Member.of, battle(*keys).figures)), playing=SEED)


def after(party, **changes):
    """The battles of an outing in which the first member is changed so."""
    start = outing.open_ground(party, battle().rules, SEED)
    return [start, joined(start, [replace(start.figures[0], **changes)])]


def home(party, history):
    """By way of the file, as it would be next week."""
    return read_party(party_bytes(outing.carried_on(party, history, SEED)))


def bill(member):
    return {job.words: (job.gp, job.days) for job in jobs(member)}


def test_it_marches_in_order_and_leaves_the_fallen():
    party = party_of(*(man(name, (x, 0), hp=0 if name == "B" else 5) for x, name in enumerate("ABCD")))
    figures = outing.open_ground(party, battle().rules, SEED).figures
    assert [(each.name, each.at) for each in figures] == [("A", (8, 7)), ("C", (8, 8)), ("D", (7, 7))]


def test_harm_is_carried_on_and_what_only_a_fight_gives_is_not():
    party = party_of(ADA)
    harm = {"hp": 13, "shield": None, "oil": 1, "slots_used": 2, "armor": Armor("plate", notches=2, wear=2)}
    harm["weapon"] = Weapon("javelin", notches=3, count=3)
    party = home(party, after(party, conditions=frozenset({"prone"}), marks=(Mark("burning"),), **harm))
    (ada,) = outing.open_ground(party, battle(rules="ultrablue").rules, 8).figures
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
    history.append(setup.without(history[-1], 0))
    history.append(joined(history[-1], battle(monster("Orc", (1, 1))).figures))
    (ada,) = home(party, history).members
    assert (ada.figure.name, ada.figure.hp) == ("Ada the Bold", 4)


def test_a_namesake_of_the_fallen_does_not_raise_them():
    party = party_of(ADA, man("Bo", (1, 0), hp=0, max_hp=6))
    start, figures = outing.marching(party, battle(man("Bo", (9, 9))), SEED)
    assert home(party, [joined(start, figures)]).members[1].figure.down


def test_another_game_with_the_same_battle_changes_nobody():
    party = party_of(ADA)
    assert outing.carried_on(party, after(party, hp=1), SEED + 1) == party
    assert outing.carried_on(replace(party, playing=8), after(party, hp=1), 8).members == party.members


def test_spells_that_an_encounter_does_not_list_are_not_forgotten():
    party = party_of(ADA)
    party = party.with_members([Member.of(replace(party.members[0].figure, spells=("Moth lantern",)))])
    history = after(party, hp=2)
    assert history[0].figures[0].spells == () and home(party, history).members[0].figure.spells == ("Moth lantern",)


def test_two_members_cannot_share_a_name():
    party = party_of(ADA)
    with pytest.raises(BadInput, match='already has a member named "Ada"'):
        party.with_members(party.members * 2)
