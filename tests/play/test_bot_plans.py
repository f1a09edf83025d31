"""Bots as a side: their groups' plans, the options that call for patience, and faults that were seen in play."""

import re

import pytest
from msgspec.structs import replace

from helpers.bot_turns import Turned
from helpers.scripted import DATA, battle, man, monster
from outflank.core.board.squares import distance
from outflank.core.files.encounter import read_encounter
from outflank.core.files.opening import open_game
from outflank.core.model.battle import Turn
from outflank.core.play.game.bot_player import BotPlayer, suggestions
from outflank.core.play.game.game import Game

CLASSIC = {"rules": "classic", "add": []}
DOORWAY = {"walls": [[8, 0, 8, 5], [8, 6, 8, 20]]}
WIDE_DOOR = {"rock": [[8, 0, 1, 5], [8, 7, 1, 13]]}
KILL_THE_CHIEF = [{"side": "party", "kind": "kill", "figure": "Chief"}]
FAULTS = DATA / "bot-faults"


def plan_of(turn):
    return next(memory for memory in turn.game.battle.memories if memory.side == "party").plans[0].kind


def orcs(*squares, **keys):
    return [monster(f"Orc {n}", at, **({"move": 30} | keys)) for n, at in enumerate(squares)]


def played(start, rounds, plays=lambda _: True, seed=1):
    """A game after some rounds, in which those that the bots do not play stay put."""
    game = Game.of(start, seed)
    game.fight()
    player = BotPlayer(game)
    while game.battle.turn and game.battle.round <= rounds:
        if not player.step(plays if not game.request else lambda _: True):
            game.end_turn()
    return game


@pytest.mark.parametrize("keys", [{}, {"tactics": "guard", "guards": [6, 5]}])
def test_the_outnumbered_man_a_doorway_in_two_ranks(keys):
    turn = Turned(
        man("Ada", (4, 8), armor="plate", shield="large", move=30, **keys),
        man("Bo", (4, 3), armor="chain", move=30, **keys),
        man("Cy", (3, 5), weapon="halberd"),
        man("Di", (3, 6), weapon="halberd"),
        *orcs(*[(15 + n % 2, 4 + n // 2) for n in range(8)]),
        map=WIDE_DOOR,
    )
    front, second = ({turn[name].at for name in names} for names in (("Ada", "Bo"), ("Cy", "Di")))
    assert plan_of(turn) == "hold" and "to hold the gap" in turn.reasons[0]
    assert front in ({(7, 5), (7, 6)}, {(8, 5), (8, 6)}) and second == {(x - 1, y) for x, y in front}


def test_the_stronger_side_does_not_wait_in_a_doorway():
    turn = Turned(*[man(f"Man {n}", (6, 4 + n)) for n in range(4)], *orcs((15, 5)), map=DOORWAY)
    assert plan_of(turn) != "hold" and max(each.at[0] for each in turn.game.scene.figures[:4]) > 8


def test_the_quick_keep_in_line_with_the_slow():
    turn = Turned(man("Ada", (1, 5), move=60), man("Bo", (1, 6), move=20), *orcs((19, 5), (19, 6), move=5), **CLASSIC)
    assert turn["Ada"].at[0] == turn["Bo"].at[0] == 5 and "in line" in turn.reasons[0]


def test_one_does_not_go_in_alone_but_all_go_in_together():
    def strikers(others_at):
        men = [man("Ada", (5, 5), move=30), *[man(f"Man {n}", (others_at, 6 + n), move=30) for n in range(3)]]
        return sum(
            deed.endswith("Attack") for deed in Turned(*men, *orcs(*[(12, 5 + n) for n in range(4)]), **CLASSIC).deeds
        )

    assert strikers(0) == 0 and strikers(5) == 4


def test_a_side_gangs_up_on_one_enemy():
    turn = Turned(*[man(f"Man {n}", (5, 5 + n)) for n in range(3)], *orcs((9, 4), (9, 6), (9, 8), hp=40), **CLASSIC)
    assert len({turn[f"Man {n}"].last_foe for n in range(3)}) == 1 and "to follow" in turn.reasons[0]


def test_the_quick_leave_the_near_square_to_the_slow():
    # Only (7, 5) is both beside the orc and within Bo's one step.
    turn = Turned(man("Ada", (6, 6)), man("Bo", (6, 4), move=5), *orcs((8, 6), hp=40), **CLASSIC)
    assert turn["Bo"].at == (7, 5) and turn["Ada"].spent.attacks == turn["Bo"].spent.attacks == 1


def test_the_hardest_to_hurt_goes_in_first_and_the_other_takes_the_rear():
    turn = Turned(
        man("Ada", (6, 6), hp=4), man("Bo", (4, 5), armor="plate", move=30), *orcs((8, 5), hp=40), add=["tactics"]
    )
    assert turn.deeds[0] == "Bo: Move" and turn.game.scene.arc(turn["Orc 0"], turn["Ada"]) == "rear"


def test_the_badly_hurt_strikes_and_then_steps_back_behind_the_hale():
    turn = Turned(man("Ada", (5, 5), hp=2, max_hp=20), man("Bo", (5, 6), move=0), *orcs((6, 5), hp=40), **CLASSIC)
    assert [deed for deed in turn.deeds if "Ada" in deed] == ["Ada: Attack", "Ada: Move"]
    assert not turn.game.scene.engagers(turn["Ada"]) and "badly hurt" in turn.reasons[-1]


def test_an_escort_puts_itself_between_the_enemy_and_its_ward():
    goal = [{"side": "party", "kind": "protect", "figure": "Bo"}]
    turn = Turned(man("Ada", (2, 9), move=30), man("Bo", (5, 5), move=0), *orcs((12, 5)), goal=goal, **CLASSIC)
    assert plan_of(turn) == "screen" and turn["Ada"].at[0] > 5 and "screen Bo" in turn.reasons[0]


def test_swordsmen_let_their_archers_work():
    archers = [man(f"Archer {n}", (2, 5 + n), weapon="bow") for n in range(2)]
    turn = Turned(man("Ada", (3, 5)), *archers, *orcs((19, 5), (19, 6), move=20), **CLASSIC)
    assert plan_of(turn) == "skirmish" and turn["Ada"].at == (3, 5)


def test_an_outmatched_picket_falls_back_on_its_friends():
    rest = [man(f"Man {n}", (1, 4 + n), move=0) for n in range(4)]
    turn = Turned(man("Ada", (11, 5), group="picket"), *rest, *orcs(*[(19, 4 + n) for n in range(4)]), **CLASSIC)
    assert turn["Ada"].at[0] < 6 and "fall back on" in turn.reasons[0]


def test_an_ogre_that_cannot_get_at_an_archer_waits_out_of_its_sight():
    start = open_game(FAULTS / "bot-circles.toml").battle
    game = played(start, 12, lambda figure: figure.name == "Ogre")
    elf, ogre = game.scene.figures
    moves = [event for event in game.log if event.kind == "reason"]
    assert not game.scene.in_sight(elf, ogre) and game.scene.distance(elf, ogre) <= 6
    assert len(moves) <= 3 and all("lie in wait" in event.text for event in moves)


def test_nobody_stands_idle_beside_a_fight():
    start = open_game(FAULTS / "bot-stands-idle.outflank").battle
    figures = tuple(replace(each, last_foe=None) if each.last_foe == 5 else each for each in start.figures)
    game = Game.of(replace(start, figures=figures, turns=(Turn("raiders", only=(6,)), *start.turns)), 1)
    player = BotPlayer(game)
    while game.battle.turn.only == (6,):
        player.step(lambda _: True)
    assert game.scene[6].name == "Hobgoblin 1" and game.scene[6].spent.attacks


def test_a_side_that_must_kill_one_figure_goes_for_her():
    start = open_game(FAULTS / "bot-ignores-its-goal.outflank").moments[0].battle
    game = played(start, 6)
    madge = next(each for each in game.scene.figures if each.name == "Red Madge")
    assert madge.hp < madge.max_hp


def test_the_one_to_be_killed_comes_before_an_easier_mark():
    foes = monster("Chief", (6, 5), hp=12, ac=7), monster("Minion", (6, 6), hp=9)
    assert "Chief" in Turned(man("Ada", (5, 5)), *foes, goal=KILL_THE_CHIEF, allows=("melee",), **CLASSIC).reasons[0]


def test_one_who_cannot_get_at_the_nearest_enemy_goes_to_help_elsewhere():
    # Orc 0 is in a niche that Bo fills. Cy fights three, further off.
    niche = {"rock": [[6, 4, 2, 1], [6, 6, 2, 1], [8, 4, 1, 3]]}
    men = man("Ada", (4, 5), move=20), man("Bo", (6, 5), move=0), man("Cy", (4, 13), move=0)
    turn = Turned(*men, *orcs((7, 5), (5, 12), (5, 13), (5, 14), hp=40), map=niche, **CLASSIC)
    assert turn["Ada"].at[1] == 9


def test_a_slinger_does_not_walk_up_to_a_swordsman_for_a_better_shot():
    start = open_game(FAULTS / "bot-shoots-from-beside.outflank")
    before = next(each.battle for each in reversed(start.moments) if each.battle.figures[10].at != (5, 7))
    scene = Game.of(before, 1).scene
    swordsmen = [each for each in scene.figures if each.side == "escort" and each.able]
    plans = suggestions(scene, scene[10])
    places = [plan.action.at for plan in plans[:1] if plan.action.at]
    assert plans and not any(scene.adjacent(replace(scene[10], at=at), each) for at in places for each in swordsmen)


def test_it_does_not_turn_its_back_on_three_for_a_slightly_easier_mark():
    three = [man(f"Man {n}", (4, 4 + n), side="foes", hp=10) for n in range(3)]
    ogre = monster("Ogre", (5, 5), side="party", hp=6, max_hp=19, hd="4+1", ac=5, attacks=["1d10"])
    turn = Turned(ogre, *three, man("Lone", (6, 5), "W", "foes", hp=9), allows=("melee",), add=["tactics"])
    assert "Man" in turn.reasons[0]


def test_whoever_has_a_choice_of_targets_strikes_last():
    men = man("Ada", (5, 5)), man("Bo", (7, 3))
    turn = Turned(*men, *orcs((6, 4), (6, 6), hp=40), allows=("melee",), **CLASSIC)
    assert turn.deeds == ["Bo: Attack", "Ada: Attack"]


def test_a_slinger_keeps_its_distance_from_the_guards_of_a_figure_that_it_must_kill():
    guards = [man(f"Guard {n}", (9, 4 + n), "W", "foes", move=20) for n in range(4)]
    slinger = man("Ada", (1, 5), hp=3, weapon="sling", move=30)
    turn = Turned(slinger, *guards, man("Chief", (11, 5), "W", "foes"), goal=KILL_THE_CHIEF, **CLASSIC)
    assert turn["Ada"].at[0] < 4 and "Ada: Shoot" in turn.deeds


def test_it_keeps_its_oil_when_the_enemy_is_running():
    def throws(**keys):
        return Turned(
            man("Ada", (3, 5), oil=1, move=0), monster("Orc", (6, 5), hp=4, **keys), allows=("missile",)
        ).deeds

    assert throws() == ["Ada: Throw oil"] and throws(conditions=["broken"]) == []


@pytest.mark.parametrize("rules", ["classic", "ultrablue"])
def test_one_who_moves_up_to_an_enemy_strikes_the_enemy_that_it_named(rules):
    start = read_encounter((DATA / "mirror.toml").read_text(encoding="utf-8").replace('"glory"', f'"{rules}"'))
    games, named, checked = [played(start, 6, seed=seed) for seed in range(3)], {}, 0
    for event in (event for game in games for event in game.log):
        if event.initiative and event.round == 1:
            places = {each.id: each.at for each in start.figures}
        elif event.kind == "reason" and re.search("closes with|gangs up on|takes the|at reach of", event.text):
            named = {event.figure: event.text.partition(",")[0]}
        elif event.kind == "move" and event.at:
            places[event.figure] = event.at
        elif event.hits_in_20 and event.target is not None and event.figure in named:
            words = named.pop(event.figure).removeprefix(start.figures[event.figure].name)
            meant = next(each.id for each in start.figures if each.name in words)
            # An enemy may stop it on the way.
            assert event.target == meant or distance(places[event.figure], 1, places[meant], 1) > 1
            checked += event.target == meant
    assert checked > 8


def with_initiative(*figures, **keys):
    """A round under What Price Glory in which the party has won the initiative, with bots playing the party."""
    for seed in range(50):
        game = Game.of(battle(*figures, rules="glory", **keys), seed)
        game.fight()
        if game.log[0].initiative[0][0] == "party":
            player = BotPlayer(game)
            while game.battle.turn and game.battle.round == 1:
                player.step(lambda _: True)
            yield " ".join(event.text for event in game.log)


def test_it_holds_its_initiative_to_riposte_at_a_clumsy_enemy():
    logs = with_initiative(
        man("Ada", (5, 5), armor="plate"), monster("Orc", (6, 5), ac=3, tactics="plain", attacks=["1d12"])
    )
    log = next(each for each in logs if "Orc misses" in each)
    assert "Ada waits for Orc to miss" in log and "Ada ripostes" in log


@pytest.mark.parametrize(("keys", "deed"), [({}, "parry"), ({"shield": "small"}, "block")])
def test_it_holds_its_initiative_to_ward_off_a_deadly_blow(keys, deed):
    orc = monster("Orc", (6, 5), hp=60, hd="8", ac=2, tactics="plain")
    assert any(
        f"Ada tries to {deed}" in log
        for log in with_initiative(man("Ada", (5, 5), hp=2, move=0, **keys), orc, drop=["cloven-shield"])
    )


def test_it_strikes_first_when_one_blow_may_kill():
    assert "holds" not in next(with_initiative(man("Ada", (5, 5)), monster("Orc", (6, 5), hp=1)))


def test_an_escort_intercepts_an_enemy_that_runs_for_its_ward():
    goal = [{"side": "party", "kind": "protect", "figure": "Bo"}]
    figures = man("Ada", (4, 10)), man("Bo", (5, 5), hp=4, move=0), monster("Orc", (11, 5), tactics="plain")
    assert "Ada intercepts Orc" in next(with_initiative(*figures, goal=goal))


def test_nobody_leaves_a_doorway_to_intercept():
    goal = [{"side": "foes", "kind": "reach", "area": [0, 5, 1, 2]}]
    figures = man("Ada", (7, 5)), man("Bo", (7, 6)), *orcs((12, 5), (12, 6), (13, 5), (13, 6), tactics="plain")
    log = next(with_initiative(*figures, goal=goal, map=WIDE_DOOR))
    assert "intercepts" not in log and "getting past" not in log


def test_an_archer_with_no_shot_holds_it_and_shoots_later_in_the_round():
    figures = man("Ada", (5, 5), weapon="bow"), man("Bo", (2, 12), move=0), monster("Orc", (19, 12), tactics="plain")
    log = next(with_initiative(*figures, map={"walls": [[7, 0, 7, 8]]}))
    assert "Ada holds the shot" in log and "Ada shoots at Orc" in log


def test_it_guards_a_friend_who_has_no_shield():
    figures = man("Ada", (5, 5), shield="large", move=0), man("Bo", (6, 5), hp=5, move=0), monster("Orc", (7, 5))
    assert "Ada guards Bo" in next(with_initiative(*figures))


def test_it_does_not_disarm_the_figure_that_it_must_kill():
    goal = [{"side": "party", "kind": "kill", "figure": "Mage"}]
    mage = man("Mage", (6, 5), "W", "foes", cls="magic-user", weapon="staff", hp=17)
    assert Turned(man("Ada", (5, 5)), mage, goal=goal, rules="ultrablue", add=[], allows=("melee",)).deeds == [
        "Ada: Attack"
    ]


def test_it_does_not_throw_away_its_only_weapon():
    ghoul = {"name": "Ghoul", "creature": "ghoul", "side": "foes", "at": [9, 5], "hp": 9}
    assert Turned(man("Ada", (5, 5), weapon="axe", move=0), ghoul, allows=("missile",), **CLASSIC).deeds == []


@pytest.mark.parametrize("seed", range(3))
def test_two_equal_lines_soon_come_to_blows(seed):
    start = read_encounter((DATA / "mirror.toml").read_text(encoding="utf-8").replace('"glory"', '"classic"'))
    assert any(event.hits_in_20 for event in played(start, 5, seed=seed).log)


def test_it_chases_the_runner_and_leaves_an_easier_mark():
    goal = [{"side": "foes", "kind": "reach", "figure": "Courier", "area": [19, 5, 1, 1]}]
    foes = monster("Courier", (15, 5)), monster("Straggler", (2, 8), hp=6)
    turn = Turned(man("Ada", (5, 5)), *foes, goal=goal, **CLASSIC)
    assert turn["Ada"].at[0] == 13 and "run Courier down" in turn.reasons[0]


def test_the_front_rank_does_not_step_out_of_its_door_to_strike():
    men = man("Ada", (7, 5), hp=12), man("Bo", (7, 6), hp=12), man("Cy", (6, 5), hp=6, weapon="halberd")
    crowd = [*orcs(*[(10 + n % 2, 4 + n // 2) for n in range(8)]), monster("Runt", (9, 5), hp=1)]
    turn = Turned(*men, *crowd, map=WIDE_DOOR, allows=("move",))
    assert plan_of(turn) == "hold" and {turn["Ada"].at, turn["Bo"].at} == {(7, 5), (7, 6)}


@pytest.mark.parametrize(("guards", "kind"), [(0, "goal"), (3, "hold")])
def test_a_side_with_a_figure_to_kill_lets_a_crowd_of_guards_come(guards, kind):
    foes = monster("Chief", (17, 3)), *orcs(*[(17, 4 + n) for n in range(guards)])
    assert plan_of(Turned(man("Ada", (2, 5)), *foes, goal=KILL_THE_CHIEF, **CLASSIC)) == kind


def test_a_side_that_lets_a_crowd_come_does_not_run_out_at_the_first_of_it():
    foes = monster("Chief", (19, 3)), *orcs((8, 5), (14, 4), (14, 6), hp=12)
    turn = Turned(man("Ada", (2, 5)), man("Bo", (2, 6)), *foes, goal=KILL_THE_CHIEF, **CLASSIC)
    assert max(turn["Ada"].at[0], turn["Bo"].at[0]) <= 3


@pytest.mark.parametrize("chief_at", [(19, 5), (19, 15)], ids=["seen", "unseen"])
def test_it_keeps_its_last_flask_for_the_figure_that_it_must_kill(chief_at):
    def deeds(**keys):
        foes = monster("Chief", chief_at, hp=12, vulnerable=["fire"]), monster("Orc", (6, 5), hp=4)
        walls = {"walls": [[0, 10, 20, 10]]}
        return Turned(man("Ada", (3, 5), oil=1, move=0), *foes, allows=("missile",), map=walls, **keys).deeds

    assert deeds() == ["Ada: Throw oil"] and deeds(goal=KILL_THE_CHIEF) == []


def test_nobody_is_sent_out_of_the_ground_that_its_side_must_hold():
    goal = [{"side": "party", "kind": "hold", "rounds": 8, "area": [3, 3, 3, 6]}]
    pikes = [man(f"Pike {n}", (5, 4 + n), weapon="long-spear") for n in range(4)]
    turn = Turned(*pikes, *orcs((11, 5), (11, 6), move=60), goal=goal, allows=("stance", "move"))
    assert not turn.game.moments[1].battle.memories[0].assignments
    assert all("braced" in turn[each["name"]].conditions for each in pikes)


@pytest.mark.parametrize("retreat", [False, True])
def test_nobody_stays_behind_for_a_blow_when_its_side_must_get_away(retreat):
    goal = [{"side": "party", "kind": "reach", "area": [0, 4, 1, 3], "retreat": retreat}]
    foe = monster("Orc", (12, 5), hp=1, attacks=["2d10"])
    assert Turned(man("Ada", (10, 5), move=20), foe, goal=goal, **CLASSIC)["Ada"].at[0] == 6


def test_it_goes_round_a_marsh_that_is_slower_to_wade():
    # Straight on are 14 rough squares, which cost 28. By the causeway it is 6 steps down, 14 along and 6 back.
    ground = {"rough": [[2, 0, 14, 7], [2, 8, 14, 12]]}

    def row(tactics):
        ada = man("Ada", (0, 1), move=20, tactics=tactics)
        return Turned(ada, monster("Orc", (18, 1), move=0), map=ground, **CLASSIC)["Ada"].at[1]

    assert row("skilled") >= 4 and row("plain") == 1


def test_it_waits_for_the_enemy_at_the_top_of_a_slope_and_not_at_the_foot():
    ground = {"heights": [{"area": [0, 0, 6, 20], "level": 1}]}
    turn = Turned(man("Ada", (6, 5), hp=6, move=5), monster("Orc", (9, 5), move=30), map=ground, allows=("move",))
    assert turn["Ada"].at[0] == 5 and "higher ground" in turn.reasons[0]
