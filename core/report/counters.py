"""What the counters say, and how they share a page. A figure's numbers are only on the flap that folds under."""

from collections.abc import Iterable
from typing import NamedTuple

from outflank.core.board.squares import STEPS, Arc, Square
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.play.maps.shapes import squares_in
from outflank.core.report.prose import Passage, typeset
from outflank.core.report.stat_lines import abilities_of, numbers_of
from outflank.core.rules.glory import oil


class Strip(NamedTuple):
    """Rows of counters that a page cannot cut."""

    rows: int
    counters: list[tuple[Square, Figure]]


class Flap(NamedTuple):
    """What is folded under a counter."""

    numbers: list[Passage]
    powers: list[str]  # by name, with its spells


def flap_of(scene: Scene, figure: Figure) -> Flap:
    numbers = numbers_of(scene, figure)
    numbers["SV"] = "/".join(each[1:] for each in numbers.pop("SV").split())  # last, on a line of its own
    names = (each.words.lead.removesuffix(".") for each in abilities_of(scene, figure))
    return Flap([Passage(*each) for each in numbers.items()], list(dict.fromkeys(names)))


def strips(figures: Iterable[Figure], across: int, flaps: bool) -> list[Strip]:
    """Packs counters into strips: the largest first, and the small in the gaps, so that one cut serves two.

    A flap takes one more row, under its counter.
    """
    found: list[Strip] = []
    taken: set[Square] = set()
    for figure in sorted(figures, key=lambda figure: -figure.size):
        rows, wide, high = found[-1].rows if found else 0, figure.size, figure.size + flaps
        places = ((x, y) for y in range(rows - high + 1) for x in range(across - wide + 1))
        at = next((at for at in places if taken.isdisjoint(squares_in((*at, wide, high)))), None)
        if at is None:
            found.append(Strip(high, []))
            at, taken = (0, 0), set()
        found[-1].counters.append((at, figure))
        taken.update(squares_in((*at, wide, high)))
    return found


def arcs_around(scene: Scene, figure: Figure) -> list[Arc]:
    """The arc of each of the eight squares around it, clockwise from the one that it faces."""
    x, y = figure.centre
    return [scene.arc_to(figure, (x + dx, y + dy)) for dx, dy in STEPS[figure.facing :] + STEPS[: figure.facing]]


def throws_oil(scene: Scene) -> bool:
    return oil.THROW.id in scene.rules.in_force


def oil_rules() -> list[Passage]:
    return [Passage(f"{rule.title}.", typeset(rule.text)) for rule in oil.PACKET.rules]


def scatter() -> list[tuple[str, str, int]]:
    """Each way that a flask strays: its faces of the d6, its name, and eighths of a turn from the throw."""
    faces: dict[tuple[str, int], list[str]] = {}
    for face, way in enumerate(oil.SCATTER_WAYS, 1):
        faces.setdefault(way, []).append(str(face))
    return [("–".join(numbers), name, turn % 8) for (name, turn), numbers in faces.items()]
