"""What the window offers, asks and tells while powers and spells are used in a fight."""

from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from helpers.window_user import FOES_FIRST, PARTY_FIRST, button, seed_rolling
from outflank.core.files.bestiary import classics
from outflank.core.model.power_words import sentence
from outflank.core.play.fog.log import LogFilter
from outflank.core.report.aftermath import fate_of
from outflank.core.report.words import tags
from outflank.gui.paint.tokens import looks

GAZE = {"when": "gaze", "save": "paralysis", "does": "stone"}
BREATH = {"when": "action", "area": "cone 40x20", "damage": "hp", "element": "fire", "save": "breath half"}


def in_the_strip(at):
    return [each.text() for each in at.window.strip.flow.widgets]


def mage_against_orcs(sit, *spells):
    mage = man("Mage", (5, 5), cls="magic-user", level=6, memorised=list(spells), spare=["staff"], oil=1)
    at = sit(battle(mage, monster("Orc", (7, 5)), monster("Elk", (9, 8)), rules="classic"), seed_rolling(*PARTY_FIRST))
    at.window.resize(1280, 720)
    at.press("Start the fight")
    return at


def test_one_who_is_turned_to_stone_is_never_said_to_be_wounded_or_slain(sit):
    figures = man("Ada", (5, 5)), man("Bo", (1, 1), "W"), monster("Medusa", (8, 5), powers=[GAZE])
    at = sit(battle(*figures, rules="classic"), seed_rolling(*FOES_FIRST, (20, 1)))
    at.press("Start the fight")
    at.press("Meet its gaze")
    ada, game = at["Ada"], at.controller.game
    assert [tag.text for tag in tags(game.scene, ada)] == [fate_of(ada)] == ["turned to stone"]
    assert looks(game.scene)[ada.id].badges == ("cube",)
    everyone = [each.id for each in at.battle.figures]
    heard = LogFilter((at.battle, at.battle), "party", (everyone, everyone), lambda square: True, numbers=False)
    assert [each.text for each in heard.of(game.log) if each.kind == "down"] == ["Ada turns to stone."]
    assert fate_of(replace(at["Bo"], hp=0)) == "down"


def test_each_magic_missile_is_aimed_by_a_click_on_the_board(sit):
    at = mage_against_orcs(sit, "magic missile", "sleep")
    at.pick("Cast a spell", "Magic missile")
    at.click("Orc")
    assert at.window.prompt.question.text().endswith("number 2 of 3?")
    at.rest()
    assert at.window.log.height() >= at.window.log.sizeHintForRow(0), "a whole line of the log shows under it"
    at.click("Elk")
    at.click("Orc")
    assert at.controller.game.request is None
    assert [line.split()[0] for line in at.log if "takes" in line] == ["Orc", "Elk", "Orc"]


def test_spells_are_listed_by_name(sit):
    at = mage_against_orcs(sit, "web", "sleep", "magic missile", "fire ball")
    entries = [each.text().partition("\t")[0] for each in button(at.window, "Cast a spell").menu().actions()]
    assert entries == ["Fire ball", "Magic missile", "Sleep", "Sleep (one of 4+1 HD)", "Web"]


def test_burning_a_web_comes_before_a_change_of_weapon_and_the_log_says_who_did_it(sit):
    at = mage_against_orcs(sit, "web", "sleep")
    at.pick("Cast a spell", "Web")
    at.click((6, 5))
    at.key("Space")
    at.skip_to("party", "melee")
    assert "Burn the web" in in_the_strip(at)
    at.press("Burn the web")
    assert at.log[-2:] == ["Mage puts a flask of oil to the web.", "The web catches fire."]


def test_a_breath_is_not_offered_in_a_step_that_refuses_it(sit):
    figures = man("Ada", (5, 5), weapon="sling"), monster("Dragon", (10, 5), powers=[BREATH])
    at = sit(battle(*figures, rules="glory"), seed_rolling(*FOES_FIRST))
    at.press("Start the fight")
    at.click("Dragon")
    assert at.battle.turn.step == "Missiles" and "Breath" not in in_the_strip(at)
    at.skip_to(at["Dragon"].side, "melee")
    assert "Breath" in in_the_strip(at)


def test_the_monsters_turn_does_not_call_the_party_the_enemy(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (12, 5)), rules="classic"), seed_rolling(*PARTY_FIRST))
    at.press("Start the fight")
    at.drag("Ada", (6, 5))
    at.key("Space")
    assert at.window.footer.recap.text() == "The party’s turn: Ada moved."


def test_words_about_figures_in_a_file_stay_beside_their_own_and_no_tooltip_hides_them(sit):
    file = (man(name, (5, 3 + n), "S") for n, name in enumerate(("Ada", "Bo", "Cy")))
    at = sit(battle(*file, monster("Medusa", (5, 8), "N", powers=[GAZE]), rules="classic"), seed_rolling(*FOES_FIRST))
    at.press("Start the fight")
    for _ in range(3):
        at.press("Look away")
    at.point("Medusa")
    at.rest()
    at.board.repaint()
    rows = [at.board.camera.square(place.center())[1] for place in at.board.frame.callouts.places]
    assert rows == [2, 4, 5], "over Ada, who is first, and level with Bo and Cy"
    assert at.board.explanation(at.pixel("Medusa").toPointF()) == ""


def test_a_hell_hounds_card_says_how_often_it_breathes():
    hound = next(each.figure for each in classics() if each.name == "Hell hound")
    assert sentence(hound.powers[0]).endswith("It is used 2 rounds in 6.")
