import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json
from msgspec.structs import replace

from helpers.look_alike_battles import SECRET_WORDS, bare, riddled
from helpers.scripted import battle, man, monster
from helpers.window_user import PARTY_FIRST, seed_rolling
from outflank.core.board.floor import Floor
from outflank.core.board.map import Door, Map
from outflank.core.board.shadows import in_line
from outflank.core.board.squares import centre
from outflank.core.files.maps.found import FoundMap
from outflank.core.files.opening import FIRST_ENCOUNTER, open_game
from outflank.core.model.battle import Action, Event, Zone
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.fog.memory import forgetting, watched
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.game.sides import name_players, odds_side, players_side
from outflank.core.play.setup.reframing import doubled, reframed
from outflank.core.rules.ultrablue.magic.rows import row_of
from outflank.gui.features.map_editor.importing import with_found

TWO_ROOMS = {"width": 10, "height": 5, "walls": [[5, 0, 5, 2], [5, 3, 5, 5]], "doors": [{"wall": [5, 2, 5, 3]}]}


def view_of(made, **how):
    return Knowledge(Game.of(made, 1), **how).view()


def in_front_of_the_players(made):
    return Game.of(watched(made, True), 1)


def names(view):
    return [figure.name for figure in view.battle.figures]


def put(game, name, **fields):
    figures = tuple(replace(each, **fields) if each.name == name else each for each in game.battle.figures)
    game.edit(f"{name} is changed", replace(game.battle, figures=figures))


def swing(game, open, number=0):
    doors = tuple(replace(each, open=open) if n == number else each for n, each in enumerate(game.battle.map.doors))
    game.edit("A door swings", replace(game.battle, map=replace(game.battle.map, doors=doors)))


def heard(made, *events, **how):
    return [each.text for each in Knowledge(Game([Moment(made), Moment(made, "", events)], 1, 1), **how).events(1)]


corner = st.integers(0, 18).map(lambda halves: halves / 2) | st.integers(0, 900).map(lambda n: n / 100)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(corner, corner, corner, corner), max_size=7), st.integers(0, 7), st.integers(0, 7), st.booleans()
)
def test_shadows_agree_with_the_lines_that_shots_take(walls, x, y, large):
    floor, eye = Floor(Map(9, 9, walls=tuple(w for w in walls if w[:2] != w[2:]))), centre((x, y), 1 + large)
    wanted = [at for at in floor.map.squares((0, 0, 9, 9)) if floor.clear(eye, centre(at))]
    assert floor.squares(in_line(floor, eye, 300)) == wanted


@pytest.mark.parametrize("dark", [False, True])
def test_battles_that_differ_only_in_secrets_give_the_same_view(dark):
    one, other = view_of(bare(dark)), view_of(riddled(dark))
    assert one.battle == other.battle and one[2:] == other[2:]
    assert names(one) == ["Aldric", "Berta", "Orc"]
    assert one.explored == {(x, y) for x in range(8) for y in range(8)}
    assert one.battle.map.walls == ((0, 0, 0, 8), (0, 0, 8, 0), (0, 8, 3, 8), (4, 8, 8, 8), (8, 0, 8, 8))
    assert not [word for word in SECRET_WORDS if word in json.encode(other.battle, enc_hook=str).decode()]


def test_a_secret_door_in_a_slanting_wall_leaves_no_seam():
    whole = battle(man("A", (1, 6)), map={"width": 9, "height": 9, "walls": [[0, 0, 9, 6]]})
    parts = replace(
        whole.map, walls=((0, 0, 2.25, 1.5), (9, 6, 3.75, 2.5)), doors=(Door((2.25, 1.5, 3.75, 2.5), secret=True),)
    )
    assert view_of(replace(whole, map=parts)).battle.map == view_of(whole).battle.map
    assert view_of(whole).battle.map.walls == ((0, 0, 9, 6),)


def test_a_secret_door_seen_open_stays_a_door():
    game = in_front_of_the_players(riddled())
    party = Knowledge(game)
    swing(game, True)
    swing(game, False)
    assert Door((8, 4, 8, 5)) in party.view().battle.map.doors
    game.go_to(0)
    assert party.view().battle.map.doors == (Door((3, 8, 4, 8)),)


def test_ground_is_remembered_and_undo_forgets_it():
    game = in_front_of_the_players(battle(man("A", (1, 2)), monster("Orc", (8, 2)), map=TWO_ROOMS))
    party = Knowledge(game)
    assert (8, 2) not in party.view().explored and names(party.view()) == ["A"]
    swing(game, True)
    assert (8, 2) in party.view().in_view and names(party.view()) == ["A", "Orc"]
    swing(game, False)
    assert (8, 2) in party.view().explored - party.view().in_view and names(party.view()) == ["A"]
    game.undo()
    game.undo()
    put(game, "A", facing=0)
    put(game, "A", facing=1)
    assert (8, 2) not in party.view().explored


def test_a_door_out_of_sight_is_as_it_was_last_seen():
    game = in_front_of_the_players(
        battle(man("A", (4, 2)), map={**TWO_ROOMS, "walls": [*TWO_ROOMS["walls"], [2, 0, 2, 5]]})
    )
    put(game, "A", at=(0, 0))
    swing(game, True)
    assert Knowledge(game).view().battle.map.doors == (Door((5, 2, 5, 3), open=False),)


def test_what_is_passed_on_the_way_is_explored():
    plan = {**TWO_ROOMS, "doors": []}
    game = Game.of(
        battle(man("A", (4, 0)), monster("Orc", (0, 0)), map=plan, rules="classic"), seed_rolling(*PARTY_FIRST)
    )
    game.fight()
    while "move" not in game.battle.turn.allows:
        game.end_turn()
    game.act(Action("move", game.battle.figures[0].id, at=(4, 4)))
    view = Knowledge(game).view()
    assert (9, 2) in view.explored - view.in_view


def test_drawing_the_map_reveals_nothing_and_the_referee_can_wipe_the_memory():
    walled = watched(battle(man("A", (1, 2)), map=TWO_ROOMS), True)
    game = Game.of(replace(walled, map=Map(10, 5)), 1)
    game.edit("A wall is drawn", walled)
    party = Knowledge(game)
    assert len(party.view().explored) == 25
    put(game, "A", at=(8, 2))
    assert len(party.view().explored) == 50
    game.edit("Forget", forgetting(game.battle))
    assert party.view().explored == {(x, y) for x in range(5, 10) for y in range(5)}


@pytest.mark.parametrize(("keys", "furthest"), [({}, 1), ({"lantern": True}, 6), ({"infravision": True}, 12)])
def test_in_the_dark_sight_ends_with_touch_the_lantern_or_infravision(keys, furthest):
    view = view_of(battle(man("A", (0, 0), **keys), map={"dark": True, "height": 1}))
    assert view.in_view == {(x, 0) for x in range(furthest + 1)}
    assert view.dim == (set() if "lantern" in keys else view.in_view)


def test_a_distant_light_shows_who_carries_it_and_the_blind_see_nothing():
    far = monster("Orc", (18, 0), lantern=True), monster("Rat", (9, 0))
    assert names(view_of(battle(man("A", (0, 0)), *far, map={"dark": True}))) == ["A", "Orc"]
    assert names(view_of(battle(man("A", (0, 0), conditions=["blind"]), *far))) == ["A"]


def test_a_spell_of_fog_hides_what_is_past_it():
    made = battle(man("A", (0, 0)), monster("Orc", (8, 0)), rules="ultrablue")
    spells = Game.of(made, 1).scene.rules.spells.values()
    cloud = Zone(row_of(next(each for each in spells if each.effect == "fog")), ((4, 0),), 3)
    assert names(view_of(replace(made, zones=(cloud,)))) == ["A"]


WEST, EAST = ({(x, y) for x in columns for y in range(5)} for columns in (range(5), range(5, 10)))


def test_what_the_party_sees_while_the_referee_prepares_alone_is_not_remembered():
    game = Game.of(battle(man("A", (8, 2)), monster("Orc", (0, 0)), map=TWO_ROOMS), seed_rolling(*PARTY_FIRST))
    put(game, "A", at=(1, 2))
    assert Knowledge(game).view().explored == WEST
    game.fight()
    assert Knowledge(game).view().explored == WEST


def test_what_the_players_watched_outlasts_changes_that_they_did_not():
    plan = {**TWO_ROOMS, "width": 15, "walls": [*TWO_ROOMS["walls"], [10, 0, 10, 5]]}
    game = in_front_of_the_players(battle(man("A", (8, 2)), map=plan))
    game.edit("The screen is shut", watched(game.battle, False))
    put(game, "A", at=(12, 2))
    put(game, "A", at=(1, 2))
    assert Knowledge(game).view().explored == WEST | EAST


def test_a_villain_first_put_on_the_partys_side_leaves_it_no_memory():
    game = in_front_of_the_players(battle(man("A", (1, 2)), man("Ulm", (8, 2)), map=TWO_ROOMS))
    put(game, "Ulm", side="cultists")
    assert Knowledge(game).view().explored == WEST


def test_explored_ground_moves_with_the_maps_edges_and_not_onto_another_map():
    game = in_front_of_the_players(battle(man("A", (8, 2)), map=TWO_ROOMS))
    put(game, "A", at=(1, 2))
    game.edit("A column is cut off", reframed(game.battle, (1, 0, 9, 5)))
    view = Knowledge(game).view()
    assert len(view.explored) == 45 and len(view.in_view) == 20 and view.battle.map.doors == (Door((4, 2, 4, 3)),)
    game.edit("Squares of 10 ft", doubled(game.battle))
    assert Knowledge(game).view().explored == {(x, y) for x in range(8) for y in range(10)}


def test_the_players_side_is_named_or_called_party_and_never_guessed():
    guards, party = man("A", (0, 0), side="guards"), man("B", (1, 0), side="Party")
    both, no_party = battle(guards, party), battle(monster("Orc", (2, 0)), guards)
    assert players_side(both) == "Party"
    assert players_side(replace(both, players="Guards")) == "guards"
    assert players_side(replace(both, players="heroes")) == ""
    assert players_side(no_party) == ""
    assert (names(view_of(no_party)), view_of(no_party).explored) == ([], set())
    assert heard(no_party, Event("round", "Round 1.", round=1), Event("result", "Victory: Guards.")) == []


def test_the_odds_are_the_players_or_else_those_of_the_first_figure_with_a_class():
    made = battle(monster("Orc", (0, 0)), man("B", (1, 0), side="guards"))
    assert (odds_side(made), odds_side(replace(made, players="foes"))) == ("guards", "foes")


def test_naming_the_players_holds_for_the_past_and_for_every_line():
    game = Game.of(battle(man("A", (0, 0), side="guards"), monster("Orc", (2, 0))), 1)
    put(game, "A", facing=4)
    game.go_to(0)
    put(game, "A", facing=5)
    name_players(game, "guards")
    first, second = (line.moments for line in game.lines)
    assert [each.battle.players for each in (*first, *second)] == ["guards"] * 4
    assert first[0] is second[0] and (game.cursor, game.battle.figures[0].facing) == (1, 5)


def test_the_log_is_told_again_without_numbers_or_the_unseen():
    made = riddled()
    aldric, _, orc, wyrm, lurker = (figure.id for figure in made.figures)
    own = Event("save", "Aldric saves against poison: 12, needed 12, passed.", figure=aldric)
    assert heard(
        made,
        Event("note", "Aldric is doomed."),
        Event("edit", "Referee: Aldric is healed."),
        Event("reason", "Orc attacks Aldric: 55%.", figure=orc),
        Event("gear", "Orc does something that has no public wording.", figure=orc),
        Event("round", "Round 2. Initiative: Dragons 6, Party 1.", round=2),
        Event("hit", "Aldric hits Orc (sword): 14, needed 11.", figure=aldric, target=orc, amount=14),
        Event("damage", "Orc takes 5 damage and has 12 hp left.", figure=aldric, target=orc, amount=5),
        Event("hit", "Lurker hits Aldric (claw): 15 + 2 = 17.", figure=lurker, target=aldric, amount=15),
        Event("damage", "Aldric takes 3 damage (3 on 1d10).", figure=lurker, target=aldric, amount=3),
        Event(
            "move", "Lurker turns to meet Aldric.", public="Lurker turns to meet Aldric.", figure=lurker, target=aldric
        ),
        Event("move", "Wyrm moves 10 ft to P5.", figure=wyrm, at=(14, 4)),
        Event("condition", "Wyrm is mobbed.", public="Wyrm is mobbed.", named=(wyrm,)),
        Event("morale", "Morale of Foes holds (first down): 7 against 11.", side="foes"),
        Event(
            "save",
            "Orc saves against spells: 3, needed 14, failed.",
            figure=orc,
            public="Orc saves against spells: failed.",
        ),
        Event("gear", "Orc draws the sword +2.", figure=orc, public="Orc draws the sword."),
        own,
    ) == [
        "Round 2.",
        "Aldric hits Orc, rolling 14.",
        "Orc is hurt.",
        "Something unseen hits Aldric.",
        "Aldric takes 3 damage.",
        "Orc saves against spells: failed.",
        "Orc draws the sword.",
        own.text,
    ]


def test_solo_play_can_keep_the_numbers_of_enemies_in_sight_and_no_more():
    made = riddled()
    orc = view_of(made, numbers=True).battle.figures[-1]
    assert (orc.name, orc.hp, orc.ac, orc.notes, orc.tactics) == ("Orc", 17, 8, "", "skilled")
    blow = Event("hit", "Aldric hits Orc (sword): 14, needed 11.", figure=made.figures[0].id, target=orc.id)
    assert heard(made, blow, Event("gear", "Wyrm yawns.", figure=made.figures[3].id), numbers=True) == [blow.text]


@pytest.mark.parametrize("name", ["eyes-in-the-dark", "guard-room", "the-empty-sleeve"])
def test_a_whole_fight_names_nobody_unseen_and_gives_no_enemy_number(name):
    game = open_game(FIRST_ENCOUNTER.with_stem(name), 3)
    play_out(game)
    party, before, told = Knowledge(game), set(), 0
    enemies = {figure.name for figure in game.battle.figures if figure.side != party.side}
    for index in range(len(game.moments)):
        scene, view = Game(game.moments, 1, index).scene, party.view(index)
        eyes = [each for each in scene.battle.figures if each.side == party.side and each.able]
        for figure in view.battle.figures:
            assert figure.side == party.side or any(
                scene.adjacent(each, figure)
                or any(
                    scene.floor.clear(each.centre, centre(at)) and not scene.blind_to(each, (at,))
                    for at in figure.squares
                )
                or (figure.size > 1 and scene.in_sight(each, figure))
                for each in eyes
            )
        for event in party.events(index):
            named = {each for each in enemies if re.search(rf"\b{re.escape(each)}\b(?! \d)", event.text)}
            assert named <= before | set(names(view)), event.text
            if named:
                bare_text = re.sub(
                    "|".join([*sorted(enemies, reverse=True), r"[A-Z]+\d+", r"rolling \d+"]), "", event.text
                )
                assert not re.search(r"\d", bare_text) and not event.rules and not event.hits_in_20, event.text
                told += 1
        before = set(names(view))
    assert told > 5


def test_a_slanting_wall_is_known_to_its_end_from_either_side():
    plan = {"width": 10, "height": 8, "walls": [[6, 1, 9, 3.5]]}
    for at in ((6, 6), (9, 0)):
        assert view_of(battle(man("Ada", at), map=plan)).battle.map.walls == ((6, 1, 9, 3.5),)


def test_nothing_is_remembered_of_a_map_that_is_replaced_in_mid_fight_by_one_of_the_same_size():
    start = battle(man("A", (1, 2)), monster("Orc", (9, 4)), map={"width": 10, "height": 5})
    game = Game.of(start, 1)
    game.fight()
    assert len(Knowledge(game).view().explored) == 50
    game.edit("Another map", with_found(game.battle, FoundMap("", battle(map=TWO_ROOMS).map)))
    assert Knowledge(game).view().explored == {(x, y) for x in range(5) for y in range(5)}
