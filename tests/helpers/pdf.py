"""Reading sheets back from their PDFs, and something to print."""

from math import hypot

from pypdf import PdfReader
from PySide6.QtGui import QTransform
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from helpers.scripted import battle, man, monster

SHEETS = ("summary", "key", "report", "party", "map", "counters", "rules")
ODD = "Zoë’s <b> fi&sh | Ŝ"


def words(pages):
    pages = pages if isinstance(pages, list) else PdfReader(pages).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def lettering(page):
    """Each run of text, as its size and its place in points from the page's bottom left."""
    found = []

    def note(text, outer, inner, _, size):
        matrix = QTransform(*inner) * QTransform(*outer)
        if text.strip():
            found.append((size * hypot(matrix.m21(), matrix.m22()), matrix.dx(), matrix.dy()))

    page.extract_text(visitor_text=note)
    return found


def settle(dialog):
    """Let the print dialog finish laying out."""
    while isValid(dialog) and dialog.idle.busy:
        QApplication.processEvents()
    return dialog


def strokes(page):
    """Each stroked path, as its corners in points from the page's bottom left."""
    found, paths, matrix, saved = [], [], QTransform(), []
    for operands, operator in page.get_contents().operations:
        if operator == b"q":
            saved.append(matrix)
        elif operator == b"Q":
            matrix = saved.pop()
        elif operator == b"cm":
            matrix = QTransform(*map(float, operands)) * matrix
        elif operator in (b"m", b"l"):
            paths += [[]] * (operator == b"m")
            paths[-1].append(matrix.map(*map(float, operands)))
        elif operator == b"re":
            x, y, across, down = map(float, operands)
            corners = (x, y), (x + across, y), (x + across, y + down), (x, y + down)
            paths.append([matrix.map(*corner) for corner in corners])
        elif operator in (b"S", b"B", b"B*", b"f", b"f*", b"n"):
            found += paths * (operator[:1] in b"SB")
            paths = []
    return found


def extent(path):
    return tuple(max(point[axis] for point in path) - min(point[axis] for point in path) for axis in (0, 1))


def with_a_vault(width=12, **door):
    """A hall of six squares by six, and east of it a vault."""
    plan = {"width": width, "height": 6, "walls": [[6, 0, 6, 2], [6, 3, 6, 6]], "rough": [[8, 3, 2, 2]]}
    plan |= {"doors": [{"wall": [6, 2, 6, 3], **door}], "labels": [{"at": [8, 1], "text": "Vault"}]}
    return battle(man("Ada", (1, 1)), monster("Mummy", (9, 1)), rules="classic", map=plan)
