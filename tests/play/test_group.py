"""A group's turn, with no window."""

import pytest

from helpers.games import begun, melee, texts
from helpers.scripted import man, monster
from helpers.window_user import FOES_FIRST
from outflank.core.errors import Illegal
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.battle import Action
from outflank.core.play.game import group_turn
from outflank.core.play.game.game import Game
from outflank.core.work import finish


def goblins(rules="classic", dice=FOES_FIRST, **ada):
    band = [monster(f"Goblin {n}", (9, 4 + n), tactics="plain") for n in range(3)]
    return begun(man("Ada", (5, 5), **ada), man("Bo", (5, 9)), *band, rules=rules, dice=dice)


def carried_out(game, proposal):
    game.carry_out("Group turn", proposal.pending, proposal.memories)


def deeds(proposal, id):
    return [(order.action.name, order.action.target) for order in proposal.of(id)]


def test_a_proposal_rolls_nothing_and_is_resolved_as_one_moment():
    game = goblins()
    before, proposal = game.moment, finish(group_turn.proposing(game.scene, game.seed))
    assert game.moment is before and all(each.hp == 20 for each in proposal.after.battle.figures)
    carried_out(game, proposal)
    assert [each.at for each in game.battle.figures] == [each.at for each in proposal.after.battle.figures]
    assert sum(event.kind in ("hit", "miss") for event in game.log) == 3
    assert (game.cursor, game.battle.turn.side) == (2, "party")


def test_a_changed_target_brings_its_move_and_the_rest_stand():
    game = goblins()
    first = finish(group_turn.proposing(game.scene, game.seed))
    second = finish(group_turn.amending(first, Action("attack", 2, 1), game.seed))
    assert deeds(first, 2)[-1] == ("attack", 0) and deeds(second, 2) == [("move", 1), ("attack", 1)]
    assert second.of(3) == first.of(3)
    assert finish(group_turn.amending(second, Action(group_turn.STAY, 2), game.seed)).of(2) == []
    with pytest.raises(Illegal, match="Too far"):
        finish(group_turn.amending(first, Action("move", 2, at=(19, 19)), game.seed))


def test_one_sent_to_anothers_square_has_it_and_the_other_is_planned_again():
    game = goblins()
    first = finish(group_turn.proposing(game.scene, game.seed))
    second = finish(group_turn.amending(first, Action("move", 2, at=first.after[3].at), game.seed))
    assert second.after[2].at == first.after[3].at != second.after[3].at and second.of(3)


def test_one_whose_target_falls_first_turns_on_another_or_stands_down():
    band = monster("Elk", (6, 4)), monster("Orc", (6, 5)), monster("Yak", (4, 4), "E")
    game = begun(man("Ada", (5, 5), hp=1), man("Bo", (7, 6)), *band, dice=(*FOES_FIRST, (20, 18)))
    proposal = finish(group_turn.proposing(game.scene, game.seed))
    for id in (2, 3, 4):
        proposal = finish(group_turn.amending(proposal, Action(group_turn.STAY, id), game.seed))
        proposal = finish(group_turn.amending(proposal, Action("attack", id, 0), game.seed))
    carried_out(game, proposal)
    assert [(event.figure, event.target) for event in game.log if event.kind in ("hit", "miss")] == [(2, 0), (3, 1)]
    assert "Yak cannot do as planned. Ada is out of the fight." in texts(game)


def test_a_groups_turn_goes_on_after_a_question_and_a_save():
    game = begun(
        man("Ada", (5, 5), weapon="halberd"),
        *(monster(f"Goblin {n}", (9, 4 + n), tactics="plain") for n in range(3)),
        dice=FOES_FIRST,
        add=["reach"],
    )
    carried_out(game, finish(group_turn.proposing(game.scene, game.seed)))
    assert "Fend" in game.request.options
    game = read_saved(saved_bytes(game))
    while game.request:
        game.answer(None)
    assert game.battle.turn.side == "party" and all(each.at[0] < 9 for each in game.battle.figures)


def test_under_personal_initiative_those_who_come_together_go_together():
    game = goblins("evade", dice=[(6, 6), (6, 6), (6, 1), (6, 1)], dex=3)  # no surprise
    proposal = finish(group_turn.proposing(game.scene, game.seed))
    assert proposal.figures == {2, 3, 4}
    carried_out(game, proposal)
    assert game.battle.turn.side == "party" and all(game.scene[id].at[0] < 9 for id in (2, 3, 4))


@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue"])
def test_a_whole_fight_can_be_fought_by_group_turns(rules):
    game = Game.of(melee(rules), 2)
    game.fight()
    while not game.battle.over:
        turn = game.battle.round, game.battle.turns  # a hold adds turns, so their number may not fall
        carried_out(game, finish(group_turn.proposing(game.scene, game.seed)))
        while game.request:
            game.answer(None)
        assert game.battle.over or (game.battle.round, game.battle.turns) != turn
    assert game.battle.winner
