"""Animation. A test that looks at one stops its clock, and sets it by hand."""

import pytest

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, PARTY_FIRST, click, seed_rolling
from outflank.core.model.battle import Action, Event
from outflank.core.play.game.game import Game
from outflank.gui.board.script import AnimationScript


def watching(sit, orc=(6, 5), seed=1, **keys):
    at = sit(battle(man("Ann", (5, 5), **keys), monster("Orc", orc, hp=20)), seed)
    at.pick("Off", "Slow")
    clock = at.board.animation.clock
    clock.stateChanged.connect(lambda state, _: state == clock.State.Running and clock.pause())
    at.click("Ann")
    return at, at.board.animation


def walking(sit):
    at, animation = watching(sit, orc=(15, 5), seed=seed_rolling(*PARTY_FIRST))
    at.key("F6")
    at.skip_to("party", "move")
    return at, animation


def shown(animation):
    return [effect.text or effect.kind for effect in animation.script.effects]


def test_the_speed_is_set_on_the_timeline_and_remembered(sit):
    sit().pick("Off", "Fast")
    assert sit().window.timeline.speed.text() == "Fast"


def test_nothing_is_animated_when_it_is_off(sit):
    at = sit(battle(man("Ann", (5, 5)), monster("Orc", (6, 5))))
    at.click("Ann")
    at.type(2)
    assert at.log and not at.board.animation.busy


def test_a_miss_and_a_hit_and_its_damage_look_different(sit):
    at, animation = watching(sit)
    for number, effects in ((2, ["miss"]), (19, ["spark"]), (3, ["−3"])):
        at.type(number)
        assert shown(animation) == effects


def test_a_shot_flies(sit):
    at, animation = watching(sit, orc=(12, 5), weapon="bow")
    at.click("Orc")
    at.type(2)
    assert shown(animation) == ["arrow", "miss"]


def test_a_flask_flies_and_bursts_before_it_hurts(sit):
    at, animation = watching(sit, orc=(9, 5), seed=seed_rolling((20, 19)), oil=1)
    at.controller.act(Action("oil", 0, at=(9, 5)))
    assert shown(animation) == ["lob", "burst", f"−{20 - at['Orc'].hp}"]
    frames = set()
    for step in range(8):
        animation.clock.setCurrentTime(animation.clock.duration() * step // 8)
        frames.add(bytes(at.board.grab().toImage().constBits()))
    assert len(frames) == 8


def test_a_dragged_figure_is_not_walked_again_until_it_is_redone(sit):
    at, animation = walking(sit)
    at.drag("Ann", (9, 5))
    assert (at["Ann"].at, animation.busy) == ((9, 5), False)
    at.key("Z", CTRL)
    at.key("Y", CTRL)
    assert (at["Ann"].at, animation.busy) == ((9, 5), True)
    blue = [at.colour_at((x + 0.24, 5.5)).red() < 99 for x in (5, 7, 9)]
    animation.clock.setCurrentTime(animation.clock.duration() // 2)
    blue += [at.colour_at((x + 0.24, 5.5)).red() < 99 for x in (5, 7, 9)]
    assert blue == [True, False, False, False, True, False]


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda at: at.click((1, 1)),
        lambda at: at.key("Z", CTRL),
        lambda at: at.key("Escape"),
        lambda at: at.key("Space"),
        lambda at: at.board.animation.clock.resume() or at.board.animation.clock.setCurrentTime(10**6),
    ],
    ids=["a click", "an undo", "escape", "a change", "its end"],
)
def test_it_is_ended_at_once_and_says_so_afterwards_by(sit, qtbot, interrupt):
    at, animation = walking(sit)
    at.key("Right")
    assert animation.busy
    with qtbot.waitSignal(animation.finished, timeout=60000):
        interrupt(at)
        assert not animation.busy


def test_one_that_gives_way_to_another_does_not_report_that_all_is_still(sit, qtbot):
    at, animation = walking(sit)
    with qtbot.assertNotEmitted(animation.finished):
        at.key("Right")
        at.key("Right")
        at.rest()
    assert (at["Ann"].at, animation.busy) == ((7, 5), True)


def test_a_jump_on_the_timeline_is_not_animated_but_a_replay_is(sit, qtbot):
    at, animation = watching(sit)
    at.type(2)
    at.key("Z", CTRL)
    assert not at.log
    click(at.window.timeline.latest)
    assert at.log and not animation.busy
    click(at.window.timeline.play)
    qtbot.waitUntil(lambda: animation.busy, timeout=60000)
    assert shown(animation) == ["miss"]


def test_figures_that_change_places_slide_though_no_path_is_told():
    before, after = (
        Game.of(battle(man("Ann", a), monster("Orc", b)), 1) for a, b in (((1, 1), (5, 1)), ((5, 1), (1, 1)))
    )
    script = AnimationScript(before.scene, after.scene, [Event("move", "", figure=0, target=1)])
    places = [[script.pose(id, script.length * share)[0] for id in (0, 1)] for share in (0, 0.5, 1)]
    assert places == [[(1, 1), (5, 1)], [(3, 1), (3, 1)], [(5, 1), (1, 1)]]


def animated(game, action):
    before = game.scene
    game.act(action)
    return AnimationScript(before, game.scene, game.moment.events)


def test_a_breath_sweeps_its_area_before_the_saves_and_the_wounds(sit):
    breath = {"when": "action", "area": "line 20", "damage": "6", "save": "breath half"}
    at, animation = watching(sit, orc=(8, 5), seed=seed_rolling((20, 20)), powers=[breath])
    at.press("Breath")
    at.click("Orc")
    assert shown(animation) == ["wave", "saves", "−3"]
    assert animation.script.effects[0].squares == ((6, 5), (7, 5), (8, 5), (9, 5))
    animation.clock.setCurrentTime(0)
    bare = at.colour_at((6.1, 5.1))
    animation.clock.setCurrentTime(animation.clock.duration() // 5)
    assert at.colour_at((6.1, 5.1)) != bare


def test_a_sleep_is_thrown_and_names_what_it_does():
    mage = man("Mage", (2, 5), cls="magic-user", memorised=["sleep"])
    game = Game.of(battle(mage, monster("Orc", (15, 5)), rules="classic"), 1)
    script = animated(game, Action("cast-spell-area", 0, at=(15, 5)))
    assert [effect.text or effect.kind for effect in script.effects] == ["lob", "wave", "asleep"]
