"""Real dice, the referee's last word, a group's turn, the ruler and the keyboard, in the window."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, FOES_FIRST, PARTY_FIRST, RIGHT, SHIFT, retype, seed_rolling
from outflank.gui.features.referee.feature import RefereeFeature
from outflank.gui.session.commands import Menu

ADA, BO, ORC = man("Ada", (5, 5)), man("Bo", (1, 1)), monster("Orc", (6, 5))


def fighting(sit, *figures, dice=PARTY_FIRST, rules="classic", **keys):
    at = sit(battle(*figures, rules=rules, **keys), seed_rolling(*dice))
    at.key("F6")
    return at


def from_the_menu(at, *path):
    menu = at.window.commands.menus[Menu.REFEREE]
    menu.popup(QPoint(50, 50))
    at.pick_from(menu, *path)


def from_the_list(at, key, text):
    """Open a menu with a key, and walk down it."""
    at.key(key)
    menu = QApplication.activePopupWidget()
    for _ in menu.actions():
        if menu.activeAction().text().startswith(text):
            QTest.keyClick(menu, Qt.Key.Key_Return)
            return
        QTest.keyClick(menu, Qt.Key.Key_Down)
    raise AssertionError(f"no {text!r} among {[each.text() for each in menu.actions()]}")


def test_real_dice_are_chosen_by_side_or_by_figure_and_the_prompt_says_what_is_needed(sit):
    at = sit(battle(ADA, BO, ORC, rules="classic"), seed_rolling((6, 1)))
    from_the_menu(at, "Real dice for Party")
    at.click("Bo", RIGHT)
    at.pick_from(QApplication.activePopupWidget(), "Real dice")
    assert [each.real_dice for each in at.battle.figures] == [True, False, False]
    at.key("F6")
    assert at.window.prompt.question.text() == "Initiative for Party: roll 1d6."
    at.type(7)
    assert "1 to 6" in at.refusal
    at.type(5)
    assert at.log[-1].endswith("Party 5, Foes 1. (real dice)")
    at.click("Ada")
    at.press("Roll")
    assert at.window.prompt.question.text() == "Ada attacks Orc: roll 1d20; it needs 10 or more."


def test_a_figure_is_put_anywhere_hurt_tripped_and_hidden_and_each_is_logged_and_undone(sit):
    at = fighting(sit, ADA, ORC)
    start = at.battle
    at.drag("Orc", (18, 18), CTRL)
    at.point("Orc")
    at.key("H")
    at.write("-7")
    at.key("Return")
    from_the_list(at, "C", "Prone")
    at.click("Orc", RIGHT)
    at.pick_from(QApplication.activePopupWidget(), "Hidden from the players")
    orc = at["Orc"]
    assert (orc.at, orc.hp, orc.conditions, orc.hidden, at.battle.fighting) == ((18, 18), 13, {"prone"}, True, True)
    assert at.log[1:] == [
        "Referee: Orc is put at S19.",
        "Referee: Orc goes from 20 to 13 hit points.",
        "Referee: Orc is prone.",
        "Referee: hides Orc.",
    ]
    assert {event.kind for event in at.controller.game.log[1:]} == {"edit"}
    for _ in range(4):
        at.key("Z", CTRL)
    assert at.battle == start


def test_putting_a_figure_anywhere_needs_only_the_mouse(sit):
    at = fighting(sit, ADA, ORC)
    at.click("Orc", RIGHT)
    at.pick_from(QApplication.activePopupWidget(), "Put it anywhere")
    at.click((12, 2))
    assert at["Orc"].at == (12, 2) and not at.board.pointer.drag


def test_a_troll_typed_to_no_hit_points_may_rise_until_it_is_typed_dead(sit):
    regenerates = {"does": "regenerate", "amount": 3, "rises": "2 rounds"}
    at = fighting(sit, ADA, monster("Troll", (6, 5), powers=[regenerates]), monster("Rat", (15, 15)))
    at.point("Troll")
    for text, dead in ("0", False), ("dead", True):
        at.key("H")
        at.write(text)
        at.key("Return")
        assert (at["Troll"].hp, "mending" not in at["Troll"].conditions) == (0, dead)


def test_bad_hit_points_are_refused_and_the_bar_stays(sit):
    at = fighting(sit, ADA, ORC)
    at.key("H")
    at.write("lots")
    at.key("Return")
    assert "not hit points" in at.refusal and at.window.feature(RefereeFeature).bar.notice.isVisible()
    at.key("Escape")
    assert not at.window.feature(RefereeFeature).bar.notice.isVisible() and at.board.hasFocus()


def test_a_refused_move_or_attack_is_allowed_with_one_more_action(sit):
    at = fighting(sit, ADA, BO, monster("Orc", (15, 5)), dice=(*PARTY_FIRST, (20, 15), (6, 2)))
    at.drag("Bo", (1, 18))
    assert at["Bo"].at == (1, 1)
    at.key("Y")
    assert at["Bo"].at == (1, 18) and "Too far" in at.log[-2]
    at.click("Ada")
    at.click("Orc")
    at.press("Allow it anyway")
    assert at["Orc"].hp == 18


def test_a_result_is_forced_set_or_rolled_again(sit):
    at = fighting(sit, ADA, BO, ORC, dice=(*PARTY_FIRST, (20, 3), (6, 4), (20, 2)))
    at.key("Return")
    at.key("U")
    at.press("Succeeds")
    assert at["Orc"].hp == 16
    at.key("U")
    at.key("Down")
    at.type(6)
    assert at["Orc"].hp == 14
    at.key("R", SHIFT)
    assert at["Orc"].hp == 20 and "was 10 on 1d20, and is rolled again" in at.log[-2]
    at.key("Z", CTRL)
    assert at["Orc"].hp == 14


def test_a_note_is_logged_as_typed_even_during_a_question(sit):
    at = fighting(sit, ADA, ORC)
    at.type(15)
    at.key("J")
    at.write("<b>Orc</b> & co. sing 2 songs")
    at.key("Return")
    note = at.controller.game.log[-1]
    assert (note.kind, note.text) == ("note", "<b>Orc</b> & co. sing 2 songs")
    at.type(3)
    assert at["Orc"].hp == 17


def test_the_fight_is_ended_by_the_referees_word(sit):
    at = fighting(sit, ADA, ORC)
    from_the_menu(at, "End the fight…")
    at.press("Foes win")
    assert (at.battle.over, at.battle.winner) == (True, "foes")


def test_a_groups_turn_is_drawn_changed_resolved_and_undone_as_one(sit):
    band = [monster(f"Goblin {n}", (9, 4 + n), tactics="plain") for n in range(3)]
    at = fighting(sit, man("Ada", (5, 5), weapon="halberd"), man("Bo", (5, 9)), *band, dice=FOES_FIRST, add=["reach"])
    before, group = at.controller.game.moment, at.window.feature(RefereeFeature).group
    bare = at.colour_at((11.3, 2.5))
    at.press("Group turn")
    at.until(lambda: "3 to move" in group.bar.words.text())
    at.drag(group.proposal.after[2].at, (11, 3))
    at.key("Up")
    at.click("Goblin 2")
    at.click("Bo")
    assert at.controller.game.moment is before and at.colour_at((11.3, 2.5)) != bare
    at.press("Resolve")
    while at.controller.game.request:  # the halberd may fend
        at.key("N")
    struck = {event.figure: event.target for event in at.controller.game.log if event.kind in ("hit", "miss", "crit")}
    assert at["Goblin 0"].at == (11, 2) and struck == {3: 0, 4: 1} and at.controller.game.cursor > 2
    at.key("Z", CTRL)
    assert at.controller.game.moment is before and group.proposal.after[2].at == (11, 2) and group.bar.isVisible()
    at.key("Escape")
    at.drag("Goblin 1", (9, 9))
    assert at["Goblin 1"].at == (9, 9) and not group.bar.isVisible()


def test_a_group_is_proposed_again_with_other_tactics_and_one_is_left_be(sit):
    at = fighting(
        sit, ADA, monster("Orc", (15, 5), tactics="guard"), monster("Elk", (15, 6), tactics="guard"), dice=FOES_FIRST
    )
    at.key("G")
    at.until(lambda: at.window.feature(RefereeFeature).group.proposal)
    assert at.window.feature(RefereeFeature).group.proposal.after[2].at[0] > 10
    at.pick("Tactics", "Berserk")
    at.key("Backspace")
    at.key("Return")
    assert at["Orc"].at == (15, 5) and at["Elk"].at[0] < 10 and at["Elk"].tactics == "guard"


def test_the_ruler_measures_with_the_mouse_or_the_keys_and_moves_nobody(sit):
    at = fighting(sit, man("Ada", (5, 5), weapon="bow"), monster("Orc", (15, 5)), map={"walls": [[0, 7, 20, 7]]})
    before, ruler = at.battle, at.window.feature(RefereeFeature).ruler
    at.key("M")
    at.drag("Ada", "Orc")
    assert ruler.words == ["Ada to Orc: 50 ft", "Short range for the bow"]
    at.key("Down")
    at.key("PageDown")
    assert ruler.words == ["Ada to Q8: 55 ft", "Out of sight", "No way on foot within 600 ft"]
    at.key("Escape")
    assert at.battle is before and not at.window.commands["ruler"].isChecked()


def test_no_two_commands_share_a_key(sit):
    keys = [
        key.toString(QKeySequence.SequenceFormat.PortableText)
        for each in sit().window.commands.values()
        for key in each.shortcuts()
    ]
    assert [key for key in keys if key and keys.count(key) > 1] == []


def test_a_whole_fight_is_played_from_the_keyboard(sit):
    party = (
        man("Ada", (4, 5), hp=60, shield="small"),
        man("Bo", (3, 8), hp=60, oil=1),
        man("Cy", (2, 2), hp=60, spare=["bow"]),
    )
    foes = monster("Orc", (9, 6), hp=25, move=0), monster("Elk", (9, 9), hp=25, tactics="plain")
    at = sit(battle(*party, *foes), seed_rolling((6, 1)))
    game = at.controller.game
    at.key("Tab")
    at.key("D", SHIFT)
    at.key("F6")
    at.type(6)

    assert at.controller.figure.name == "Bo"  # who has something to throw
    at.key("O")
    at.key("T")
    at.key("Left")
    aim = at.controller.aiming.at
    at.key("Return")
    at.type(19)
    at.type(7)
    assert at.battle.fires[0].at == aim and {each.hp for each in at.battle.figures} == {60, 25, 18}

    while at.controller.figure.name != "Ada":
        at.key("Tab", CTRL)
    for key in ("W", "PageUp", "PageUp", "E", "Return"):
        at.key(key)
    assert (at["Ada"].at, at["Ada"].facing) == ((6, 3), 2)
    at.key("Tab", SHIFT)
    from_the_list(at, "L", "Draw bow")
    assert at["Cy"].weapon.kind == "bow"

    for _ in range(200):
        subject = at.controller.subject
        if at.battle.over:
            break
        if game.request:
            at.type(game.request.dice.sides * game.request.dice.count) if at.window.prompt.field else at.key("2")
        elif at.battle.turn.side == "foes" or "move" in at.battle.turn.allows:
            at.key("Return" if at.controller.intercept else "G")
        elif at.controller.intercept:
            at.key("Escape")
        elif subject and not at.controller.refusal(subject):
            at.key("T")
            at.key("V")
            at.key("Return") if not at.controller.refusal(at.controller.subject) else at.key("Space")
        else:
            at.key("Space")
    assert at.battle.winner == "party" and any("(feint" in line for line in at.log)


def test_reinforcements_join_the_fight_in_one_logged_step(sit):
    at = fighting(sit, ADA, ORC)
    at.key("B")
    at.window.activateWindow()
    at.until(lambda: QApplication.activeWindow() is at.window)
    at.write("3 goblins")
    at.key("Return")
    at.click((15, 12))
    assert len(at.battle.figures) == 5 and at.battle.fighting and at.controller.game.log[-1].kind == "edit"
    at.key("Z", CTRL)
    assert len(at.battle.figures) == 2


def test_the_referee_has_the_last_word_while_a_die_is_asked_for(sit):
    at = fighting(sit, ADA, BO, ORC, add=["tactics"])
    at.click("Orc")
    at.type(19)
    at.point("Orc")
    at.key("H")
    at.write("-3")
    at.key("Return")
    from_the_list(at, "C", "Prone")
    at.drag("Bo", (2, 8), CTRL)
    at.type(4)
    assert (at["Orc"].hp, at["Orc"].conditions, at["Bo"].at) == (20 - 3 - 4, {"prone"}, (2, 8))


def test_the_prompt_is_one_row_that_names_the_roller_and_refuses_beside_the_field(sit):
    at = fighting(sit, ADA | {"oil": 1}, monster("Orc", (9, 5)), add=["oil"])
    at.key("D", SHIFT)
    at.key("O")
    at.type(20)
    prompt = at.window.prompt
    assert prompt.question.text() == "Oil damage: Ada rolls 2d6."
    at.rest()
    assert prompt.height() < 2 * prompt.field.height()
    at.key("G")
    assert at.refusal.startswith("Answer the question") and prompt.problem.isHidden()
    at.type(13)
    assert prompt.problem.isVisible() and "from 2 to 12" in prompt.problem.text()


def test_the_log_names_a_whole_side_and_the_list_of_conditions_its_figure(sit):
    at = fighting(sit, ADA, BO, ORC)
    at.key("D", SHIFT)
    assert at.log[-1] == "Real dice for Party."
    at.point("Orc")
    at.key("C")
    menu = QApplication.activePopupWidget()
    assert (menu.actions()[0].text(), menu.activeAction()) == ("Orc is", menu.actions()[1])
    menu.close()


def test_a_condition_is_ticked_and_unticked_in_the_menu(sit):
    at = fighting(sit, ADA, ORC)
    for wanted in ({"prone"}, set()):
        at.click("Orc", RIGHT)
        at.pick_from(QApplication.activePopupWidget(), "Conditions", "Prone")
        assert at["Orc"].conditions == wanted


def test_a_new_condition_is_typed_with_a_length_and_a_source(sit):
    at = fighting(sit, ADA, ORC)
    at.click("Orc", RIGHT)
    at.pick_from(QApplication.activePopupWidget(), "Conditions", "For a time, or a new one…")
    bar = at.window.feature(RefereeFeature).bar.notice
    name, length, source = bar.controls[:3]
    retype(name, "webbed")
    retype(length, "a while")
    at.press("OK")
    assert "not a length" in at.refusal and bar.isVisible() and not at["Orc"].conditions
    retype(length, "3")
    at.key("Tab")
    assert source.hasFocus()
    at.write("Spider")
    at.key("Return")
    assert at["Orc"].conditions == {"webbed"} and not bar.isVisible()
    at.click("Orc", RIGHT)
    at.pick_from(QApplication.activePopupWidget(), "Conditions", "Webbed for 3 rounds (Spider)")
    assert not at["Orc"].conditions


def test_no_tooltip_covers_the_rulers_reading(sit):
    at = fighting(sit, ADA, ORC | {"conditions": ["blind"]})
    assert at.board.explanation(QPointF(at.pixel("Orc")))
    at.key("M")
    assert not at.board.explanation(QPointF(at.pixel("Orc")))


def test_two_bars_take_their_room_from_the_log_on_a_small_display(sit):
    at = fighting(sit, ADA, ORC)
    at.window.resize(1366, 700)
    at.key("G")
    at.key("J")
    at.rest()
    for bar in (at.window.feature(RefereeFeature).group.bar, at.window.feature(RefereeFeature).bar.notice):
        assert all(each.height() >= each.minimumSizeHint().height() for each in bar.controls)


def test_initiative_is_asked_for_under_the_number_of_its_own_round(sit):
    at = fighting(sit, ADA, ORC)
    at.key("D")
    at.key("Space")
    at.key("Space")
    assert at.window.prompt.question.text().startswith("Initiative") and at.window.top_bar.order.round == "Round 2"


def test_a_proposal_opens_on_a_figure_that_has_something_to_do(sit):
    at = fighting(sit, ADA, monster("Statue", (15, 9), move=0), monster("Orc", (9, 5)), dice=FOES_FIRST)
    at.click("Statue")
    at.key("G")
    at.until(lambda: at.window.feature(RefereeFeature).group.proposal)
    assert at.controller.figure.name == "Orc"
