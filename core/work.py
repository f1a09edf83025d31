"""Long jobs written as generators, so that a window can do them a slice at a time and a command all at once."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

# How far a job has got: a few words, the share that is done, or None if it cannot tell.
Progress = str | float | None
# It yields wherever it can be paused or dropped, and returns its result.
Work = Generator[Progress, None, T]


def finish(work: Work[T]) -> T:
    """Does the whole of a job, and returns its result."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result
