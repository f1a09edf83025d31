"""One turn played by bots, for tests of what they choose."""

from msgspec.structs import replace

from helpers.scripted import battle
from outflank.core.model.battle import Turn
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game

TACTICAL = {"rules": "classic", "add": ["tactics", "reach", "oil", "options.brace", "options.charge"]}


def party(figure):
    return figure.side == "party"


class Turned:
    """One turn for the party, played by bots, with every other side standing by."""

    def __init__(self, *figures, allows=("stance", "move", "melee", "missile", "magic"), seed=1, fires=(), **keys):
        start = battle(*figures, **(TACTICAL | keys))
        turns = (Turn("party", allows), Turn("foes"))
        self.game = Game.of(replace(start, fighting=True, round=1, turns=turns, fires=fires), seed)
        player = BotPlayer(self.game)
        while self.game.battle.round == 1 and player.step(party if not self.game.request else lambda _: True):
            pass
        self.deeds = [moment.label for moment in self.game.moments[1:] if moment.label != "End turn"]
        self.reasons = [event.text for event in self.game.log if event.kind == "reason"]

    def __getitem__(self, name):
        return next(figure for figure in self.game.battle.figures if figure.name == name)
