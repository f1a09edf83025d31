"""An exported encounter reopens as the position that was shown."""

import pytest
from msgspec.structs import replace

from helpers.games import begun, played
from helpers.sample_battles import menagerie, scenario
from helpers.scripted import DATA, battle, man, monster
from outflank.core.errors import BadInput
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.opening import export_encounter, open_game, save_game
from outflank.core.model.battle import Action, Dropped, Fire, Goal, Zone
from outflank.core.model.figure import FRESH, Mark
from outflank.core.model.gear import Weapon
from outflank.core.model.power import Power
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.setup.edits import with_rules, without
from outflank.core.rules.rulesets import mixed, preset

PAIR = man("Ada", (4, 4)), monster("Orc", (9, 4))


def reopened(shown):
    return read_encounter(encounter_text(shown))


def lasting(figure):
    return replace(figure, spent=FRESH, marks=tuple(mark for mark in figure.marks if mark.until is None))


def assert_same_position(shown, again):
    assert list(map(lasting, again.figures)) == list(map(lasting, shown.figures))
    for field in ("fires", "dropped", "map", "rules", "noted"):
        assert getattr(again, field) == getattr(shown, field)
    assert [(zone.power.name, zone.power.does, zone.squares, zone.rounds_left) for zone in again.zones] == [
        (zone.power.name, zone.power.does, zone.squares, zone.rounds_left) for zone in shown.zones
    ]


@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue", "classic"])
def test_every_moment_of_a_fight_reopens(rules):
    start = menagerie()
    start = with_rules(start, mixed(preset(rules), ["magic", "oil"]))
    # Figures that act at random try every rule, the unwise ones too.
    figures = tuple(replace(each, tactics="random" if each.id % 2 else "skilled") for each in start.figures)
    moments = played(Moment(replace(start, figures=figures)), 3).moments
    assert len(moments) > 20
    for moment in moments:
        assert_same_position(moment.battle, reopened(moment.battle))
    game = Game.of(reopened(moments[len(moments) // 2].battle), 1)
    play_out(game)
    assert game.battle.over


def test_a_rider_who_is_passing_a_friend_when_a_fend_is_asked_stays_on_that_square(tmp_path):
    shown = open_game(DATA / "mid-fend.outflank").battle
    export_encounter(shown, tmp_path / "position.toml")
    game = open_game(tmp_path / "position.toml")
    assert [each.name for each in game.battle.figures if each.at == (8, 7)] == ["Baron", "Rider 4"]
    assert_same_position(shown, game.battle)
    play_out(game)
    save_game(game, tmp_path / "fought.outflank")
    assert open_game(tmp_path / "fought.outflank").battle.over


def test_a_figure_may_stand_over_the_fallen_and_over_one_who_has_been_healed():
    start = battle(man("Ada", (4, 4)), man("Bo", (4, 4), hp=0, max_hp=5), monster("Orc", (9, 4)))
    assert "overlaps" not in encounter_text(start)
    ada, bo, orc = start.figures
    healed = replace(start, figures=(ada, replace(bo, hp=3), orc))
    assert reopened(healed).figures == healed.figures


def test_overlapping_does_not_let_a_figure_off_the_map():
    with pytest.raises(BadInput, match="Ada is off the map"):
        battle(man("Ada", (40, 4), overlaps=True))


def test_lengths_are_counted_from_the_round_that_was_under_way():
    start = battle(*PAIR, rules="evade")
    marks = Mark("stumbled", until=5), Mark("hits", count=2, until=4)
    ada = replace(start.figures[0], marks=marks, conditions=frozenset({"off-balance"}))
    shown = replace(start, round=4, figures=(ada, start.figures[1]), goals=(Goal("party", "hold", rounds=6),))
    again = reopened(shown)
    # Rounds 4, 5 and 6 are now 1, 2 and 3.
    assert again.figures[0].marks == (Mark("stumbled", until=2),) and again.goals[0].rounds == 3
    assert again.figures[0].conditions == {"off-balance"}
    assert reopened(again) == again
    # While initiative is asked for round 5, round 4 is over.
    again = reopened(replace(shown, pending=(Action("new-round"),)))
    assert again.figures[0].marks == (Mark("stumbled", until=1),) and again.goals[0].rounds == 2


def test_a_sleeper_wakes_and_a_fire_goes_out_when_they_would_have():
    asleep = monster("Gnoll", (9, 9), conditions=[{"name": "asleep", "rounds": 2}])
    fire = {"squares": [[4, 4]], "rounds": 2, "splashed": ["ada"]}
    game = Game.of(reopened(begun(*PAIR, asleep, add=["magic", "oil"], fire=[fire]).battle), 1)
    game.fight()
    states = {}
    while game.battle.round < 4:
        ada, _, gnoll = game.battle.figures
        states.setdefault(game.battle.round, (ada.hp, gnoll.status, len(game.battle.fires)))
        game.end_turn()
    # Oil burns for 2, and for 1 in its last round.
    assert states == {1: (20, "defenseless", 1), 2: (18, "defenseless", 1), 3: (17, "able", 0)}


def test_references_follow_names_when_figures_have_been_removed():
    start = battle(man("Gone", (1, 1)), man("Ada", (4, 4)), monster("Orc", (5, 4)))
    gone, ada, orc = start.figures
    shown = replace(
        start,
        figures=(gone, replace(ada, marks=(Mark("grapples", orc.id),), last_foe=orc.id, attacks_owed=1), orc),
        fires=(Fire((5, 4), ((5, 4),), 2, splashed=(gone.id, orc.id), scorched=(gone.id,)),),
        zones=(Zone(Power(name="Unlisted mist", when="action", does="fog"), ((2, 2), (2, 3)), 3, (gone.id, ada.id)),),
        dropped=(Dropped((4, 5), Weapon("sword", 2, notches=1)),),
    )
    again = reopened(without(shown, gone.id))
    ada = again.figures[0]
    assert (ada.marks, ada.last_foe, ada.attacks_owed) == ((Mark("grapples", 1),), 1, 1)
    assert again.fires == (Fire((5, 4), ((5, 4),), 2, splashed=(1,)),)
    assert again.zones == (replace(shown.zones[0], touched=(0,)),) and again.dropped == shown.dropped


def test_surprise_is_not_rolled_again():
    shown = replace(scenario("eyes-in-the-dark").battle, round=3)
    shown = with_rules(shown, mixed(shown.rules, ["surprise"]))
    shown = replace(shown, figures=tuple(replace(each, conditions=frozenset()) for each in shown.figures))
    for seed in range(10):
        game = Game.of(reopened(shown), seed)
        game.fight()
        assert not any("surprised" in each.conditions for each in game.battle.figures)


def test_counts_that_play_has_taken_past_a_limit_stop_at_it():
    start = battle(*PAIR)
    worn = replace(start.figures[0], weapon=Weapon("sword", notches=120), spare=(Weapon("dagger", count=150),), oil=100)
    ada = reopened(replace(start, figures=(worn,))).figures[0]
    assert (ada.weapon.notches, ada.spare[0].count, ada.oil) == (99, 99, 99)


@pytest.mark.parametrize(("typed", "read"), [("FOES", "foes"), ("Heroes", "Heroes")])
def test_the_players_side_is_kept_even_before_it_is_on_the_map(typed, read):
    assert reopened(battle(*PAIR, players=typed)).players == read


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"fire": [{"squares": [[1, 1]]}]}, 'fire 1: it needs "squares" and "rounds"'),
        ({"fire": [{"squares": [[1, 20]], "rounds": 1}]}, r"\[1, 20\] is off the map"),
        ({"fire": [{"squares": [[1, 1]], "rounds": 1, "splashed": ["Ork"]}]}, 'unknown figure "Ork"'),
        ({"zone": [{"spell": "Nonesuch", "squares": [[1, 1]], "rounds": 1}]}, 'unknown spell "Nonesuch"'),
        ({"dropped": [{"at": [1, 1], "weapon": "sord"}]}, 'dropped 1, key "weapon": unknown weapon "sord"'),
        ({"happened": ["morale.frist-death foes/"]}, 'unknown rule "morale.frist-death"'),
    ],
)
def test_a_slip_in_these_keys_is_named(keys, cause):
    with pytest.raises(BadInput, match=cause):
        battle(*PAIR, **keys)
