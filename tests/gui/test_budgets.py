"""How many actions each common task takes, counted from the input events themselves."""

import random

import pytest

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, FOES_FIRST, PARTY_FIRST, SHIFT, seed_rolling
from outflank.core.engine.rounds import ready
from outflank.core.model.battle import Action
from outflank.core.model.requests import Roll
from outflank.core.play.game.idle_turns import turn_to_play
from outflank.gui.features.bots.feature import BotsFeature

EIGHT = ("Aldric", "Berta", "Corvin", "Della", "Edda", "Finn", "Gerd", "Hob")


def test_the_count_is_of_clicks_drags_keys_and_typed_numbers(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (6, 5))))
    deeds = [
        (1, lambda: at.click("Ada")),
        (1, lambda: at.drag("Ada", (5, 6))),
        (1, lambda: at.wheel("Ada", 1)),
        (1, lambda: at.key("Z", CTRL)),
        (2, lambda: [at.key("Tab"), at.key("Tab")]),
        (2, lambda: [at.type(18), at.type(3)]),
        (3, lambda: at.pick("Ada", "Face", "S")),
        (1, lambda: at.press("Fight")),
        (0, lambda: at.point("Orc")),
    ]
    for actions, deed in deeds:
        at.actions = 0
        deed()
        assert at.actions == actions


def goblins(number, column):
    keys = {"hp": 5, "ac": 6, "hd": "1-1", "tactics": "plain"}
    return [monster(f"Goblin {n + 1}", (column + n // 8, 3 + n % 8), **keys) for n in range(number)]


def blows(at, side):
    kinds = ("miss", "glance", "hit", "crit")
    scene = at.controller.game.scene
    return {
        event.figure for event in at.controller.game.log if event.kind in kinds and scene[event.figure].side == side
    }


def test_a_dozen_goblins_move_and_strike_in_three_actions_and_each_step_is_one_undo(sit):
    party = [man(f"Guard {n}", (6, 3 + n), hp=60, bot=True, move=0, tactics="mindless") for n in range(8)]
    at = sit(battle(*party, *goblins(12, 9)), seed_rolling(*FOES_FIRST))
    at.press("Fight")
    at.actions = 0
    at.key("G")
    at.key("Return")
    at.until(lambda: at.battle.turn.step == "Melee" and at.controller.ready)
    assert all(at[f"Goblin {n}"].at[0] < 9 for n in range(1, 13)) and not blows(at, "foes")
    before = at.controller.game.moment
    at.key("Return")
    assert len(blows(at, "foes")) >= 8 and at.actions == 3
    at.key("Z", CTRL)
    assert at.controller.game.moment is before


def eight_against_thirteen(sit, rules, seed, move=5):
    """Unless they are slow, goblins that go first leave the party no ground to cover."""
    party = [man(name, (5, 3 + n), armor="chain", real_dice=True) for n, name in enumerate(EIGHT)]
    foes = [each | {"move": move, "hp": 30} for each in goblins(13, 9)]
    drop = {"ultrablue": ["morale"], "evade": ["surprise"]}.get(rules, [])
    at = sit(battle(*party, *foes, rules=rules, drop=drop), seed)
    at.press("Fight")
    at.actions = 0
    return at


def play_a_round(at, chance):
    """Each of the eight moves and hits. The referee runs the goblins too, and no bot plays by itself."""
    game, moved = at.controller.game, set()
    while not (game.battle.round and game.request and game.request.why.startswith("Initiative")):
        figure, subject = at.controller.figure, at.controller.subject
        coming = turn_to_play(game.scene)  # a spent turn needs no Space, if someone else just goes
        movers = (each.name for each in ready(coming) if each.name in EIGHT and each.name not in moved)
        if isinstance(game.request, Roll):
            at.type(chance.randint(*game.request.span))
        elif game.request:
            at.key("N")
        elif coming.turn.side == "foes" and ready(coming):
            at.key("Return" if at.controller.intercept else "G")
        elif (name := next(movers, None)) and (square := beside(at, name)):
            at.drag(name, square)
            at.leave_the_board()
            moved.add(name)
        elif figure and subject and not at.controller.refusal(subject):
            at.type(19)  # a hit, and so a damage roll too
        else:
            at.key("Space")
        assert at.actions <= 60
    assert len(moved) == len(blows(at, "party")) == 8 and (blows(at, "foes") or at["Goblin 1"].at != (9, 3))
    assert all(event.typed for event in game.log if event.kind == "hit" and game.scene[event.figure].side == "party")
    print(f"{at.battle.rules.title}: {at.actions} actions")  # pytest -rP shows it


def beside(at, name):
    """A square that it can move to now and strike from, as near its own row as may be."""
    figure, foes = at[name], [each.at for each in at.battle.figures if each.side == "foes"]
    squares = sorted(
        {(x - 1, y + dy) for x, y in foes for dy in (-1, 0, 1)}, key=lambda to: (abs(to[1] - figure.at[1]), to)
    )
    return next((to for to in squares if not at.controller.refusal(Action("move", figure.id, at=to))), None)


@pytest.mark.parametrize(("rules", "first"), [("glory", 6), ("glory", 1), ("ultrablue", 6), ("ultrablue", 1)])
def test_a_round_of_eight_on_real_dice_against_thirteen_is_at_most_forty_actions(sit, rules, first):
    at = eight_against_thirteen(sit, rules, seed_rolling((6, 3)), 30 if first == 6 else 5)
    at.type(first)
    play_a_round(at, random.Random(1))
    assert at.actions <= 40


@pytest.mark.parametrize("seed", range(3))
def test_so_is_that_round_under_evade_where_each_of_the_eight_types_an_initiative(sit, seed):
    at = eight_against_thirteen(sit, "evade", seed)
    play_a_round(at, random.Random(seed))
    assert at.actions <= 40


@pytest.mark.parametrize("dice", [PARTY_FIRST, FOES_FIRST])
def test_a_round_of_melee_under_what_price_glory_needs_three_presses_of_end_turn(sit, dice):
    foe = monster("Orc", (6, 5), hp=60, bot=True, tactics="plain")
    at = sit(battle(man("Ada", (5, 5), hp=60), foe), seed_rolling(*dice))
    at.press("Fight")
    at.actions = 0
    while at.until(lambda: not at.window.feature(BotsFeature).runner.playing) or at.battle.round == 1:
        at.key("Return" if at.battle.turn.step == "Melee" and at.controller.ready else "Space")
    assert blows(at, "party") and at.actions == 3 + 1


def test_a_drag_needs_no_end_turn_before_it_unless_a_bot_takes_a_stance(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (9, 5), bot=True, tactics="plain")), seed_rolling(*PARTY_FIRST))
    at.press("Fight")
    assert at.battle.turn.step == "Missiles"
    at.actions = 0
    at.drag("Ada", (7, 5))
    assert (at["Ada"].at, at.battle.turn.step, at.actions) == ((7, 5), "Movement", 1)
    at.key("Z", CTRL)
    assert (at["Ada"].at, at.battle.turn.step) == ((5, 5), "Missiles")

    pike = man("Bo", (9, 5), "W", "foes", weapon="halberd", bot=True, tactics="guard")
    at = sit(battle(man("Ada", (5, 5)), pike), seed_rolling(*PARTY_FIRST))
    at.press("Fight")
    at.drag("Ada", (6, 5))
    assert at["Ada"].at == (5, 5) and "first" in at.refusal
    assert at["Bo"].conditions and at.battle.turn.side == "party"


def test_a_stance_can_be_taken_before_its_step_and_shift_space_stops_at_every_step(sit):
    figures = man("Ada", (5, 5), weapon="halberd"), monster("Orc", (10, 5))
    at = sit(battle(*figures), seed_rolling(*FOES_FIRST))
    at.press("Fight")
    at.key("Space", SHIFT)
    assert (at.battle.turn.side, at.battle.turn.allows) == ("party", ("stance",))
    at.key("Z", CTRL)
    at.key("Tab", CTRL)
    at.press("Brace")
    at.key("Space")
    assert "braced" in at["Ada"].conditions and at.battle.turn.side == "foes"
