"""A small level: a hall, and two rooms in a row behind doors."""

from helpers.scripted import battle, man, monster

FIRST_DOOR, SECOND_DOOR = (8.0, 3.5), (16.0, 3.5)
PLAN = {
    "width": 24,
    "height": 7,
    "outdoors": False,
    "walls": [[0, 0, 24, 0], [0, 7, 24, 7], [0, 0, 0, 7], [24, 0, 24, 7]]
    + [[x, top, x, top + 3] for x in (8, 16) for top in (0, 4)],
    "doors": [{"wall": [8, 3, 8, 4]}, {"wall": [16, 3, 16, 4]}],
    "labels": [{"at": [12, 1], "text": "1", "note": "Old straw."}, {"at": [20, 1], "text": "2"}],
}


def party():
    return man("Ada", (3, 3), off_hand="torch"), man("Bo", (3, 4)), man("Cy", (2, 3))


def rats(**keys):
    return [monster(f"Rat {n}", (13, 2 + n), hp=1, morale=7, **keys) for n in (1, 2)]


def ogre(**keys):
    return monster("Ogre", (21, 3), hd="9", hp=70, ac=0, attacks=["3d6", "3d6"], **keys)


def level(**keys):
    waiting = (*rats(group="Room 1", waiting=True), ogre(group="Room 2", waiting=True))
    return battle(*party(), *waiting, **{"map": PLAN, "rules": "classic", **keys})
