"""Games to play with no window."""

from helpers.scripted import battle, man, monster
from helpers.window_user import PARTY_FIRST, seed_rolling
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game


def begun(*figures, dice=PARTY_FIRST, rules="classic", **keys):
    game = Game.of(battle(*figures, rules=rules, **keys), seed_rolling(*dice))
    game.fight()
    return game


def typed(game, *totals):
    """The questions that those totals answer."""
    asked = []
    for total in totals:
        asked.append(game.request.why)
        game.answer(total)
    return asked


def texts(game):
    return [event.text for event in game.log]


def melee(rules, **keys):
    party = [
        man("Ada", (4, 4), shield="small", spare=["bow"], items=["potion"], **keys),
        man("Bo", (4, 5), weapon="spear", oil=2, **keys),
        man("Cy", (3, 6), cls="elf", weapon="bow", **keys),
    ]
    foes = [monster(f"Orc {n}", (7, 3 + n), hp=6, morale=8, attacks=["1d4", "1d4"], **keys) for n in range(4)]
    return battle(*party, *foes, rules=rules, add=["morale", "magic", "oil"])


def played(start, seed):
    game = Game([start], seed)
    play_out(game)
    return game
