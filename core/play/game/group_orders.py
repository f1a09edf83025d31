"""What the referee can have a whole group do. Each of these makes one moment."""

from msgspec.structs import replace

from outflank.core.engine import conditions, rounds
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action, titled
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Game
from outflank.core.play.setup.edits import without
from outflank.core.play.setup.groups import FigureGroup, group_named, new_group_name
from outflank.core.play.setup.references import mended
from outflank.core.rules.dungeon import waking
from outflank.core.rules.dungeon.leaving import lasting_marks
from outflank.core.rules.ultrablue import morale

_SETTLE = Action(rounds.SETTLE)


def _still_standing(game: Game, name: str) -> FigureGroup:
    group = group_named(game.battle, name)
    if not any(each.standing for each in group.figures):
        raise Illegal(f"Nobody is left of {titled(group.name)}")
    return group


def wake(game: Game, name: str) -> None:
    """Wakes a group. It joins a fight that is on from the next round, and is otherwise in the next fight."""
    group = _still_standing(game, name)
    if not any(each.waiting for each in group.figures):
        raise Illegal(f"{titled(group.name)} is not waiting")
    if game.battle.over:
        game.explore()
    game.resolve(f"Wake {titled(group.name)}", Action(waking.WAKE, style=group.name), _SETTLE)


def send_back(game: Game, name: str) -> None:
    """Has a group go back to waiting, where it stands."""
    group = _still_standing(game, name)
    game.resolve(f"{titled(group.name)} waits", Action(waking.SEND_BACK, style=group.name), _SETTLE)


def parley(game: Game, name: str) -> None:
    """Has a group stop to talk. It waits, and only a blow or the referee wakes it."""
    group = _still_standing(game, name)
    game.resolve(f"{titled(group.name)} parleys", Action(waking.PARLEY, style=group.name), _SETTLE)


def check_morale(game: Game, name: str) -> None:
    """Rolls a group's morale now, whatever its triggers say."""
    group = _still_standing(game, name)
    if morale.CHECK.id not in game.scene.rules.in_force:
        raise Illegal("These rules have no morale")
    if not game.battle.turn or not any(each.able for each in group.figures):
        raise Illegal(f"{titled(group.name)} is not fighting")
    if all(score >= morale.NEVER_CHECKS for score in morale.scores_of(list(group.figures)).values()):
        raise Illegal(f"{titled(group.name)} has nobody whose morale can break")
    game.resolve(f"Morale of {titled(group.name)}", Action(morale.CALLED, style=group.name), _SETTLE)


def change_sides(game: Game, name: str, side: str) -> None:
    """Puts those of a group who are still standing on another side. They act with it from the next round."""
    group, battle = _still_standing(game, name), game.battle
    side = next((each for each in battle.sides if each.casefold() == side.casefold()), side)
    if side == group.side:
        raise Illegal(f"{titled(group.name)} is on that side already")
    ids = tuple(each.id for each in group.figures if each.standing)
    # The fallen stay in the old group, and a room's name stays with its treasure.
    new_name = new_group_name(without(battle, *ids), [game.scene[id] for id in ids], by_room=False)

    def turned(figure: Figure) -> Figure:
        for condition in ("broken", "surrendered", waking.PARLEYING):
            figure = conditions.without_condition(game.scene.rules.conditions, figure, condition)
        return replace(figure, side=side, group=new_name, waiting=False, marks=lasting_marks(figure), last_foe=None)

    figures = tuple(turned(each) if each.id in ids else each for each in battle.figures)
    turns = tuple(replace(turn, skips=(*turn.skips, *ids)) for turn in battle.turns)
    game.edit(
        f"{titled(group.name)} goes over to {titled(side)}", mended(replace(battle, figures=figures, turns=turns))
    )
