"""Hypothesis, set to try the same examples on every run."""

from hypothesis import settings


def examples(count):
    return settings(derandomize=True, deadline=None, database=None, max_examples=count)
