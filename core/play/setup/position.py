"""A moment of a fight as a set-up, whose first round is the one that was under way."""

from msgspec.structs import replace

from outflank.core.board.squares import Square
from outflank.core.engine.rounds import NEW_ROUND
from outflank.core.model.battle import Battle
from outflank.core.model.figure import FRESH, Figure, Mark
from outflank.core.play.setup.edits import misplaced
from outflank.core.play.setup.references import mended
from outflank.core.rules.rulesets import all_rules, scene_of


def position_of(battle: Battle) -> Battle:
    """The battle before a new round 1, with every length counted from there.

    Everyone has a whole round again, so what was spent or marked for this round alone is gone, as is a half-done step.
    """
    between_rounds = any(step.name == NEW_ROUND for step in battle.pending[:1])
    past = battle.round if between_rounds else max(0, battle.round - 1)
    rules, ids = all_rules(), {figure.id for figure in battle.figures}
    pictures, scene = {picture.name for picture in battle.pictures}, scene_of(battle)

    def lasts(mark: Mark) -> bool:
        return (mark.until is None or mark.until > battle.round) and (mark.who is None or mark.who in ids)

    def afresh(figure: Figure) -> Figure:
        return replace(
            figure,
            marks=tuple(replace(mark, until=mark.until and mark.until - past) for mark in figure.marks if lasts(mark)),
            last_foe=figure.last_foe if figure.last_foe in ids else None,
            spent=FRESH,
            portrait=figure.portrait if figure.portrait in pictures else "",
        )

    def present(figures: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(id for id in figures if id in ids)

    def on_map(squares: tuple[Square, ...]) -> tuple[Square, ...]:
        return tuple(at for at in squares if battle.map.holds(at))

    position = replace(
        battle,
        figures=tuple(map(afresh, battle.figures)),
        goals=tuple(replace(goal, rounds=goal.rounds and max(1, goal.rounds - past)) for goal in battle.goals),
        fires=tuple(
            replace(fire, squares=squares, splashed=present(fire.splashed), scorched=present(fire.scorched))
            for fire in battle.fires
            if (squares := on_map(fire.squares))
        ),
        zones=tuple(
            replace(zone, squares=squares, touched=present(zone.touched))
            for zone in battle.zones
            if (squares := on_map(zone.squares))
        ),
        dropped=tuple(each for each in battle.dropped if battle.map.holds(each.at)),
        # Notes that are not a rule's belong to this game's history, which stays behind.
        noted=tuple(note for note in battle.noted if note.partition(" ")[0] in rules),
        under_way=battle.under_way or battle.round > 0 or any(misplaced(scene, each) for each in battle.figures),
        fighting=False,
        round=0,
        turns=(),
        pending=(),
        memories=(),
        over=False,
        winner=None,
    )
    return mended(position)
