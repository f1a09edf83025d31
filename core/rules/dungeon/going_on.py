"""Clearing a finished fight away, so that the next begins afresh (`dungeon.fight`)."""

from typing import Final

from msgspec.structs import replace

from outflank.core.engine import goals
from outflank.core.engine.positions import LOST_EARLIER
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Battle, Goal
from outflank.core.model.level import Room
from outflank.core.model.power import ROUNDS_A_TURN
from outflank.core.rules.base.countdown import run_out
from outflank.core.rules.dungeon.clock import pass_turn
from outflank.core.rules.dungeon.leaving import leave_fight
from outflank.core.rules.dungeon.packet import FIGHT
from outflank.core.rules.dungeon.waking import set_to_wait

GO_ON: Final = "go-on"  # `style` is the party's side


def rooms_won(battle: Battle, side: str) -> list[Room]:
    """The rooms with treasure whose groups a side has just beaten, with nobody left to guard them."""
    won = battle.over and battle.winner == side
    enemies = [each for each in battle.figures if won and each.own_side != side]
    beaten = {each.group.casefold() for each in enemies if not each.waiting}
    beaten -= {each.group.casefold() for each in enemies if each.side != side and each.fit and not each.on_the_run}
    return [room for room in battle.rooms if room.name.casefold() in beaten and (room.gold or room.treasure)]


def _still_open(battle: Battle, goal: Goal) -> bool:
    """Whether a goal means anything in the next fight."""
    if goal.kind == "reach":
        return sum([each.escaped for each in goals.runners(battle, goal)]) < goal.count
    return not goal.rounds and not any(each.down and each.name == goal.figure for each in battle.figures)


def _end_what_lasts_for_rounds(step: Step) -> None:
    for figure in step.scene.battle.figures:
        for applied in figure.applied:
            if applied.rounds and step[figure.id].down:
                step.end(figure.id, applied.name)  # with nothing to follow, so a troll stays down
            elif applied.rounds and not applied.in_turns and applied in step[figure.id].applied:
                run_out(step, figure.id, applied)


@FIGHT.task(GO_ON)
def go_on(step: Step, action: Action) -> None:
    battle, party = step.scene.battle, action.style
    won, fighters = rooms_won(battle, party), [each.id for each in step.scene.figures]
    step.set(
        fighting=False,
        round=0,
        turns=(),
        over=False,
        winner=None,
        under_way=False,
        exploring=True,
        fires=(),
        memories=(),
        noted=tuple([note for note in battle.noted if note.partition(" ")[0] not in step.scene.rules.in_force]),
        goals=tuple([goal for goal in battle.goals if _still_open(battle, goal)]),
        rooms=tuple([replace(room, taken=True) if room in won else room for room in battle.rooms]),
        clock=replace(battle.clock, fights=battle.clock.fights + 1),
    )
    for id in fighters:
        if step[id].on_the_run and step[id].able and step[id].side != party:
            step.condition(id, "fled")
    _end_what_lasts_for_rounds(step)
    for id in fighters:
        leave_fight(step, id)
    counted = max(0, battle.round - 1)  # each round that ended has been counted down already
    for _ in range(counted // ROUNDS_A_TURN + 1):
        pass_turn(step, fighters, min(counted, ROUNDS_A_TURN))
        counted -= ROUNDS_A_TURN
    for id in fighters:
        if not step[id].able:
            step.mark(id, LOST_EARLIER, rounds=None)
    set_to_wait(step, [each.id for each in step.scene.figures if each.side != party])
    step.log(
        "explore", f"The party goes on, in turn {step.scene.battle.clock.turns + 1}.", FIGHT.id, public="", side=party
    )
