"""A small level to explore: a passage with three rooms off it.

x 0         10        20        30
y 0  +-----------+---------+---------+
     |  Room 1   | Room 2  | Room 3  |      each room is 10 by 7
  7  +---door----+--door---+-secret--+
     |  the passage, 2 wide          |
  9  +-------------------------------+
"""

from helpers.scripted import battle, man, monster
from helpers.window_user import seed_rolling
from outflank.core.play.game.game import Game

WALLS = [
    *([0, 0, 30, 0], [0, 9, 30, 9], [0, 0, 0, 9], [30, 0, 30, 9], [10, 0, 10, 7], [20, 0, 20, 7]),
    *([0, 7, 4, 7], [5, 7, 14, 7], [15, 7, 24, 7], [25, 7, 30, 7]),
]
DOORS = [{"wall": [4, 7, 5, 7]}, {"wall": [14, 7, 15, 7]}, {"wall": [24, 7, 25, 7], "secret": True}]
LABELS = [{"at": [5 + 10 * n, 3], "text": str(n + 1), "secret": True, "note": f"Key {n + 1}."} for n in range(3)]
MAP = {"width": 30, "height": 9, "outdoors": False, "walls": WALLS, "doors": DOORS, "labels": LABELS}


def waiting(name, at, room, **keys):
    return monster(name, at, facing="S", group=f"Room {room}", waiting=True, **keys)


def party(**keys):
    return [man("Ada", (1, 7), **keys), man("Bo", (1, 8), **keys)]


def stock():
    return [
        waiting("Orc 1", (4, 3), 1, hp=1),
        waiting("Orc 2", (5, 3), 1, hp=1),
        waiting("Goblin", (14, 3), 2, hp=1),
        waiting("Troll", (24, 3), 3, hd="6+3", morale=7),
    ]


def level(*figures, rules="classic", map=None, **keys):
    return battle(*(figures or (*party(), *stock())), rules=rules, map=MAP | (map or {}), **keys)


def level_game(*figures, dice=(), **keys):
    return Game.of(level(*figures, **keys), seed_rolling(*dice))


def named(game, name):
    return next(each for each in game.battle.figures if each.name == name)


def statuses(game):
    return {each.name: each.status for each in game.battle.figures}
