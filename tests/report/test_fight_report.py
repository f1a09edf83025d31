"""What the report says, of fights whose every roll is typed."""

from math import comb

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from helpers.games import begun
from helpers.scripted import DATA, battle, man, monster
from outflank.core.files.opening import open_game
from outflank.core.model.battle import Action
from outflank.core.model.dice import read_hit_dice
from outflank.core.model.gear import Armor, Weapon
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game
from outflank.core.report import gear
from outflank.core.report.experience import award, shares
from outflank.core.report.fight_report import Account, report
from outflank.core.report.luck import luck_of
from outflank.core.report.markdown import markdown, plain
from outflank.core.report.prose import names_listed
from outflank.core.rules.rulesets import scene_of


def strike(game, attacker, target, d20, damage):
    while not game.battle.turn.includes(game.scene[attacker]) or not game.scene[attacker].attacks_left:
        game.end_turn()
    game.act(Action("attack", attacker, target), d20)
    game.answer(damage)


def table(says, title):
    return next(each for each in says.tables if each.title == title)


def said(passages):
    return " ".join(part for passage in passages for part in passage if part).replace("\u00a0", " ")


def written(says):
    return markdown(Account(says.title, says.subtitle, says.secrets, [], [], [says]), "images")


@pytest.fixture
def two_rounds():
    """Ann and Bo wound an ogre and kill an orc, the ogre kills Bo, and in round 2 Ann kills the ogre."""
    game = begun(
        man("Ann", (3, 5)),
        man("Bo", (3, 6), hp=4),
        man("Porter", (0, 0), cls="normal-man", hp=3, morale=12),
        monster("Orc 1", (4, 6), hp=3),
        monster("Ogre", (4, 5), hp=11, hd="4+1"),
    )
    for blow in ((0, 4, 15, 5), (1, 3, 20, 6), (4, 1, 15, 4), (0, 4, 15, 6)):
        strike(game, *blow)
    return game


def test_each_round_is_told_with_its_map(two_rounds):
    says = report(two_rounds)
    start, first, second = says.story.rounds
    assert (says.headline, says.rounds) == ("Victory: Party", 2)
    assert said(start.passages) == "Party: Ann, Bo and Porter. Foes: Orc 1 and Ogre."
    assert said(first.passages) == "Bo fells Orc 1 with a natural 20. Ogre fells Bo. Wounded: Ogre (5)."
    assert said(second.passages) == "Ann fells Ogre."
    hit_points = [[figure.hp for figure in each.sight.scene.battle.figures] for each in says.story.rounds]
    assert hit_points == [[20, 4, 3, 3, 11], [20, 0, 3, 0, 6], [20, 0, 3, 0, 0]]


def test_the_chart_follows_each_side_and_the_turning_points_lie_on_it(two_rounds):
    story = report(two_rounds).story
    assert {side: [left for _, left in line] for side, line in story.hit_points.items()} == {
        "party": [27, 23],
        "foes": [14, 9, 6, 0],
    }
    assert [said([each.passage]) for each in story.turnings] == [
        "Round 1. Ann wounds Ogre. Foes: 9 of 14 hp left.",
        "Round 1. Bo fells Orc 1 with a natural 20. Foes: 6 of 14 hp left.",
        "Round 1. Ogre fells Bo. Party: 23 of 27 hp left.",
        "Round 2. Ann fells Ogre. Foes: 0 of 14 hp left.",
    ]
    assert {(each.time, each.left) for each in story.turnings} <= {
        *story.hit_points["party"],
        *story.hit_points["foes"],
    }


def test_losses_give_what_each_figure_had_kept_and_dealt(two_rounds):
    rows = {row[1]: row[2:] for row in table(report(two_rounds), "Losses").rows if len(row) > 1}
    assert rows["Ann"] == ("20", "20", "11", "1", "")
    assert rows["Bo"] == ("4", "0", "3", "1", "slain")  # only the 3 hp that the orc had


def test_experience_is_shared_by_the_living_and_a_retainer_has_half(two_rounds):
    says = report(two_rounds)
    assert table(says, "Experience").rows == [("Orc", "1", "1", "10", "10"), ("Ogre", "4+1", "1", "125", "125")]
    assert table(says, "Shares").note.aside.startswith("Our ruling:")
    assert table(says, "Shares").rows == [("Ann", "full", "90"), ("Porter", "half", "45")]


def test_a_crowd_is_counted_and_not_named():
    names = ["Orc 1", "Chief", "Orc 2", "Rat 1", "Orc 3", "Rat 2"]
    assert names_listed(names, 3) == "Orc\u00a0×3, Chief, Rat 1 and Rat 2"


def test_the_award_follows_the_classic_table():
    classic = {"1/2": 5, "1-1": 5, "1": 10, "1+1": 15, "2-1": 15, "2": 20, "2+2": 25, "3": 35, "3+1": 50, "4": 75}
    classic |= {"4+1": 125, "5": 175, "5+1": 225, "6": 275, "6+3": 350, "7": 450, "7+1": 450, "8": 650, "9": 900}
    classic |= {"10+1": 900, "11": 1100, "13": 1350, "16": 1350, "17": 2000, "20+1": 2000, "21": 2500, "23": 3000}
    assert {dice: award(read_hit_dice(dice)) for dice in classic} == classic


def test_hirelings_on_their_own_share_alike_and_beasts_get_nothing():
    band = battle(man("A", (0, 0), morale=8), man("B", (1, 0), morale=8), monster("Dog", (2, 0), side="party"))
    assert [(each.name, half, points) for each, half, points in shares(25, band.figures)] == [
        ("A", False, 12),
        ("B", False, 12),
    ]


def test_a_foe_that_a_third_side_fells_is_worth_nothing():
    game = begun(man("Ann", (3, 5)), monster("Orc", (4, 5), hp=3), monster("Bear", (5, 5), hp=3, hd="4", side="wild"))
    strike(game, 2, 1, 15, 3)
    assert table(report(game), "Experience").rows == []


def test_a_changed_roll_leaves_no_trace():
    game = begun(man("Ann", (3, 5)), man("Bo", (3, 6)), monster("Orc", (4, 5), hp=5), monster("Rat", (9, 9)))
    strike(game, 0, 2, 15, 6)
    game.change_roll(1, 2)
    says = report(game)
    assert (says.headline, said(says.story.rounds[1].passages)) == ("Undecided", "Wounded: Orc (2).")
    assert [left for _, left in says.story.hit_points["foes"]] == [25, 23]
    assert table(says, "Losses").rows[1][4:6] == ("2", "")


def test_the_referee_may_add_and_take_away_figures():
    game = begun(man("Ann", (3, 5)), monster("Orc", (4, 5), hp=5), monster("Rat", (9, 9), hp=2))
    ann, orc, _ = game.battle.figures
    game.edit("Swap", replace(game.battle, figures=(ann, orc, replace(orc, id=7, name="Wolf", at=(8, 8), hp=4))))
    says = report(game)
    assert said(says.story.rounds[1].passages) == "Wolf joins the fight."
    assert [left for _, left in says.story.hit_points["foes"]] == [7, 9]


def test_what_was_used_up_and_broken_is_found_by_comparing():
    (before,) = battle(man("Ann", (0, 0), oil=3, shield="large", armor="chain", spare=["dagger"])).figures
    after = replace(
        before, oil=1, ammo=19, shield=None, spare=(), weapon=Weapon("sword", notches=2), armor=Armor("chain", wear=1)
    )
    assert gear.used_up(before, after) == ["2 flasks of oil", "1 shot"]
    assert gear.broken(before, after, lying={"dagger"}) == [
        "dagger (on the ground)",
        "large shield (destroyed)",
        "sword (2 notches)",
        "chain (1 point battered off)",
    ]
    assert gear.used_up(after, after) == gear.broken(after, after) == []


@pytest.mark.parametrize(
    ("rules", "costs", "total"),
    [("evade", ["50 gp and 6 days", "25 gp and 3 days"], ("In all", "", "75 gp")), ("glory", ["no set price"] * 2, ())],
)
def test_the_repair_bill_is_25_gp_a_point_where_the_rules_set_a_price(rules, costs, total):
    start = battle(*(man(name, (x, 0)) for x, name in enumerate("ABCD")), rules=rules)
    states = zip(start.figures, (2, 1, 0, 3), (9, 9, 9, 0), strict=True)
    figures = [replace(each, armor=Armor("plate", wear=wear), hp=hp) for each, wear, hp in states]
    bill = gear.repair_bill(scene_of(start), figures)
    assert ([row[2] for row in bill.rows], bill.total) == (costs, total)


def ambush(ogre_hp=37, company=1):
    """An ogre in plain sight, and behind a wall whatever else is asked for."""
    plan = {"walls": [[10, 0, 10, 9], [10, 10, 10, 20]], "doors": [{"wall": [10, 9, 10, 10], "secret": True}]}
    others = [
        monster("Lurker", (5, 9), hidden=True, side="ghosts"),
        monster("Cook", (15, 5), notes="Poisons the soup."),
    ]
    game = begun(
        man("Ann", (3, 5), notes="Is the heir."),
        monster("Ogre", (4, 5), hp=ogre_hp, hd="4+1"),
        *others * company,
        map=plan,
        notes="The floor is false.",
    )
    strike(game, 0, 1, 15, 5)
    game.note("Fudged that one.")
    strike(game, 1, 0, 15, 2)
    return game


def test_the_players_version_keeps_the_referees_secrets():
    referees, players = (report(ambush(), players) for players in (False, True))
    for secret in ("Lurker", "Ghosts", "Cook", "floor is false", "Fudged", "37", "32", "Ogre\u00a0(5)"):
        assert secret in written(referees) and secret not in written(players)
    assert "Wounded: Ann\u00a0(2), Ogre." in written(players)
    assert list(players.story.hit_points) == ["party"] and players.sides == ("party", "foes")
    for episode in players.story.rounds:
        shown = episode.sight.scene.battle
        assert ([figure.name for figure in shown.figures], shown.map.doors) == (["Ann", "Ogre"], ())


def test_the_players_version_is_the_same_whatever_the_secrets_are():
    assert written(report(ambush(), True)) == written(report(ambush(ogre_hp=90, company=0), True))


def test_in_a_long_fight_the_party_misses_no_glimpse():
    game = begun(man("Ann", (0, 5)), monster("Orc", (8, 5)), monster("Spy", (19, 19), hidden=True))
    ann, orc, spy = game.battle.figures
    moments = [game.moments[-1]] * 900
    for step in (450, 451):
        glimpse = replace(moments[0], battle=replace(game.battle, figures=(ann, orc, replace(spy, hidden=False))))
        longer = Game([*game.moments, *moments[:step], glimpse, *moments[step:]], 1, len(game.moments) + 900)
        assert "Spy" in written(report(longer, True))
    assert "Spy" not in written(report(game, True))


def test_rounds_in_which_nothing_moves_share_a_map_of_the_ground_that_was_fought_over():
    game = begun(man("Ann", (50, 50)), monster("Orc", (51, 50), hp=20), map={"width": 90, "height": 90})
    for damage in (2, 3, 4):
        strike(game, 0, 1, 15, damage)
    while game.battle.round < 4 or not game.battle.turn.includes(game.scene[0]):
        game.end_turn()
    game.act(Action("move", 0, at=(48, 50)))
    maps = report(game).maps
    assert [each.title for each in maps] == ["At the start", "Rounds 1–3", "Round 4"]
    assert said(maps[1].passages) == "1. Wounded: Orc (2). 2. Wounded: Orc (3). 3. Wounded: Orc (4)."
    assert {each.area[2:] for each in maps} == {(10, 10)} and all(42 < each.area[0] <= 48 for each in maps)


@pytest.mark.parametrize("count", [3, 14])
def test_the_turning_points_miss_no_death_of_a_character_or_a_leader(count):
    names = [f"Squire {letter}" for letter in "ABCDEFGHIJKLMN"[:count]]
    squires = [man(name, (x, 0), hp=1, conditions=["asleep"]) for x, name in enumerate(names)]
    giants = [monster(f"Giant {n}", (n, 9), hp=50) for n in range(9)]
    game = begun(man("Ann", (3, 5), hp=90), *squires, monster("Runt", (9, 5), hp=1, leader=True), *giants)
    for figure in game.battle.figures[1:-1]:
        game.edit("Slay", game.scene.with_figure(replace(figure, hp=0)).battle)
    told = said(each.passage for each in report(game).story.turnings)
    assert all(f"{name} falls" in told for name in (*names, "Runt"))


def test_before_a_fight_there_is_only_the_opening_map():
    says = report(open_game(DATA / "skirmish.toml"))
    assert (says.headline, len(says.story.rounds), says.tables) == ("No fight yet", 1, [])


@pytest.mark.parametrize("name", ["mirror.toml", "skirmish.toml"])
def test_a_fight_of_bots_adds_up(name):
    game = open_game(DATA / name, 3)
    play_out(game)
    says, text = report(game), written(report(game))
    assert [each.title for each in says.story.rounds[1:]] == [f"Round {n + 1}" for n in range(game.battle.round)]
    assert says.story.rounds[-1].sight.scene.battle.figures == game.battle.figures
    for side, line in says.story.hit_points.items():
        fighting = (each for each in game.battle.figures if each.able and "broken" not in each.conditions)
        assert line[-1][1] == sum(each.hp for each in fighting if each.side == side)
    for event in (each for each in game.log if each.kind == "down"):
        assert game.scene[event.target].name in said(says.story.rounds[event.round].passages) and "fell" in text


def shown(text):
    """The text of each paragraph, heading and cell as a reader sees it."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    return [
        "".join(child.content for child in token.children if child.type == "text") for token in tokens if token.children
    ]


@pytest.mark.parametrize(
    "name",
    ["Zoë <b>Bold</b>", "A & B &amp; C", "Pipe | Dream", "*Star* _low_ `tick`", "[x](y) \\ ~~z~~", "1. First", "- #"],
)
def test_markdown_shows_a_name_as_typed(name):
    game = begun(man(name, (3, 5)), monster("Orc", (4, 5), hp=3), title=name)
    strike(game, 0, 1, 15, 3)
    texts = shown(written(report(game)))
    assert texts.count(name) == 3  # the title, the losses and the shares
    assert f"{name} fells Orc." in texts and shown(plain(name)) == [name]


def test_luck_stays_exact_over_thousands_of_rolls():
    # An even number of fair tosses falls short of half, or meets it, half the time plus half the chance of meeting it.
    assert luck_of([10] * 6000, 3000).chance == pytest.approx(0.5 + comb(6000, 3000) / 2**6001)
    assert luck_of([10] * 3000 + [20] * 5, 0).chance == 0
