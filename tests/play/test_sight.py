"""A side's sight is carried from one battle to the next, and is still what the rules say of every square."""

import random

import pytest
from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from outflank.core.board.floor import Floor
from outflank.core.board.map import Map
from outflank.core.board.shadows import in_line
from outflank.core.board.squares import centre
from outflank.core.model.battle import Zone
from outflank.core.model.power import Power
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.fog.sight import Lookout
from outflank.core.play.game.game import Game
from outflank.core.rules.rulesets import scene_of

SQUARES = [(x, y) for x in range(14) for y in range(14)]


def maze(chance, count):
    return [[x, y, x + n % 2, y + 1 - n % 2] for n, (x, y) in enumerate(chance.sample(SQUARES, count))]


@pytest.mark.parametrize("reach", [0.5, 3.5, 300])
def test_lines_of_sight_in_a_maze_are_those_that_shots_take(reach):
    floor = Floor(Map(14, 14, walls=tuple(map(tuple, maze(random.Random(1), 30)))))
    for x, y in SQUARES[::5]:
        near = [at for at in SQUARES if max(abs(at[0] - x), abs(at[1] - y)) <= reach]
        assert in_line(floor, centre((x, y)), reach) == floor.mask(
            at for at in near if floor.in_sight((x, y), 1, at, 1)
        )


def by_the_rules(now):
    """The squares that the party sees or touches, and the figures that it knows of."""
    scene = scene_of(replace(now, figures=tuple(each for each in now.figures if not each.hidden)))
    eyes = [each for each in scene.figures if each.side == "party" and each.able]

    def sees(eye, at):
        return scene.floor.joined(eye.at, at) or (
            scene.floor.in_sight(eye.at, 1, at, 1) and not scene.blind_to(eye, (at,))
        )

    def shows(figure):
        if "invisible" in figure.conditions and figure.standing:
            return any(scene.adjacent(eye, figure) for eye in eyes)
        return figure.at in view

    view = {at for at in SQUARES if any(sees(eye, at) for eye in eyes)}
    return view, {each.id for each in scene.figures if each.side == "party" or shows(each)}


@pytest.mark.parametrize("dark", [False, True])
def test_sight_follows_every_kind_of_change(dark):
    chance = random.Random(2)
    crowd = [(man, monster)[n > 2](f"Figure {n}", at) for n, at in enumerate(chance.sample(SQUARES, 9))]
    now = battle(*crowd, map={"width": 14, "height": 14, "dark": dark, "walls": maze(chance, 40)})
    lookout, views = Lookout("party"), set()
    for step in range(120):
        changes = [
            *[{"at": chance.choice(SQUARES)}] * 3,
            {"hp": chance.randrange(4)},
            {"conditions": frozenset(chance.sample(["blind", "invisible", "prone", "running"], 1))},
            *({name: chance.random() < 0.4} for name in ("lantern", "hidden", "infravision")),
        ]
        figures, place = list(now.figures), chance.randrange(9)
        figures[place] = replace(figures[place], **chance.choice(changes))
        now = replace(now, figures=tuple(figures))
        if step % 20 == 10:
            kind = ("fog", "darkness", "light")[step // 20 % 3]
            now = replace(now, zones=(Zone(Power(when="action", does=kind), tuple(chance.sample(SQUARES, 12)), 3),))
        sight = lookout.sight(now)
        assert (set(sight.scene.floor.squares(sight.view)), sight.seen) == by_the_rules(now)
        views.add(sight.view)
    assert len(views) > 15


@pytest.mark.parametrize(("orc_at", "stops"), [((4, 1), True), ((6, 1), False)])
def test_a_stance_step_is_passed_over_if_only_an_unseen_enemy_is_near(orc_at, stops):
    figures = man("Ann", (2, 1)), monster("Orc", orc_at), monster("Lurker", (6, 4))
    game = Game.of(battle(*figures, rules="glory", map={"width": 12, "height": 6, "walls": [[6, 0, 6, 6]]}), 1)
    game.passes_over = Knowledge(game, "party").waits_on_the_unseen
    game.fight()
    turns = []
    while game.battle.round < 8:
        turns.append(game.battle.turn)
        game.end_turn()
    assert any(turn.side == "party" and turn.allows == ("stance",) for turn in turns) == stops
