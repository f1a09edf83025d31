"""Looking and placing, in set-up. The numbers are worked on paper from the bundled encounter."""

from fractions import Fraction

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QAbstractItemModel, QPointF, Qt

from helpers.scripted import battle, man, monster
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.board.crowd import at_rest
from outflank.gui.panels import cards


def test_it_opens_with_a_hint_and_item_models(sit, qtmodeltester):
    at = sit()
    assert "Della" in at.window.hint.text
    for view in (at.window.roster, at.window.log):
        assert isinstance(view.model(), QAbstractItemModel)
        qtmodeltester.check(view.model())
    roster = at.window.roster.model()
    assert roster.index(0, 0, roster.index(0)).data() == "Aldric"


def test_a_flank_is_one_hover_away(sit):
    at = sit()
    at.point("Della")
    # Chain is 13, and the shield covers only the front. +1 flank and +2 for two more attackers: a 10 hits.
    assert (at.card.title.text(), at.card.headline.text()) == ("Della attacks Chief", "55%")
    assert at.card.needs.text() == "to hit: needs 10+ on the d20"
    assert at.rows["Flank attack"] == "+1"
    assert at.rows["Outnumbered (Aldric, Corvin)"] == "+2"
    assert "Shield" not in at.rows
    # A plain hit drops it on a 6. A critical is 1d6 + 1d6 − 1 absorbed, which reaches 6 in 21 ways of 36.
    assert at.card.chart.chances[6] == Fraction(10, 20) / 6 + Fraction(1, 20) * Fraction(21, 36)
    assert "tactics.flank" in at.card.rows.about(list(at.rows).index("Flank attack"))


def test_the_second_rank_is_one_hover_away(sit):
    at = sit()
    at.point("Corvin")
    assert at.card.subtitle.text() == "Halberd, from the front, second rank"
    assert "2nd rank" in at.callouts


def test_pointing_at_a_long_weapon_shows_its_reach_and_says_what_the_marks_mean(sit):
    at = sit(battle(man("Ada", (5, 5), weapon="pike"), monster("Orc", (15, 15))))
    at.point("Ada")
    at.rest()
    assert at.board.frame.legend == [(None, "Ada’s pike reaches the dashed squares and is no use on the hatched ones")]
    assert "Too close" in at.board.explanation(QPointF(at.pixel((4, 4))))


def test_a_flask_is_aimed_only_when_that_is_asked_for(sit):
    at = sit()
    at.click("Berta")
    assert at.callouts == [] and at.controller.subject is None
    at.key("O")
    # AC 9 is 10, less 1 for DEX: 60%. A third of the misses fall short, on Hob.
    assert sorted(at.callouts) == sorted(
        [
            *("60%", "short 13%", "long 13%", "left 6.7%", "right 6.7%"),
            "Oil, 20 ft: AC 9, needs 9",
            "A short throw splashes Hob: 13%",
        ]
    )


def test_arcs_are_painted_and_explained_and_can_be_put_away(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (15, 15))))
    at.click("Ada")
    front, flank, rear = (at.colour_at(point) for point in ((6.2, 5.8), (5.15, 4.5), (4.15, 5.5)))
    assert rear.green() > rear.red() and flank.red() > flank.green() > flank.blue() + 30 and front.saturation() < 30
    assert "+2 to hit" in at.board.explanation(QPointF(at.pixel((4, 5))))
    at.key("1", Qt.KeyboardModifier.ControlModifier)
    assert at.colour_at((4.15, 5.5)) != rear


def test_moves_show_where_a_figure_can_go(sit):
    at = sit(battle(man("Ada", (5, 5), armor="chain"), monster("Orc", (9, 5))))
    at.click("Ada")
    near, beyond = (at.colour_at(point) for point in ((2.3, 8.6), (5.3, 10.6)))
    assert beyond == qcolor(theme.FLOOR)
    assert near.red() < beyond.red() - 10


def test_a_band_joins_the_engaged(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (6, 5)), man("Bo", (5, 9), "W"), monster("Elk", (6, 9), "E")))
    assert at.colour_at((6.0, 5.32)).lightness() < at.colour_at((6.03, 9.32)).lightness() - 40


def test_a_chosen_target_shows_the_chance_from_every_square(sit):
    at = sit(battle(man("Ada", (2, 5)), monster("Orc", (6, 5))))
    at.click("Ada")
    at.click("Orc")
    at.rest()
    by_column = {5: Fraction(11, 20), 6: Fraction(12, 20), 7: Fraction(13, 20)}
    assert at.board.frame.surveys.chances == {
        (x, y): by_column[x] for x in (5, 6, 7) for y in (4, 5, 6) if (x, y) != (6, 5)
    }


def test_the_odds_follow_a_drag_and_the_path_shows_its_cost(sit):
    at = sit(battle(man("Ada", (5, 4), "S"), monster("Orc", (6, 5))))
    at.drag("Ada", "Orc")
    assert at.card.headline.text() == "55%"
    at.hold("Ada", (7, 5))
    assert (at.card.headline.text(), at["Ada"].at) == ("65%", (5, 4))
    assert "H6, facing S: 10 of 40 ft" in at.callouts
    at.let_go()
    assert (at["Ada"].at, at["Ada"].facing, at["Orc"].facing) == ((7, 5), 4, 6)


def test_escape_puts_a_dragged_figure_back(sit):
    at = sit()
    at.hold("Hob", (8, 10))
    at.key("Escape")
    at.let_go()
    assert at["Hob"].at == (9, 8) and not at.controller.game.can_undo


@pytest.mark.parametrize(("square", "why"), [((9, 2), "in rock"), ((7, 7), "on top of Berta")])
def test_a_figure_cannot_be_dropped_where_there_is_no_room(sit, square, why):
    at = sit()
    at.drag("Hob", square)
    assert at["Hob"].at == (9, 8) and why in at.refusal


def test_a_large_figure_is_dragged_by_the_square_that_was_grabbed(sit):
    at = sit()
    at.drag((15, 5), (12, 3))
    assert at["Ogre"].at == (11, 2)


def test_the_wheel_and_keys_turn_a_figure_in_one_undoable_step(sit):
    at = sit()
    at.click("Hob")
    at.wheel("Hob", -1)
    at.wheel("Hob", -1)
    at.key("E")
    at.key("E")
    at.key("Q")
    assert at["Hob"].facing == 5
    at.key("Z", Qt.KeyboardModifier.ControlModifier)
    assert at["Hob"].facing == 2 and not at.controller.game.can_undo


def test_pan_zoom_and_fit(sit):
    at = sit()
    fitted, under = at.pixel("Hob"), at.pixel((8, 5))
    at.wheel((8, 5), 3)
    assert (at.pixel((8, 5)) - under).manhattanLength() <= 3
    assert at.pixel("Hob").y() > fitted.y() + 50
    goal = at.pixel((9, 6))
    at.drag((8, 5), (9, 6))
    assert at.pixel((8, 5)) == goal
    at.click("Berta")
    assert at.controller.figure.name == "Berta"
    at.key("F")
    assert at.pixel("Hob") == fitted


def test_the_free_modifier_counts_and_is_logged(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (6, 5))))
    at.click("Ada")
    for _ in range(2):
        at.card.to_hit.less.click()
    assert at.card.headline.text() == "45%"
    at.type(11)
    assert "misses" in at.log[0] and "− 2 referee" in at.log[0]
    assert at.controller.bonus == 0


def test_every_option_has_its_odds_or_its_reason(sit):
    at = sit()
    at.click("Della")
    assert [at.options[name].chance for name in ("Attack", "Feint", "Kick", "Disarm")] == ["55%", "60%", "65%", "45%"]
    assert at.options["Disarm"].effect == "25% drops it"  # 45% to hit, and a save of 12 fails 55% of the time
    assert (at.options["Slam"].usable, at.options["Slam"].effect) == (False, "Needs a shield")
    at.choose("Kick")
    assert at.card.chart.chances == {0: Fraction(7, 20), 1: Fraction(13, 20)}


def test_switching_rule_set_keeps_the_roster_and_changes_the_odds(sit):
    at = sit()
    at.click("Della")
    roster = at.battle.figures
    at.use_rules("Classic B/X")
    # Chain 14 and a shield, with no tactics: a 15.
    assert (at.card.headline.text(), at.battle.figures) == ("30%", roster)
    at.key("Z", Qt.KeyboardModifier.ControlModifier)
    assert (at.card.headline.text(), at.window.rules_box.currentText()) == ("55%", "What Price Glory")


def test_a_click_shuts_a_door(sit):
    at = sit()
    at.click((3.0, 10.5))
    assert not at.battle.map.doors[1].open


def test_darkness_is_painted_beyond_the_torch(sit):
    at = sit(battle(man("Ada", (2, 2), off_hand="torch"), monster("Orc", (18, 18)), map={"dark": True}))
    assert at.colour_at((8.5, 2.5)) == qcolor(theme.FLOOR)
    assert at.colour_at((9.5, 2.5)).lightness() < 170


def test_names_stay_text(sit):
    name = '<b>Zoë</b> & "co" | 5%'
    at = sit(battle(man(name, (5, 5)), monster("Orc", (6, 5))))
    at.click(name)
    assert at.card.title.text() == f"{name} attacks Orc"
    assert at.card.title.textFormat() == Qt.TextFormat.PlainText
    at.type(2)
    roster = at.window.roster.model()
    for row in (roster.index(0), roster.index_of(at[name].id), at.window.log.model().index(0)):
        tip = row.data(Qt.ItemDataRole.ToolTipRole)
        assert "&lt;b&gt;Zoë&lt;/b&gt; &amp;" in tip
    assert at.window.strip.flow.widgets[0].text() == name.replace("&", "&&")


def test_a_typed_die_and_a_free_modifier_stay_with_their_figure(sit):
    at = sit()
    at.click("Della")
    at.card.to_hit.more.click()
    at.point("Corvin")
    assert at.card.headline.text() == "50%"
    at.point("Della")
    at.key("2")
    at.point("Corvin")
    at.key("Return")
    assert at.log[0].startswith("Della misses") and "+ 1 referee" in at.log[0]


def test_the_chances_are_those_of_the_chosen_option(sit):
    at = sit(battle(man("Ada", (5, 5), weapon="dagger"), monster("Orc", (6, 5))))
    at.drag("Ada", "Orc")
    at.choose("Kick")
    at.rest()
    assert len(at.board.frame.surveys.chances) == 8 and at.board.frame.surveys.chances[7, 5] == Fraction(15, 20)


def test_the_aim_goes_back_to_where_it_lingered_when_the_pointer_leaves_for_the_card(sit, qtbot):
    at = sit()
    at.click("Berta")
    at.press("Throw oil")
    at.point((12.0, 8.0))
    qtbot.wait(400)
    at.point((16.9, 8.0))
    at.leave_the_board()
    assert at.card.subtitle.text() == "At L8" and at.card.roll.isEnabled()


def test_a_spells_card_allows_for_the_save(sit):
    at = sit(battle(man("Ada", (2, 5), cls="elf"), monster("Orc", (9, 5)), rules="ultrablue"))
    at.click("Ada")
    at.pick("Cast a spell", "Heavy Lids")
    at.point("Orc")
    assert at.rows["Orc"].startswith("75% ")


def test_the_card_gives_the_damage_of_each_grade_and_the_figures_own_numbers(sit):
    at = sit(battle(man("Ada", (5, 5), weapon_plus=1), monster("Orc", (6, 5)), rules="ultrablue"))
    at.click("Ada")
    assert "Glance 2, Hit 4, Crit 7" in at.rows
    about = at.window.cards.about
    assert about.isVisible() and ("Move", "40 ft") in [row[:2] for row in about.rows.rows]


def test_a_large_map_opens_on_its_figures_and_fits_on_request(sit):
    at = sit(battle(man("Ada", (50, 50)), monster("Orc", (55, 50)), map={"width": 100, "height": 100}))
    assert at.board.camera.scale > 30 and at.board.rect().contains(at.pixel("Orc"))
    at.key("F")
    assert all(at.board.rect().contains(at.pixel(corner)) for corner in ((0, 0), (99, 99)))


def test_two_that_lie_on_one_square_are_not_drawn_over_each_other(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (6, 5)), monster("Rat", (7, 5))))
    for name in ("Orc", "Rat"):
        at.controller.put("Felled", replace(at[name], hp=0, at=(6, 5)))
    assert [id for id, *_ in at_rest(at.controller.scene)] == [at["Orc"].id, at["Ada"].id]


def test_figures_that_the_pointer_only_passes_over_get_no_card(sit, monkeypatch):
    monkeypatch.setattr(cards, "monotonic", lambda: 100.0)
    at, shown = sit(), []
    monkeypatch.setattr(at.window.cards.action, "show_action", lambda action: shown.append(action and action.figure))
    for name in ("Aldric", "Corvin", "Chief", "Della"):
        at.controller.hover(at[name].id)
    at.rest()
    assert shown == [at["Aldric"].id, at["Della"].id]
