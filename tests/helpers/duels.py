"""Fights small enough to run by the hundred, or to work out on paper."""

from helpers.scripted import battle, monster


def hero(**keys):
    return monster("Hero", (5, 5), "E", **{"side": "party", "hp": 6, "tactics": "plain", **keys})


def rat(number=1, **keys):
    return monster(f"Rat {number}", (6, 4 + number), **{"hp": 3, "tactics": "plain", **keys})


def pit(*figures, **keys):
    return battle(*figures, **{"rules": "classic", "drop": ["morale"], "map": {"width": 10, "height": 10}, **keys})


def brawl(**keys):
    return pit(hero(hp=12), rat(1), rat(2), **keys)
