"""The log, shortened: what the enemy did in its last turn, and a bot's reason put with its deed."""

from collections.abc import Callable, Iterator, Sequence

from outflank.core.engine.hostility import opposed
from outflank.core.engine.scene import Scene
from outflank.core.english import counted, listed
from outflank.core.model.battle import Battle, Event
from outflank.core.play.game.game import Game
from outflank.core.play.game.sides import players_side

MOST_NAMED, MOST_TOLD, FURTHEST_BACK = 3, 3, 1000  # figures in one clause; other lines; moments
_WOUNDS = ("damage", "down", "hurt")
_NEWS = ("condition", "spell", "power", "morale", "escape")
_LESSER: dict[str, Callable[[Event], bool]] = {
    "missed": lambda event: event.kind in ("miss", "glance"),
    "did no harm": lambda event: event.kind in ("hit", "crit"),
    "moved": lambda event: event.kind == "move" and bool(event.path),
}


def with_reasons(events: Sequence[Event], battle: Battle) -> Iterator[tuple[int, Event, str]]:
    """One moment's lines, each with its index and with the bot's reason for it. A reason with no deed stays a line."""
    first = events[0] if len(events) > 1 and events[0].kind == "reason" and not events[0].rules else None
    if first is None:
        yield from ((number, event, "") for number, event in enumerate(events))
        return
    name = next((each.name for each in battle.figures if each.id == first.figure), "")
    words, deed = (each.text.removeprefix(name).removesuffix(".").split() for each in (first, events[1]))
    while words and deed and words[0].rstrip(":,") == deed[0].rstrip(":,"):  # the deed has said that much
        words, deed = words[1:], deed[1:]
    why = " ".join(words)
    yield from ((number, event, why * (number == 1)) for number, event in enumerate(events) if number)


def _enemy_turns(game: Game, side: str, heard: Callable[[int], Sequence[Event]]) -> list[Event]:
    """The lines since a side last did anything in a turn of its own, if only to end it."""
    found: list[Event] = []
    for index in range(game.cursor, max(0, game.cursor - FURTHEST_BACK), -1):
        before, events = game.moments[index - 1].battle, game.moments[index].events
        own = {each.id for each in before.figures if each.side == side}
        acted = events and events[0].figure in own and before.turn is not None and before.turn.side == side
        if acted or not before.fighting or any(event.kind == "edit" for event in events):
            break
        found[:0] = heard(index)
        after = game.moments[index].battle
        if before.turn and before.turn.side == side and (before.round, before.turn) != (after.round, after.turn):
            break  # it let that turn pass, having been told the rest
    return found


def _names(scene: Scene, ids: Sequence[int]) -> str:
    names = [scene[id].name for id in dict.fromkeys(ids)]
    return listed(names) if len(names) <= MOST_NAMED else f"{names[0]} and {counted(len(names) - 1, 'other')}"


def _wounds(known: Scene, events: list[Event], enemies: set[int]) -> Iterator[tuple[str, list[int]]]:
    """A sentence for each figure that was hurt, our own and the worst first, with the ids of those who did it."""
    wounds: dict[int, list[Event]] = {}
    for event in events:
        if event.kind in _WOUNDS and event.target is not None and known.get(event.target):
            wounds.setdefault(event.target, []).append(event)
    lost = {id: sum(each.amount for each in own) for id, own in wounds.items()}
    fallen = {id for id, own in wounds.items() if own[-1].kind == "down"}
    for id in sorted(wounds, key=lambda id: (id in enemies, id not in fallen, -lost[id])):
        name, by = known[id].name, [figure.id for each in wounds[id] if (figure := known.get(each.figure))]
        if id in fallen:
            yield f"{_names(known, by)} felled {name}." if by else f"{name} fell.", by
        elif by:
            yield f"{_names(known, by)} hit {name}{f' for {lost[id]}' * bool(lost[id])}.", by
        else:
            yield f"{name} lost {lost[id]} hp." if lost[id] else f"{name} was hurt.", by


def _news(events: list[Event]) -> list[str]:
    """The first few lines that tell more than a wound. Of a power that comes with a hit, only its effect is news."""
    riders = [each for each in events if each.kind == "power" and each.power and each.power.when == "hit"]
    return list(dict.fromkeys(each.text for each in events if each.kind in _NEWS and each not in riders))[:MOST_TOLD]


def recap(game: Game, known: Scene, heard: Callable[[int], Sequence[Event]] | None = None) -> str:
    """What the enemies of the side whose turn it is have done since it last acted, the worst first. Empty if nothing.

    In a fog, `heard` gives each moment's lines as that side hears them, and `known` has only those that it sees.
    """
    turn = game.battle.turn
    if turn is None:
        return ""
    events = _enemy_turns(game, turn.side, heard or (lambda index: game.moments[index].events))
    enemies = {each.id for each in known.figures if opposed(each.side, turn.side)}
    deeds = [(event.figure, event) for event in events if event.figure in enemies and event.kind != "reason"]
    wounds = list(_wounds(known, events, enemies))
    if not (deeds or wounds):
        return ""
    sentences = [text for text, _ in wounds] + _news(events)
    told = {id for _, by in wounds for id in by}
    for verb, did in _LESSER.items():
        if ids := [id for id, event in deeds if id is not None and id not in told and did(event)]:
            sentences.append(f"{_names(known, ids)} {verb}.")
            told.update(ids)
    party = players_side(game.battle)
    whose = "party" if any(known[id].side == party for id in enemies) else "enemy"
    return f"The {whose}’s turn: {' '.join(sentences)}" if sentences else ""
