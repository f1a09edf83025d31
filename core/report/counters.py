"""What the counters say, and how they share a page. They lie on the table, so they give no figure's numbers."""

from collections.abc import Iterable
from typing import NamedTuple

from outflank.core.board.squares import STEPS, Arc, Square, footprint
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.report.prose import Passage, typeset
from outflank.core.rules.glory import oil


class Strip(NamedTuple):
    """Rows of counters that a page cannot cut."""

    rows: int
    counters: list[tuple[Square, Figure]]


def strips(figures: Iterable[Figure], across: int) -> list[Strip]:
    """Packs counters into strips: the largest first, and the small in the gaps, so that one cut serves two."""
    found: list[Strip] = []
    taken: set[Square] = set()
    for figure in sorted(figures, key=lambda figure: -figure.size):
        rows = found[-1].rows if found else 0
        places = ((x, y) for y in range(rows - figure.size + 1) for x in range(across - figure.size + 1))
        at = next((at for at in places if taken.isdisjoint(footprint(at, figure.size))), None)
        if at is None:
            found.append(Strip(figure.size, []))
            at, taken = (0, 0), set()
        found[-1].counters.append((at, figure))
        taken.update(footprint(at, figure.size))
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
