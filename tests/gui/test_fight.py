"""Fighting with the mouse and the keys."""

import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMenu

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, FOES_FIRST, PARTY_FIRST, PLAIN, RIGHT, SHIFT, button, seed_rolling
from outflank.core.engine.verbs import offers
from outflank.core.model.requests import Roll
from outflank.core.play.game.idle_turns import offers_ahead


def fighting(sit, *figures, dice=PARTY_FIRST, **keys):
    at = sit(battle(*figures, **keys), seed_rolling(*dice))
    at.press("Fight")
    return at


def test_the_bar_says_whose_turn_it_is(sit):
    at = fighting(sit, man("Ada", (5, 5), weapon="bow"), monster("Orc", (15, 5)))
    bar = at.window.top_bar.order
    assert (bar.round, bar.whose) == ("Round 1", "Party to act")
    assert [piece.text for piece, _, _ in bar.laid_out() if piece.filled] == ["Missiles"]
    at.skip_to("foes", "move")
    assert bar.whose == "Foes to act"
    assert [piece.text for piece, _, _ in bar.laid_out() if piece.filled] == ["Movement"]


def test_a_fight_needs_two_sides(sit):
    at = fighting(sit, man("Ada", (5, 5)))
    assert not at.battle.fighting and "two sides" in at.refusal
    assert button(at.window, "Set up").isChecked()


def test_a_move_with_its_facing_is_one_action(sit):
    at = fighting(sit, man("Ada", (5, 5)), monster("Orc", (9, 8)), rules="classic")
    at.actions = 0
    at.hold("Ada", (9, 7))
    assert at.callouts[:2] == ["J8, facing S: 20 of 40 ft", "Engaged by Orc"]
    at.let_go()
    assert (at["Ada"].at, at["Ada"].facing, at.actions) == ((9, 7), 4, 1)
    at.key("Z", CTRL)
    assert at["Ada"].at == (5, 5)


def test_the_wheel_sets_the_facing_during_a_drag(sit):
    at = fighting(sit, man("Ada", (5, 5)), monster("Orc", (19, 19)), rules="classic")
    at.hold("Ada", (8, 5))
    at.wheel((8, 5), 2)
    at.let_go()
    assert (at["Ada"].at, at["Ada"].facing) == ((8, 5), 0)


def test_a_move_too_far_or_out_of_turn_is_refused_with_its_reason(sit):
    at = fighting(sit, man("Ada", (5, 5), armor="plate"), monster("Orc", (15, 15)), rules="classic")
    at.drag("Ada", (10, 5))
    assert "20 ft" in at.refusal
    at.drag("Orc", (14, 15))
    assert "not Orc’s turn" in at.refusal
    assert (at["Ada"].at, at["Orc"].at) == ((5, 5), (15, 15))


def test_an_attack_is_two_actions_and_undo_is_one(sit):
    figures = man("Ada", (5, 5)), monster("Orc", (6, 5)), monster("Elk", (6, 6), hp=3)
    at = fighting(sit, *figures, rules="classic", dice=(*PARTY_FIRST, (20, 15), (6, 4)))
    at.actions = 0
    at.click("Elk")
    at.press("Roll")
    assert (at["Elk"].hp, at.actions) == (0, 2)
    at.key("Z", CTRL)
    assert at["Elk"].hp == 3 and not any("Elk" in line for line in at.log)
    at.key("Y", CTRL)
    assert at["Elk"].hp == 0 and "is down" in at.log[-1]


def test_an_attack_with_real_dice_is_three_actions(sit):
    at = fighting(sit, man("Ada", (5, 5)), monster("Orc", (6, 5)), rules="classic")
    at.actions = 0
    at.click("Orc")
    at.type(14)
    assert "1d6" in at.window.prompt.question.text()
    at.type(5)
    assert (at["Orc"].hp, at.actions) == (15, 3)
    assert at.log[-1].endswith("(real dice)")


def test_an_impossible_die_is_refused(sit):
    at = fighting(sit, man("Ada", (5, 5)), monster("Orc", (6, 5)), rules="classic")
    at.type(21)
    assert "1 to 20" in at.refusal and not at["Ada"].spent.attacks
    at.type(14)
    at.type(7)
    assert "1 to 6" in at.refusal and isinstance(at.controller.game.request, Roll)
    at.press("Roll it for me")
    assert 14 <= at["Orc"].hp <= 19


def test_oil_is_three_actions_burns_where_it_was_drawn_and_goes_out(sit):
    figures = man("Ada", (2, 5), oil=1), man("Bo", (5, 5)), monster("Orc", (7, 5), hp=50, move=0)
    at = fighting(sit, *figures, dice=(*PARTY_FIRST, (20, 3), (6, 1)))
    at.actions = 0
    at.click("Ada")
    at.press("Throw oil")
    at.point((8.0, 6.0))
    assert {"Oil, 25 ft: AC 7, needs 12", "A short throw splashes Bo: 18%"} <= set(at.callouts)
    at.click((8.0, 6.0))
    assert at.actions == 3
    assert set(at.battle.fires[0].squares) == {(5, 5), (6, 5), (5, 6), (6, 6)}
    assert any("F6–G7" in line for line in at.log)
    assert at["Bo"].hp < 20 and at["Orc"].hp == 50
    at.leave_the_board()
    for left in ("3 rounds", "2 rounds", "1 round"):
        assert left in at.callouts
        round = at.battle.round
        while at.battle.round == round:
            at.key("Space")
    assert not at.battle.fires


def test_a_right_click_puts_the_flask_away(sit):
    at = sit()
    at.click("Berta")
    at.press("Throw oil")
    at.click((11, 7), RIGHT)
    assert at.controller.aiming is None and at["Berta"].oil == 2


def charge_on_a_braced_halberd(sit):
    figures = man("Ada", (5, 5), weapon="halberd"), monster("Orc", (10, 5))
    at = fighting(sit, *figures, dice=(*FOES_FIRST, (20, 15), (6, 4)))
    at.skip_to("party", "stance")
    at.press("Brace")
    at.key("Space")
    at.click("Ada")
    at.choose("Charge")
    assert "Ada is braced, and can fend it off" in at.card.warning.text() and not at.card.d20.isVisible()
    at.press("Charge")
    return at


def test_a_fend_is_asked_without_a_dialog_and_meets_the_charge(sit):
    at = charge_on_a_braced_halberd(sit)
    assert "Orc charges in on Ada" in at.window.prompt.question.text() and QApplication.activeModalWidget() is None
    assert (at.card.title.text(), at.card.headline.text(), at.rows["Damage"]) == (
        "Ada attacks Orc",
        "60%",
        "1d6 × 2 +1",
    )
    at.press("Fend")
    assert (at["Orc"].hp, at["Orc"].at) == (20 - (4 * 2 + 1), (7, 5))


def test_a_prompt_can_be_undone_redone_and_declined(sit):
    at = charge_on_a_braced_halberd(sit)
    at.key("Z", CTRL)
    assert at["Orc"].at == (10, 5) and not at.window.prompt.isVisible()
    at.key("Y", CTRL)
    at.key("N")
    assert (at["Orc"].at, at["Orc"].hp) == ((6, 5), 20)


def test_a_cloven_shield_is_asked_and_the_answer_can_be_kept(sit):
    at = sit(battle(man("Ada", (5, 5)), man("Bo", (6, 5), "W", "foes", shield="small", hp=11)))
    at.click("Ada")
    at.type(18)
    at.type(6)
    at.press("Always answer so for Bo")
    at.press("Take 6 damage")
    at.type(18)
    at.type(2)
    assert at["Bo"].hp == 3 and at.controller.game.request is None


def test_a_habit_is_set_from_the_figures_menu(sit):
    at = sit(battle(man("Ada", (5, 5)), man("Bo", (6, 5), "W", "foes", shield="small")))
    at.click("Bo")
    at.pick("Bo", "Reactions", "Cloven shield: ask", "Always")
    at.click("Ada")
    at.click("Ada")
    at.type(18)
    at.type(6)
    assert at["Bo"].hp == 20 and any("on the shield" in line for line in at.log)


def test_a_holder_is_offered_a_riposte(sit):
    at = fighting(sit, man("Ada", (5, 5)), monster("Orc", (6, 5)))
    at.press("Hold initiative")
    at.skip_to("foes", "melee")
    at.type(2)
    at.press("Riposte")
    assert "+ 2 riposte" in next(line for line in at.log if line.startswith(("Ada hits", "Ada misses")))


def test_a_grapple_is_drawn(sit):
    at = sit(battle(man("Ada", (5, 5), weapon="dagger"), monster("Orc", (6, 5), conditions=["prone"])))
    at.click("Ada")
    at.choose("Grapple")
    at.type(19)
    at.type(6)
    if at.controller.game.request:
        at.key("N")
    link = at.colour_at((5.82, 5.5))
    assert "grappling" in at["Orc"].conditions and link.blue() > link.red() > link.green()


def test_a_spell_is_picked_aimed_and_left_on_the_board(sit):
    at = fighting(sit, man("Ada", (2, 5), cls="magic-user", level=2), monster("Orc", (15, 5)), rules="ultrablue")
    at.pick("Cast a spell", "River Mist")
    at.point((10, 5))
    assert "River Mist" in at.callouts
    at.click((10, 5))
    assert "River Mist: 5 rounds" in at.callouts and at["Ada"].slots_used == 1


def test_set_up_interrupts_a_fight_and_the_fight_goes_on(sit):
    at = fighting(sit, man("Ada", (5, 5)), monster("Orc", (15, 5)), rules="classic")
    at.press("Set up")
    at.drag("Orc", (1, 19))
    at.press("Back to the fight")
    assert (at.battle.round, at.battle.turn.side, at["Orc"].at) == (1, "party", (1, 19))


def test_a_fight_ends_and_starts_again(sit):
    at = fighting(sit, man("Ada", (5, 5)), monster("Orc", (6, 5), hp=1), rules="classic")
    at.type(20)
    at.type(1)
    assert at.window.top_bar.order.whose == "Victory: Party"
    at.window.commands["again"].trigger()
    assert (at["Orc"].hp, at.battle.round, at.battle.fighting) == (1, 0, False)


def test_whatever_a_figure_may_do_has_a_button_or_a_line_on_the_card(sit):
    ada = man("Ada", (5, 5), cls="elf", weapon="spear", shield="small", spare=["bow"], oil=1, items=["potion"])
    at = fighting(sit, ada, man("Bo", (5, 6)), monster("Orc", (6, 5)), add=["magic"])
    at.click("Ada")
    scene, buttons = at.controller.scene, at.window.strip.flow.widgets[1:]
    menus = [menu for each in buttons for menu in each.findChildren(QMenu)]
    entries = [entry.text().partition("\t")[0] for menu in menus for entry in menu.actions()]
    shown = {"Move", *(each.text() for each in buttons), *entries, *at.options}
    for offer in (*offers_ahead(scene, at["Ada"].id), *offers(scene, at["Ada"], at["Orc"])):
        assert (offer.verb.menu if offer.refusal and offer.verb.menu else offer.label) in shown


def test_a_log_line_explains_its_rules(sit):
    at = sit()
    at.click("Della")
    at.type(2)
    tip = at.window.log.model().index(0).data(Qt.ItemDataRole.ToolTipRole)
    assert "tactics.flank" in tip and "Our ruling:" in tip


@pytest.mark.parametrize("rules", ["What Price Glory", "Evade", "Holmes Ultrablue"])
def test_a_random_referee_raises_no_error_and_can_undo_it_all(sit, rules):
    at, chance = sit(), random.Random(rules)
    start = at.battle
    at.use_rules(rules)
    at.press("Fight")

    def anywhere():
        return chance.choice([chance.choice(at.battle.figures).at, (chance.randrange(17), chance.randrange(12))])

    def any_button():
        row = at.window.prompt if at.controller.game.request else at.window.strip
        plain = [each for each in row.flow.widgets if hasattr(each, "menu") and not each.menu()]
        if plain and at.controller.figure:
            chance.choice(plain).click()

    deeds = [
        lambda: at.click(anywhere()),
        lambda: at.drag(at.controller.figure.at if at.controller.figure else anywhere(), anywhere()),
        lambda: at.key(chance.choice(["Return", "Return", "Space", "Tab", "E", "Escape", "Up", "N", "F5", "F6", "F6"])),
        lambda: at.key("Z", CTRL) if chance.random() < 0.3 else at.type(chance.randint(1, 20)),
        lambda: at.key(chance.choice(["Period", "P", "X", "S", "R"])),
        lambda: at.key(chance.choice("GGMWTVYUOID"), chance.choice([PLAIN, PLAIN, SHIFT])),
        lambda: at.key(chance.choice(["Return", "Escape", "Backspace"])),
        any_button,
    ]
    for _ in range(250):
        chance.choice(deeds)()
        QApplication.processEvents()
    assert sum(len(line.moments) for line in at.controller.game.lines) > 10
    at.key("X")
    while at.controller.game.can_undo:
        at.key("Z", CTRL)
    assert at.battle == start


def test_enter_never_throws_away_a_weapon_unasked(sit):
    at = fighting(sit, man("Ada", (5, 5), weapon="spear"), monster("Orc", (9, 5)))
    at.key("Return")
    assert at["Ada"].weapon is not None
    at.click("Orc")
    assert "empty-handed" in at.card.warning.text()


def test_in_the_missile_step_a_click_on_an_enemy_aims_the_flask(sit):
    at = fighting(sit, man("Ada", (2, 5), oil=1), monster("Orc", (7, 5)), dice=(*PARTY_FIRST, (20, 20)))
    at.click("Orc")
    at.press("Roll")
    assert at["Orc"].hp < 20 and at["Ada"].oil == 0
