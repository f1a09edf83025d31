"""The log, shortened: what the enemy did in its last turn, and a bot's reason put with its deed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import get_args

from outflank.core.engine.hostility import opposed
from outflank.core.engine.scene import Scene
from outflank.core.english import counted, listed
from outflank.core.model.battle import AttackKind, Battle, Event, titled
from outflank.core.play.game.game import Game

MOST_NAMED, MOST_TOLD, FURTHEST_BACK = 3, 3, 1000  # figures in one clause; other lines; moments
_WOUNDS = ("damage", "down", "hurt")
_NEWS = ("condition", "spell", "power", "morale", "escape")


def with_reasons(events: Sequence[Event], battle: Battle) -> Iterator[tuple[int, Event, str]]:
    """One moment's lines, each with its index and with the bot's reason for it. A reason with no deed stays a line."""
    first = events[0] if len(events) > 1 and events[0].kind == "reason" and not events[0].rules else None
    if first is None:
        yield from ((number, event, "") for number, event in enumerate(events))
        return
    name = next((each.name for each in battle.figures if each.id == first.figure), "")
    why = first.text.removeprefix(name).strip().removesuffix(".")
    yield from ((number, event, why * (number == 1)) for number, event in enumerate(events) if number)


def _enemy_turns(game: Game, side: str, heard: Callable[[int], Sequence[Event]]) -> list[Event]:
    """The lines since a side last did anything in a turn of its own."""
    found: list[Event] = []
    for index in range(game.cursor, max(0, game.cursor - FURTHEST_BACK), -1):
        before, events = game.moments[index - 1].battle, game.moments[index].events
        own = {each.id for each in before.figures if each.side == side}
        acted = events and events[0].figure in own and before.turn is not None and before.turn.side == side
        if acted or not before.fighting or any(event.kind == "edit" for event in events):
            break
        found[:0] = heard(index)
    return found


def _names(scene: Scene, ids: Sequence[int]) -> str:
    names = [scene[id].name for id in ids]
    return listed(names) if len(names) <= MOST_NAMED else f"{names[0]} and {counted(len(names) - 1, 'other')}"


def recap(game: Game, known: Scene, heard: Callable[[int], Sequence[Event]] | None = None) -> str:
    """What the enemies of the side whose turn it is have done since it last acted, the worst first. Empty if nothing.

    In a fog, `heard` gives each moment's lines as that side hears them, and `known` has only those that it sees.
    """
    turn = game.battle.turn
    if turn is None:
        return ""
    events = _enemy_turns(game, turn.side, heard or (lambda index: game.moments[index].events))
    enemies = {each.id for each in known.figures if opposed(each.side, turn.side)}
    deeds = [event for event in events if event.figure in enemies]
    if not any(event.kind != "reason" for event in deeds) and not any(event.kind in _WOUNDS for event in events):
        return ""
    lost, by, fallen = Counter[int](), dict[int, list[int]](), set[int]()
    for event in events:
        if event.kind in _WOUNDS and event.target is not None and known.get(event.target):
            lost[event.target] += event.amount
            if event.figure is not None and known.get(event.figure):
                by.setdefault(event.target, []).append(event.figure)
            if event.kind == "down":
                fallen.add(event.target)
    sentences = []
    for id in sorted(lost, key=lambda id: (id in enemies, id not in fallen, -lost[id])):
        name, attackers = known[id].name, list(dict.fromkeys(by.get(id, ())))
        if attackers:
            how = "felled" if id in fallen else "hit"
            sentences.append(
                f"{_names(known, attackers)} {how} {name}{f' for {lost[id]}' * (id not in fallen and lost[id] > 0)}."
            )
        else:
            sentences.append(f"{name} {'fell' if id in fallen else f'lost {lost[id]} hp' if lost[id] else 'was hurt'}.")
    sentences += [event.text for event in events if event.kind in _NEWS][:MOST_TOLD]
    told = {id for attackers in by.values() for id in attackers}
    for kinds, verb in ((("miss", "glance"), "missed"), (get_args(AttackKind), "did no harm"), (("move",), "moved")):
        ids = [
            each.figure
            for each in deeds
            if each.kind in kinds and each.figure is not None and (each.path or each.kind != "move")
        ]
        if ids := [id for id in dict.fromkeys(ids) if id not in told]:
            sentences.append(f"{_names(known, ids)} {verb}.")
            told.update(ids)
    sides = list(dict.fromkeys(titled(known[each.figure].side) for each in deeds if each.figure is not None))
    return f"{listed(sides) or 'Meanwhile'}: {' '.join(sentences)}" if sentences else ""
