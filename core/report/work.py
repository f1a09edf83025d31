"""Long jobs written as generators, so that a window can do them a slice at a time and a command all at once."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

# It yields wherever it can be paused, with a few words on how far it has got, and returns its result.
Work = Generator[str, None, T]


def finished(work: Work[T]) -> T:
    """Does the whole of a job, and returns its result."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result
