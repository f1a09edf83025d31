"""Real dice, the referee's last word, idle turns and the ruler, with no window."""

import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from helpers.games import begun, melee, texts, typed
from helpers.scripted import battle, man, monster
from helpers.window_user import FOES_FIRST, PARTY_FIRST, seed_rolling
from outflank.core.engine.conditions import with_condition, without_condition
from outflank.core.engine.verbs import offers, refusal
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.battle import Action
from outflank.core.model.dice import D20, Dice
from outflank.core.model.figure import AppliedCondition
from outflank.core.model.requests import Roll
from outflank.core.play.game import group_turn, idle_turns
from outflank.core.play.game.bot_player import BotPlayer, play_out
from outflank.core.play.game.game import Game
from outflank.core.play.game.table_source import forced
from outflank.core.play.odds.ruler import measure
from outflank.core.play.setup import edits
from outflank.core.play.setup.rulings import with_hit_points
from outflank.core.rules.rulesets import scene_of, settable_conditions
from outflank.core.work import finish

ADA, ORC = man("Ada", (5, 5)), monster("Orc", (6, 5))

REAL = {"real_dice": True}


# Real dice


def test_a_side_on_real_dice_types_its_initiative_and_the_other_does_not():
    game = begun(ADA | REAL, ORC, dice=[(6, 3), (6, 2)])
    assert typed(game, 3, 6) == ["Initiative for Party", "Initiative for Party, again after a tie on 3"]
    assert texts(game) == ["Round 1. Initiative: Party 3 then 6, Foes 3 then 2. A tie was rolled again."]
    assert game.log[0].typed


def test_damage_and_morale_are_typed_by_whoever_rolls_them():
    orcs = [monster(f"Orc {n}", (6, 5 + n), hp=3, morale=7, **REAL) for n in range(3)]
    game = begun(ADA | REAL, *orcs, add=["morale"])
    typed(game, 6, 1)
    game.act(Action("attack", 0, 1))
    assert game.request.need == 10
    assert typed(game, 10, 3) == ["Ada attacks Orc 0", "Damage by Ada"]
    assert (game.request.why, game.request.dice, game.request.most) == ("Morale of Foes", Dice(2, 6), 7)
    with pytest.raises(BadInput, match="2 to 12"):
        game.answer(13)
    game.answer(8)
    assert "broken" in game.scene[2].conditions and game.moment.drawn == 0


def test_a_flask_its_scatter_and_its_damage_are_typed():
    game = Game.of(battle(man("Ada", (2, 5), oil=1, **REAL), monster("Orc", (5, 5))), 1)
    game.act(Action("oil", 0, at=(7, 5)))
    assert typed(game, 2, 1, 9) == ["Ada throws oil", "Scatter", "Oil damage"]
    assert game.scene[1].hp == 11


def test_a_reaction_and_a_save_are_typed_in_the_enemys_turn():
    game = Game.of(battle(man("Bo", (5, 5), shield="small", hp=9, **REAL), ORC), seed_rolling((20, 18), (6, 6)))
    game.act(Action("attack", 1, 0))
    game.answer(0)
    assert typed(game, 20) == ["Bo’s shield save"]
    assert game.scene[0].hp == 9 and game.scene[0].shield


@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue"])
def test_bots_roll_the_same_dice_for_figures_on_real_dice(rules):
    plain, real = Game.of(melee(rules), 5), Game.of(melee(rules, **REAL), 5)
    play_out(plain)
    play_out(real)
    assert texts(real) == texts(plain) and real.battle.over
    assert not any(event.typed for event in real.log)


@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue"])
def test_with_everyone_on_real_dice_the_program_rolls_nothing(rules):
    game, chance = Game.of(melee(rules, **REAL), 5), random.Random(rules)
    player = BotPlayer(game)
    game.fight()
    while not game.battle.over:
        if isinstance(roll := game.request, Roll):
            game.answer(
                sum(max(1, chance.randint(1, roll.dice.sides) - roll.soak) for _ in range(roll.dice.count))
                + roll.dice.plus
            )
        else:
            assert player.step(lambda _: True)
    assert game.moment.drawn == 0


# The last word


def test_a_miss_is_made_a_hit_and_undo_brings_the_miss_back():
    game = begun(ADA, ORC, man("Bo", (1, 1)), dice=(*PARTY_FIRST, (20, 3), (6, 4)))
    game.act(Action("attack", 0, 1))
    game.change_roll(0, forced(game.rolls[0][0], True))
    assert game.scene[1].hp == 16
    assert texts(game)[1:3] == [
        "Referee: “Ada attacks Orc” was 3 on 1d20, and is made 10.",
        "Ada hits Orc (sword): 10, needed 10.",
    ]
    game.undo()
    assert game.scene[1].hp == 20 and "misses" in texts(game)[-1]


def test_a_reroll_takes_the_next_die_and_leaves_the_other_rolls():
    game = begun(ADA, ORC, man("Bo", (1, 1)), dice=(*PARTY_FIRST, (20, 15), (6, 1), (6, 5)))
    game.act(Action("attack", 0, 1))
    game.change_roll(1)
    assert ([total for _, total in game.rolls], game.scene[1].hp) == ([15, 5], 15)
    assert sum(event.kind == "damage" for event in game.log) == 1
    game.change_roll(0, 2)
    assert [event.kind for event in game.log] == ["round", "edit", "edit", "miss"]
    assert game.scene[1].hp == 20


def test_a_reroll_of_a_real_die_asks_for_it_again_and_can_unwin_a_fight():
    game = begun(ADA, monster("Orc", (6, 5), hp=2))
    game.act(Action("attack", 0, 1), 15)
    game.note("It was cocked")
    game.answer(4)
    assert game.battle.over
    game.change_roll(0)
    assert typed(game, 12) == ["Ada attacks Orc"] and game.battle.over
    game.change_roll(1, 1)
    assert not game.battle.over and game.scene[1].hp == 1 and "It was cocked" in texts(game)


def test_only_a_roll_that_can_pass_or_fail_can_be_forced():
    assert [forced(Roll(D20, "", "", need=12), passes) for passes in (True, False)] == [12, 11]
    assert [forced(Roll(Dice(2, 6), "", "", most=7), passes) for passes in (True, False)] == [7, 8]
    assert [forced(Roll(D20, "", "", need=23), passes) for passes in (True, False)] == [None, 20]
    assert forced(Roll(Dice(1, 6), "", ""), True) is None


def test_leave_waives_the_turn_the_range_and_a_spent_attack_but_gives_no_flask():
    game = begun(ADA, monster("Orc", (9, 5)), dice=(*FOES_FIRST, (20, 15), (6, 2), (20, 15)))
    game.allow(Action("attack", 0, 1))
    assert game.scene[1].hp == 18 and "allows Ada “Attack” (It is not Ada’s turn)" in texts(game)[1]
    game.allow(Action("attack", 0, 1))
    assert game.scene[1].hp < 18
    game.allow(Action("move", 1, at=(19, 19)))
    assert game.scene[1].at == (19, 19)
    game = begun(ADA, ORC, rules="glory")
    with pytest.raises(Illegal, match="no oil"):
        game.allow(Action("oil", 0, at=(9, 9)))


def test_leave_lets_a_flask_be_thrown_too_far_and_from_a_melee():
    game = begun(ADA | {"oil": 1}, ORC, rules="glory", dice=(*PARTY_FIRST, (20, 20)))
    game.allow(Action("oil", 0, at=(18, 18)))
    assert game.battle.fires[0].at == (18, 18)


@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue"])
def test_any_refused_action_is_allowed_or_refused_plainly_and_the_game_can_be_saved(rules):
    game, chance, allowed = Game.of(melee(rules), 3), random.Random(rules), set()
    player = BotPlayer(game)
    game.fight()
    for _ in range(400):
        if game.battle.over:
            game.go_to(1)
        scene = game.scene
        figure, target = chance.sample(scene.battle.figures, 2)
        offer = chance.choice([*offers(scene, figure), *offers(scene, figure, target)])
        at = (chance.randrange(-1, 21), chance.randrange(12)) if offer.verb.aim in ("square", "block") else None
        action = replace(offer.action, at=at or offer.action.at)
        if game.request or not refusal(scene, action) or chance.random() < 0.1:
            player.step(lambda _: True)
            continue
        try:
            game.allow(action)
            allowed.add(action.name)
        except Illegal:
            assert game.scene is scene
    assert {"attack", "move", "cast"} <= allowed and len(allowed) > 8
    assert read_saved(saved_bytes(game)).battle == game.battle


@pytest.mark.parametrize(("text", "hp", "most"), [("-3", 7, 20), ("−30", 0, 20), ("+15", 20, 20), (" 25 ", 25, 25)])
def test_hit_points_are_hurt_healed_or_set(text, hp, most):
    scene = scene_of(battle(ADA))
    _, changed = with_hit_points(scene.with_figure(replace(scene[0], hp=10)), 0, text)
    assert (changed.figures[0].hp, changed.figures[0].max_hp) == (hp, most)


@pytest.mark.parametrize("text", ["", "lots", "1d6", "1000", "--2"])
def test_what_is_not_hit_points_is_refused(text):
    with pytest.raises(BadInput, match="not hit points"):
        with_hit_points(scene_of(battle(ADA)), 0, text)


def ruled(game, id, **fields):
    game.edit("A ruling", edits.put(game.scene, replace(game.scene[id], **fields)))


def at_the_damage_roll():
    """Ada needs 10 against AC 9, and has rolled 15."""
    game = begun(ADA, ORC | {"ac": 9}, monster("Rat", (9, 9)), add=["tactics"])
    game.act(Action("attack", 0, 1), d20=15)
    assert game.request.why == "Damage by Ada"
    return game


def test_hit_points_are_set_while_a_question_waits_and_the_dice_so_far_stand():
    game = at_the_damage_roll()
    game.edit(*with_hit_points(game.scene, 1, "-3"))
    game = read_saved(saved_bytes(game))
    ruled(game, 2, at=(8, 8))
    assert typed(game, 4) == ["Damage by Ada"]
    assert (game.scene[1].hp, game.scene[2].at) == (20 - 3 - 4, (8, 8))
    assert [event.kind for event in game.log] == ["round", "hit", "edit", "edit", "damage"]


def test_a_ruling_that_changes_the_waiting_blow_voids_its_line():
    game = at_the_damage_roll()
    game.note("Wait, it had slipped.")
    ruled(game, 1, conditions=frozenset({"prone"}))
    assert [event.kind for event in game.log] == ["round", "note", "edit", "hit"]
    assert "15 + 3" in texts(game)[-1] and game.request.why == "Damage by Ada"
    game.undo()
    assert [event.kind for event in game.log] == ["round", "hit", "note"]


def test_reinforcements_can_come_while_a_question_waits_but_nobody_can_be_removed():
    game = at_the_damage_roll()
    game.edit("Another", edits.put(game.scene, edits.copy_of(game.scene, game.scene[2])))
    assert len(game.battle.figures) == 4 and game.request.why == "Damage by Ada"
    for id in (1, 3):
        with pytest.raises(Illegal, match="Answer the question first"):
            game.edit("Gone", edits.without(game.battle, id))


def test_a_question_lapses_when_the_referee_fells_its_target():
    game = at_the_damage_roll()
    ruled(game, 1, hp=0)
    assert game.request is None and [event.kind for event in game.log] == ["round", "edit"]


def test_a_changed_roll_keeps_a_ruling_made_in_the_middle_of_it():
    game = at_the_damage_roll()
    ruled(game, 1, hp=10)
    game.answer(4)
    game.change_roll(0, 2)
    assert game.scene[1].hp == 10 and [event.kind for event in game.log] == ["round", "edit", "edit", "miss"]


@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue"])
def test_any_ruling_at_any_question_leaves_a_sound_game(rules):
    for seed in range(3):
        game, chance = Game.of(melee(rules, **REAL), seed), random.Random(seed)
        game.fight()
        for _ in range(120):
            figure, request = chance.choice(game.battle.figures), game.request
            if game.battle.over:
                break
            if request is None:
                proposal = finish(group_turn.proposing(game.scene, seed))
                game.carry_out("Go", proposal.pending, proposal.memories)
                assert not any(edits.misplaced(game.scene, each) for each in game.battle.figures if not game.request)
            elif chance.random() < 0.6:
                game.answer(chance.randint(*request.span) if isinstance(request, Roll) else 0)
            else:
                condition = chance.choice(settable_conditions(game.battle.rules))
                changes = {"hp": chance.choice([0, 3, 6]), "at": (chance.randint(3, 8), chance.randint(3, 7))}
                declared, timed = game.scene.rules.conditions, AppliedCondition(condition, rounds=2)
                has_it = condition in figure.conditions
                after = (
                    without_condition(declared, figure, condition)
                    if has_it
                    else with_condition(declared, figure, timed)
                )
                edit = chance.choice(
                    [
                        *({key: value} for key, value in changes.items()),
                        {"conditions": after.conditions, "applied": after.applied},
                    ]
                )
                with suppress(BadInput):  # no room
                    ruled(game, figure.id, **edit)
        assert read_saved(saved_bytes(game)).log == game.log


def test_the_referee_can_call_the_fight():
    game = begun(ADA, ORC)
    game.declare("foes")
    assert (game.battle.over, game.battle.winner, game.log[-1].kind) == (True, "foes", "result")


@pytest.mark.parametrize(
    ("action", "shown"),
    [
        (Action("attack", 0, 1), True),
        (Action("cast", 0, at=(9, 9), style="River Mist"), True),
        (Action("oil", 0, at=(8, 5)), True),
        (Action("move", 0, at=(4, 5)), False),
    ],
)
def test_a_hidden_figure_is_shown_when_it_attacks_shoots_or_casts(action, shown):
    lurker = man("Ada", (5, 5), cls="elf", weapon="bow", oil=1, hidden=True)
    game = Game.of(battle(lurker, monster("Orc", (9, 5)), add=["magic"]), 1)
    game.act(action)
    assert (game.scene[0].hidden, texts(game).count("Ada is revealed.")) == (not shown, shown)


# Idle turns


def test_ending_a_turn_passes_over_stances_but_not_a_shot():
    game = begun(ADA, monster("Orc", (9, 5)), rules="glory")
    game.end_turn(and_idle=True)
    assert (game.battle.turn.side, game.battle.turn.allows, game.cursor) == ("party", ("stance", "move"), 2)
    game = begun(ADA, monster("Orc", (9, 5), weapon="bow"), rules="glory")
    assert idle_turns.turn_for(game.scene, Action("move", 0, at=(6, 5))) is None
    game.end_turn(and_idle=True)
    assert (game.battle.turn.side, game.battle.turn.allows) == ("foes", ("missile",))


# The ruler


def test_the_ruler_gives_range_sight_and_the_way_round():
    scene = scene_of(
        battle(man("Ada", (2, 2), weapon="bow"), monster("Ogre", (14, 2), size=2), map={"walls": [[4, 5, 4, 20]]})
    )
    shot = measure(scene, (2, 2), (15, 3))
    assert (shot.feet, shot.on_foot, shot.in_sight, shot.band) == (60, 60, True, "medium range for the bow")
    behind = measure(scene, (3, 8), (4, 8))
    assert (behind.feet, behind.in_sight, behind.on_foot) == (5, False, 45)  # four up, one across, four down
