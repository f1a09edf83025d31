"""A figure that has only a classic's name is offered its powers."""

from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from helpers.window_user import button, click
from outflank.core.files.classic_powers import with_classic_powers

ADA = man("Wight", (2, 2))


def crypt():
    ghouls = [monster(f"Ghoul {number}", (8, number), attacks=["1d3"] * 3, ac=2) for number in (1, 2)]
    return battle(ADA, *ghouls, monster("Orc", (8, 4)), monster("Rat-catcher", (8, 5)))


def offer_in(referee, qtbot):
    notice = next(each for each in referee.window.children() if hasattr(each, "powers_offer")).powers_offer.notice
    qtbot.waitUntil(notice.isVisible)
    return notice


def test_one_click_gives_the_powers_and_keeps_the_numbers_and_one_undo_takes_them_back(sit, qtbot):
    referee = sit(start := crypt())
    notice, controller = offer_in(referee, qtbot), referee.window.controller
    assert notice.words.text() == "The bestiary has powers for Ghoul ×2 (paralysis)."
    click(button(notice, "Give them these powers"))
    assert [len(each.powers) for each in controller.battle.figures] == [0, 1, 1, 0, 0]
    ghoul = controller.battle.figures[1]
    assert ghoul.kinds == ("undead",) and replace(ghoul, powers=(), kinds=()) == start.figures[1]
    qtbot.waitUntil(notice.isHidden)
    controller.attempt(controller.game.undo)
    assert controller.battle.figures == start.figures


def test_no_thanks_holds_for_that_battle(sit, qtbot):
    referee = sit(crypt())
    notice, controller = offer_in(referee, qtbot), referee.window.controller
    click(button(notice, "No thanks"))
    controller.put("Hurt", replace(controller.battle.figures[1], hp=3))
    qtbot.wait(20)
    assert notice.isHidden() and not any(each.powers for each in controller.battle.figures)


def test_a_power_that_goes_with_an_attack_that_the_figure_lacks_is_moved_or_dropped():
    _, wyvern, bear, meant = battle(
        ADA, monster("Wyvern", (8, 1)), monster("Black bear", (8, 3)), monster("Troll", (8, 5), xp=100)
    ).figures
    assert with_classic_powers(wyvern).powers[0].attacks == (0,)
    assert with_classic_powers(bear).powers == () and with_classic_powers(meant) is None
