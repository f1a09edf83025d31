"""Files of format 1. They are never written again: later releases must open them as they are."""

import re

from helpers.scripted import DATA
from outflank.core.board.map import Cover, Door, Height, Light, Map
from outflank.core.files.encounter import read_encounter
from outflank.core.files.house_rules import rules_file
from outflank.core.files.opening import open_game
from outflank.core.model.dice import Dice, HitDice
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Armor, ArmorKind, Item, Shield, Weapon, WeaponKind
from outflank.core.model.house import HouseModifier, Spell
from outflank.core.play.fog.knowledge import Knowledge

KEPT = DATA / "format-1"


def test_the_encounter_opens_with_its_words_and_its_map():
    bridge = open_game(KEPT / "encounter.toml").battle
    assert (bridge.title, bridge.hint) == ("The toll bridge", "Try the oil.")
    assert bridge.notes == "The troll wants a copper a head.\nIt takes goats."
    assert bridge.map == Map(
        12, 8, outdoors=True, dark=True, walls=((4, 0, 6.5, 2),), doors=(Door((9, 3, 9, 4), open=True),),
        rock=((0, 0, 2, 1),), rough=((4, 6, 3, 2),), exits=((11, 7, 1, 1),), heights=(Height((4, 3, 4, 2), 1),),
        cover=(Cover((10, 0, 2, 2), 3),), lights=(Light((5, 3), 20),),
    )  # fmt: skip


def test_the_encounter_opens_with_its_rules_and_tables():
    rules = open_game(KEPT / "encounter.toml").battle.rules
    assert {"ultrablue", "oil", "options.kick"} <= set(rules.parts)
    assert {"options.head-butt", "notches"}.isdisjoint(rules.parts)
    assert (rules.title, dict(rules.settings)) == ("Tuesday night", {"grid.diagonals": "5-10-5", "order.ties": "party"})
    assert rules.weapons[-1] == WeaponKind("dart", Dice(1, 3), "javelin", 1, 1, "thrown", (15, 30, 45), 5, "pierce")
    assert rules.armors[-1] == ArmorKind("scale", 6, 25, 7, 2, 13, 5, 350, absorb=1)
    assert rules.spells[-1] == Spell(
        "Éclair", "A crack of white light.", 0, "line", 30, "hurt", save=True, dice=Dice(2, 6), element="electricity"
    )
    assert rules.mishaps == (Spell("Oops", effect="trip", centre="nearest-ally"),)
    assert rules.modifiers == (
        HouseModifier("Coup de grâce", 2, "damage", "rear", "mounted", "prone", "sword", "melee", 5, 10),
    )


def test_the_encounter_opens_with_every_key_of_its_figures():
    ysolde, troll = open_game(KEPT / "encounter.toml").battle.figures
    assert ysolde == Figure(
        id=0, name="Ysolde", side="party", at=(2, 3), facing=3, character_class="elf", level=3, hp=9, max_hp=14,
        scores=(13, 16, 9, 17, 8, 12), leader=True, humanoid=True, infravision=True,
        armor=Armor("scale", plus=1, notches=2, damaged=True, wear=1, plus_lost=1, quality="good"),
        kit=("helmet", "greaves"), damaged_kit=("greaves",), shield=Shield("small", 2, "poor"),
        weapon=Weapon("sword", plus=1, notches=1, count=2, quality="superb", crit="disarm"), off_hand=Weapon("torch"),
        spare=(Weapon("dagger", 2), Weapon("dart", count=6), Weapon("bow", unstrung=True)),
        ammo=7, oil=2, lantern=True, evade_base=12, evade_skill=1, load=4.5,
        items=(Item("potion", 2, heals=Dice(1, 6, 1)), Item("acid", hurts=Dice(1, 4)), Item("rope")),
        coins=120, baggage=80, days_untended=30, repair_price=400, spells=("Knit", "Éclair"), slots_used=1,
        conditions=frozenset({"mounted"}), habits=(("options.parry", "always"),), notes="Owes the troll money.",
    )  # fmt: skip
    assert troll == Figure(
        id=1, name="Troll", side="monsters", at=(6, 3), facing=6, size=2, hd=HitDice(6, 3), hp=30, max_hp=30, ac=4,
        thac0=13, save_as=("fighter", 6), attacks=(Dice(1, 6), Dice(1, 6), Dice(1, 10)), move=40, morale=10,
        group="bridge", humanoid=True, immune=("cold",), resistant=("pierce",), vulnerable=("fire",),
    )  # fmt: skip


def test_the_house_rules_open_whole():
    rules = rules_file(KEPT / "house-rules.toml").open()
    weapons = {kind.name: kind for kind in rules.weapons}
    assert (rules.preset, rules.title) == ("glory", "Tuesday night")
    assert {"magic", "surprise"} <= set(rules.parts) and "options.head-butt" not in rules.parts
    assert dict(rules.settings) == {"criticals.dice": "1d8", "grid.arcs": "3-4-1"}
    assert (weapons["sword"].dice, weapons["war-dart"].ranges) == (Dice(1, 10), (15, 30, 45))
    assert (rules.spells[-1].name, rules.spells[-1].dice) == ("Éclair", Dice(2, 6))
    assert rules.modifiers == (HouseModifier("Backstab", 2, "damage", "rear", weapon="dagger"),)


def test_the_saved_battle_opens_at_its_prompt_with_its_past_and_its_future():
    game = open_game(KEPT / "paused.outflank")
    assert (game.battle.title, game.seed, game.battle.round) == ("Paused at the shield", 2024, 1)
    assert (game.request.rule, game.request.options) == ("cloven-shield.negate", ("Use the shield", "Take 7 damage"))
    assert [(figure.hp, figure.oil) for figure in game.battle.figures] == [(12, 0), (6, 1), (17, 0)]
    assert [(fire.at, fire.splashed) for fire in game.battle.fires] == [((6, 4), (2,))]
    assert (game.log[-1].kind, game.log[-1].amount, game.log[-1].typed) == ("hit", 15, True)
    assert [figure.hp for figure in game.moments[0].battle.figures] == [12, 6, 22]
    game.redo()
    assert game.battle.figures[0].hp == 5


def test_the_saved_battle_can_be_played_on():
    game = open_game(KEPT / "paused.outflank")
    game.answer(1)
    assert (game.request, game.battle.figures[0].hp) == (None, 5)


def test_the_examples_in_the_docs_load():
    page = (DATA.parent.parent / "docs" / "files.md").read_text(encoding="utf-8")
    example = read_encounter("\n".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)))
    assert (len(example.figures), example.rules.modifiers[0].name) == (3, "Backstab")


def test_a_spell_that_was_kept_as_a_mark_runs_out_when_it_would_have():
    game = open_game(KEPT / "enchanted.outflank")
    gnoll = game.battle.figures[1]
    assert game.initiative == (("party", 6), ("gnolls", 1))
    assert (gnoll.conditions, gnoll.marks, gnoll.applied[0].rounds) == ({"held", "defenseless"}, (), 2)
    while game.battle.figures[1].helpless:
        game.end_turn()
    assert game.battle.round == 4 and "Gnoll 1 is no longer held." in [event.text for event in game.log]


def test_the_players_hear_of_an_old_battle_what_they_heard_at_the_time():
    heard = [event.text for event in Knowledge(open_game(KEPT / "enchanted.outflank")).latest(20)]
    assert heard[2:] == [
        "Gnoll 1 saves against spells: failed.",
        "Gnoll 1 is held fast.",
        "Gnoll 2 draws the axe.",
        "Round 2.",
    ]


def test_a_spell_that_lingers_and_one_that_waits_for_its_save_go_on():
    game = open_game(KEPT / "mid-spell.outflank")
    (embers,) = game.battle.zones
    assert (embers.power.name, embers.power.damage, len(embers.squares), embers.rounds_left) == (
        *("Ember Bed", Dice(1, 4), 9, 4),
    )
    assert {"classes", "spells"} & set(game.battle.rules.parts) == {"classes"}
    while game.request:
        assert game.request.why == "Gnoll saves against spells"
        game.answer(1)
    assert "held" in game.battle.figures[1].conditions
