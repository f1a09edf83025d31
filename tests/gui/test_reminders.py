"""Reminders of the powers that the engine cannot run."""

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, click, retype
from outflank.gui.features.referee.feature import RefereeFeature
from outflank.gui.widgets.die_field import DieField

CURSE = {"name": "curse", "when": "hit", "does": "reminder", "save": "spells -2", "text": "The victim is cursed"}


def cursed(sit):
    at = sit(battle(monster("Hag", (6, 5), powers=[CURSE]), man("Ada", (5, 5)), rules="classic"))
    at.click("Hag")
    at.click("Ada")
    assert at.rows["Curse"] == "saves on 18+"
    at.type(19)
    at.type(1)
    return at, at.window.feature(RefereeFeature).reminders.bar


def test_a_reminder_comes_with_its_trigger_and_its_save_can_be_typed(sit):
    at, bar = cursed(sit)
    assert bar.isVisible() and bar.words.text() == "Hag’s curse, on Ada: The victim is cursed."
    assert bar.controls[0].text() == "Roll: saves on 18+"
    retype(bar.findChild(DieField), "17")
    at.key("Return")
    assert bar.words.text().endswith("Ada fails.") and at.log[-1].startswith("Ada saves against spells: 17, needed 18")
    at.press("Done")
    assert not bar.isVisible()


def test_undoing_the_hit_takes_its_reminder_away(sit):
    at, bar = cursed(sit)
    click(bar.controls[0])
    assert "Ada saves against spells" in at.log[-1]
    for _ in range(3):
        at.key("Z", CTRL)
    assert not bar.isVisible()
