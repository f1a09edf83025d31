"""The odds of powers on the card and on the board, and aiming them."""

from fractions import Fraction

import icepool
import pytest
from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from helpers.window_user import FOES_FIRST, PARTY_FIRST, click, seed_rolling
from outflank.core.files.bestiary import classics
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.battle import Action
from outflank.core.play.game.game import Game
from outflank.core.play.odds import actions
from outflank.core.play.odds.victims import fates
from outflank.core.report.cards import attack_card, early_card
from outflank.core.rules.rulesets import scene_of
from outflank.core.work import finish

TOUCH = {"when": "hit", "save": "paralysis", "does": "paralysed", "lasts": "2d4 turns", "except": ["elf"]}
BREATH = {"when": "action", "area": "cone 40x20", "damage": "hp", "element": "fire", "save": "breath half", "uses": 3}
BLAST = {"name": "blast", "when": "action", "area": "burst 10", "range": 90, "damage": "3d6", "save": "spells half"}
SLEEP = {"name": "sleep", "when": "action", "area": "burst 10", "range": 90, "does": "asleep", "pool": "2d4"}


def duel(sit, attacker, target):
    at = sit(battle(attacker, target, rules="classic"))
    at.click(attacker["name"])
    at.click(target["name"])
    at.leave_the_board()
    return at


def test_the_card_gives_the_chance_to_paralyse_and_the_save(sit):
    at = duel(sit, monster("Ghoul", (6, 5), attacks=["1d3"] * 2, powers=[TOUCH]), man("Ada", (5, 5)))
    # Each claw hits AC 9 on 10 or more, and a save of 14 fails 13 times in 20: 1 − (1 − 0.55 × 0.65)² is 58.7%.
    assert at.card.outcome.text() == "59% paralyses, 0% to kill"
    assert at.rows["Paralysis"] == "saves on 14+"


def test_the_card_says_who_is_spared(sit):
    at = duel(sit, monster("Ghoul", (6, 5), powers=[TOUCH]), man("Elf", (5, 5), cls="elf"))
    assert at.rows["Paralysis"] == "no effect" and "paralyses" not in at.card.outcome.text()


def test_the_card_says_beforehand_that_a_weapon_cannot_harm(sit):
    wight = monster("Wight", (6, 5), powers=[{"does": "proof", "by": ["silver", "magic"]}])
    at = duel(sit, man("Ada", (5, 5)), wight)
    assert (at.card.headline.text(), at.card.needs.text()) == ("0%", "to do any harm")
    assert at.card.warning.text().startswith("This cannot harm Wight")
    assert at.options["Attack"].effect == "does no harm"
    assert duel(sit, man("Ada", (5, 5), weapon="silver sword"), wight).card.headline.text() == "55%"


def lair():
    figures = monster("Dragon", (12, 5), hp=30, powers=[BREATH]), monster("Kobold", (10, 5))
    party = man("Ada", (8, 5), hp=20), man("Bo", (7, 6), hp=40), man("Cy", (5, 5))
    return battle(*figures, *party, rules="classic", map={"walls": [[6, 0, 6, 12]]})


def test_a_breath_is_aimed_and_breathed_in_three_actions_with_each_figures_odds(sit):
    at = sit(lair())
    at.actions = 0
    at.click("Dragon")
    at.press("Breath")
    at.point((8, 5))
    # A save of 15 fails 14 times in 20. Then the 30 damage kills Ada, and the 15 does not. The wall shelters Cy.
    assert at.rows == {"Who is in it": "", "Kobold (friend)": "70% dies", "Ada": "70% dies", "Bo": "loses 25.5 hp"}
    assert at.card.rows.rows[2].note == "saves on 15+, loses 18.5 hp on average"
    assert at.card.warning.text() == "It catches Kobold."
    at.board.repaint()
    assert {"70% dies", "It catches Kobold"} <= set(at.callouts)
    at.click((8, 5))
    assert at.actions == 3 and at["Bo"].hp in (10, 25) and at["Cy"].hp == 20 and at["Dragon"].powers[0].used == 1


def test_the_saves_against_a_breath_can_be_typed(sit):
    at = sit(lair())
    at.click("Dragon")
    at.press("Breath")
    at.key("T")
    at.press("Real dice")
    assert at.window.prompt.question.text().startswith("Kobold saves against breath: roll 1d20")
    for die in (1, 15, 14):
        at.type(die)
    assert [at[name].hp for name in ("Kobold", "Ada", "Bo")] == [0, 5, 10]


def test_a_blasts_odds_are_those_of_its_dice():
    scene = scene_of(battle(monster("Mage", (15, 5), powers=[BLAST]), man("Ada", (5, 5), hp=7), rules="classic"))
    fate = finish(fates(scene, Action("power-area", 0, at=(5, 5))))[1]
    lost = icepool.map(lambda die, dice: min(7, dice // 2 if die >= 16 else dice), icepool.d20, 3 @ icepool.d6)
    assert (fate.save, fate.kill, fate.loss) == (16, lost.probability(7), lost.mean())


def test_a_sleep_takes_the_weakest_first():
    sleepers = monster("Ogre", (5, 5), hd="4"), monster("Orc", (5, 6), hd="1"), monster("Gnoll", (6, 5), hd="2")
    scene = scene_of(battle(man("Mage", (15, 5), powers=[SLEEP]), *sleepers, rules="classic"))
    found = finish(fates(scene, Action("power-area", 0, at=(5, 5))))
    # 2d4 always covers 1 hit die, covers 3 in 15 ways of 16, and covers all 7 in 3 ways.
    assert [found[id].states["asleep"] for id in (2, 3, 1)] == [1, Fraction(15, 16), Fraction(3, 16)]


def test_a_gaze_shows_who_meets_it(sit):
    medusa = monster("Medusa", (9, 5), powers=[{"when": "gaze", "save": "paralysis", "does": "stone"}])
    at = sit(battle(medusa, man("Ada", (5, 5)), man("Bo", (5, 6), "W"), man("Cy", (1, 5))))
    at.click("Medusa")
    at.leave_the_board()
    rows = {row.label: row.value for row in at.window.cards.about.rows.rows}
    assert rows["Ada"] == "saves on 14+" and not {"Bo", "Cy"} & rows.keys()
    assert at.callouts.count("gaze: 14+") == 1


def test_the_referee_adds_to_the_damage_of_one_blow(sit):
    at = duel(sit, man("Ada", (5, 5)), monster("Orc", (6, 5)))
    at.card.damage.more.click()
    at.card.damage.more.click()
    assert (at.rows["Damage"], at.card.headline.text()) == ("1d6 +2", "55%")
    at.type(15)
    at.type(3)
    assert at["Orc"].hp == 15 and "(3 on 1d6, +2 for referee's modifier)" in at.log[-1]
    assert at.controller.damage_bonus == 0


def test_a_spell_is_cast_on_a_figure_in_three_actions(sit):
    mage = man("Mage", (5, 5), cls="magic-user", level=2, memorised=["charm person", "magic missile"])
    at = sit(battle(mage, monster("Orc", (12, 5), hp=5, humanoid=True), rules="classic"))
    at.click("Mage")
    at.pick("Cast a spell", "Charm person")
    at.point("Orc")
    assert (at.card.headline.text(), at.card.needs.text()) == ("75%", "charms")
    assert at.card.outcome.text() == "Orc saves on 16+"
    at.leave_the_board()
    at.actions = 0
    at.pick("Cast a spell", "Magic missile")
    at.point("Orc")
    assert (at.card.headline.text(), at.card.needs.text()) == ("50%", "to kill")  # 1d6+1 reaches 5 on a 4
    at.click("Orc")
    assert at.actions == 3 and at["Orc"].hp <= 3 and at["Mage"].spells_cast == ("magic missile",)


def test_turning_shows_each_undeads_chance_before_it_is_rolled(sit):
    skeleton = monster("Skeleton", (8, 5), kinds=["undead"])
    at = sit(battle(man("Cleric", (5, 5), cls="cleric"), skeleton, rules="classic"))
    at.click("Cleric")
    at.press("Turn undead")
    assert at.rows == {"Who is in it": "", "Skeleton": "58% fleeing"}  # 7 or more on 2d6 is 21 ways in 36
    at.key("Return")
    assert any("tries to turn the undead" in line for line in at.log)


def test_a_grapples_card_tells_its_two_chances_apart(sit):
    at = sit(battle(man("Ada", (5, 5), weapon="none"), monster("Orc", (6, 5))))
    at.click("Ada")
    at.click("Orc")
    at.choose("Grapple")
    # The orc's free attack at +2 hits on 8 or more, and so misses 35%. The grab then hits on 10 or more.
    assert (at.card.headline.text(), at.card.needs.text()) == ("19%", "to succeed, all told")
    assert (at.rows["Is not stopped first"], at.rows["Hits: needs 10+ on the d20"]) == ("35%", "55%")


def test_what_cannot_be_done_is_one_line_until_it_is_unfolded(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (6, 5))))
    at.click("Ada")
    at.click("Orc")
    listing = at.card.options
    refused = [each for each in listing.options if not each.usable]
    assert refused and not set(refused) & set(listing.lines) and listing.lines[-1].startswith(f"{len(refused)} ruled")
    click(listing, listing.line(len(listing.lines) - 1).center())
    assert listing.lines[-len(refused) :] == refused


def test_odds_that_are_too_many_to_count_come_from_a_sample(monkeypatch):
    monkeypatch.setattr(actions, "PATIENCE", 50)
    monkeypatch.setattr(actions, "TRIES", 100)
    figures = monster("Hydra", (6, 5), attacks=["3d8"] * 12), man("Ada", (5, 5), hp=400)
    scene, attack = scene_of(battle(*figures, rules="classic")), Action("attack", 0, 1)
    found = finish(actions.odds_in_time(scene, attack))
    # Twelve attacks hit 55% of the time for 13.5 each. One routine's spread is 25, so that of a hundred is 2.5.
    assert abs(sum(loss * chance for loss, chance in found.damage.items()) - 89.1) < 8
    card = attack_card(scene, attack, found)
    assert (card.headline, card.lines[1]) == ("55%", "about 0% to kill") and "12 attacks of 3d8" in card.subtitle


def test_a_battle_is_saved_while_the_saves_are_being_typed():
    game = Game.of(lair(), 1)
    game.act(Action("power-area", 0, at=(8, 5)), by_hand=True)
    game.answer(1)
    opened = read_saved(saved_bytes(game))
    opened.answer(15)
    assert opened.request.why == "Bo saves against breath" and opened.log[0].squares == game.log[0].squares != ()


def test_in_the_fog_an_area_names_its_victims_and_gives_no_odds(sit):
    mage = man("Mage", (5, 5), cls="magic-user", level=5, memorised=["fire ball"])
    at = sit(battle(mage, monster("Orc", (15, 5), immune=["fire"]), rules="classic"), seed_rolling(*PARTY_FIRST))
    at.key("F6")
    at.key("F10")
    at.click("Mage")
    at.press("Fire ball")
    at.point("Orc")
    assert at.controller.fog and at.rows == {"Who is in it": "", "Orc": ""} and at.card.outcome.text() == ""
    assert at.callouts == ["Fire ball"]


def test_while_a_routines_die_is_asked_for_the_card_is_about_that_attack(sit):
    bear = monster("Bear", (6, 5), attacks=["1d3", "1d4", "2d8"])
    at = sit(battle(man("Ada", (5, 5)), bear, rules="classic"), seed_rolling(*FOES_FIRST))
    at.key("F6")
    at.leave_the_board()
    at.type(2)
    assert at.controller.game.request and at.rows["Damage, attack 2 of 3"] == "1d4"


@pytest.mark.parametrize("rules", ["glory", "classic"])
def test_every_monster_with_a_power_has_a_card_for_its_attack(rules):
    start = battle(monster("Any", (6, 5)), man("Ada", (5, 5)), rules=rules)
    place, ada = start.figures
    for figure in (each.figure for each in classics() if each.figure.powers and each.figure.attacks):
        beast = replace(figure, id=place.id, side=place.side, at=place.at, facing=place.facing, hp=9, max_hp=9)
        card = early_card(scene_of(replace(start, figures=(beast, ada))), Action("attack", beast.id, ada.id))
        assert card.title == f"{beast.name} attacks Ada"


def test_the_card_of_a_monster_that_clings_gives_its_chance_to_take_hold(sit):
    stirge = monster("Stirge", (6, 5), powers=[{"when": "hit", "does": "cling", "damage": "1d3"}])
    at = duel(sit, stirge, man("Ada", (5, 5), hp=20))
    assert at.card.outcome.text().startswith("55% takes hold")  # it hits AC 9 on 10 or more


def test_those_whom_a_power_spares_are_not_counted_as_caught(sit):
    witch = monster("Witch", (12, 5), powers=[SLEEP | {"except": ["elf"]}])
    at = sit(battle(witch, man("Elf", (5, 5), cls="elf"), rules="classic"))
    at.click("Witch")
    at.press("Sleep")
    at.point((5, 6))
    assert (at.card.headline.text(), at.card.needs.text()) == ("0", "enemies caught, 1 unaffected")


def test_a_figures_card_lists_what_it_carries(sit):
    holy = {"name": "holy water", "count": 2}
    at = sit(battle(man("Ada", (5, 5), spare=["silver dagger"], lantern=True, items=[holy])))
    at.click("Ada")
    at.rest()
    assert at.window.cards.about.rows.rows[-1].note == "Silver dagger, lantern, holy water ×2"
