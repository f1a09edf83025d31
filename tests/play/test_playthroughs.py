"""One short fight under each preset, with every die given. OUTFLANK_REWRITE=1 writes the logs anew."""

import os

import pytest

from helpers.scripted import DATA, Script, battle, man, monster


def classic():
    """An arrow, a flank that is worth nothing, and a goblin who runs."""
    play = Script(
        battle(
            man("Aldric", (5, 5), hp=8, str=13, armor="chain", shield="large"),
            man("Wren", (2, 8), cls="thief", hp=4, dex=16, weapon="bow"),
            monster("Goblin 1", (8, 5), side="goblins", hd="1-1", hp=3, ac=6, move=20, morale=7),
            monster("Goblin 2", (8, 6), side="goblins", hd="1-1", hp=4, ac=6, move=20, morale=7),
            rules="classic",
            map={"width": 11, "height": 10},
        )
    )
    play.fight(3, 3, 2, 5)
    play.act("Goblin 1", "move", at=(6, 5))
    play.act("Goblin 1", "attack", "Aldric", [15, 4])
    play.end_turn()
    play.act("Wren", "attack", "Goblin 2", [9])
    play.act("Aldric", "attack", "Goblin 1", [12, 2, 8])
    play.end_turn(1, 6)
    return play


def glory():
    """Oil, a charge onto a braced spear, a cloven shield and a critical hit."""
    play = Script(
        battle(
            man("Aldric", (5, 5), hp=12, armor="chain", shield="large", weapon="spear"),
            man("Wren", (4, 7), cls="thief", hp=6, dex=13, weapon="dagger", oil=1),
            monster("Ogre", (10, 5), side="ogres", hd="4+1", hp=22, ac=5, attacks=["1d10"], move=30),
        )
    )
    play.fight(2, 5)
    play.end_turn()
    play.act("Wren", "oil", at=(10, 5), answers=[11, 5])
    play.end_turn()
    play.act("Aldric", "brace")
    play.act("Ogre", "charge", "Aldric", ["Fend", 2])
    play.end_turn()
    play.act("Ogre", "attack", "Aldric", [10, 8, "Use the shield", 15, 6, 1])
    while play.battle.turn.step != "Melee":
        play.end_turn()
    play.act("Aldric", "attack", "Ogre", [20, 6, 6])
    return play


def evade():
    """Armor that soaks each die, a notched sword and a natural 20 that cleaves."""
    play = Script(
        battle(
            man("Brand", (5, 5), hp=10, str=16, dex=13, armor="chain", kit=["helmet"], shield="small"),
            monster("Rat 1", (6, 5), side="rats", hp=3, ac=7),
            monster("Rat 2", (6, 6), facing="NW", side="rats", hp=4, ac=7),
            rules="evade",
        )
    )
    play.fight(4, 5, 1, 6, 5)
    play.act("Rat 1", "attack", "Brand", [12])
    play.end_turn()
    play.act("Rat 2", "attack", "Brand", [12, 3])
    play.end_turn()
    play.act("Brand", "attack", "Rat 1", [1, 5])
    play.end_turn(6, 2, 1)
    play.act("Brand", "attack", "Rat 1", [20])
    return play


def ultrablue():
    """A bolt, a Glance, a trip and a Crit, with no damage rolled for any weapon."""
    play = Script(
        battle(
            man("Hild", (5, 5), hp=9, str=13, armor="chain", weapon="axe"),
            man("Mab", (2, 5), cls="magic-user", hp=4, weapon="staff"),
            monster("Gnoll", (6, 5), side="gnolls", hd="2", hp=13, ac=5, attacks=["2d4"]),
            rules="ultrablue",
        )
    )
    play.fight(4, 4)
    play.act("Mab", "bolt", "Gnoll", [14, 5])
    play.act("Hild", "attack", "Gnoll", [6])
    play.end_turn()
    play.act("Gnoll", "attack", "Hild", [20])
    play.end_turn(6, 1)
    play.act("Hild", "trip", "Gnoll", [15])
    play.end_turn()
    play.act("Gnoll", "stand")
    play.act("Gnoll", "attack", "Hild", [1, 5, 2])
    play.act("Hild", "attack", "Gnoll", [20])
    return play


@pytest.mark.parametrize("fight", [classic, glory, evade, ultrablue])
def test_a_scripted_fight_gives_the_log_that_was_checked_against_the_rules(fight):
    log = "".join(f"{event.text}  [{' '.join(event.rules)}]\n" for event in fight().events)
    kept = DATA / "playthroughs" / f"{fight.__name__}.txt"
    if os.environ.get("OUTFLANK_REWRITE"):
        kept.write_text(log, encoding="utf-8")
    assert log == kept.read_text(encoding="utf-8")
