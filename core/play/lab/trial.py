"""One question for the lab: some variants of an encounter, each fought on the same row of seeds."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.engine.rounds import SETTLE
from outflank.core.errors import BadInput
from outflank.core.model.battle import Action, Battle
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.lab.outcome import Outcome
from outflank.core.play.lab.tally import Contrast, Tally
from outflank.core.rules.dungeon.waking import waiting_in_sight
from outflank.core.rules.rulesets import scene_of

USUAL_FIGHTS, USUAL_SEED = 1000, 1


class Variant(NamedTuple):
    name: str
    start: Moment


def variant_of(name: str, start: Moment, battle: Battle) -> Variant:
    """A variant that starts from a changed battle.

    In mid-fight the change is settled as a referee's would be: it may have ended the turn, or the fight.
    """
    pending = battle.pending or ((Action(SETTLE),) if battle.fighting and battle != start.battle else ())
    return Variant(name, replace(start, battle=replace(battle, pending=pending)))


def set_up_of(game: Game) -> int:
    """The index of the last moment before the first round."""
    past = range(game.cursor, -1, -1)
    return next((index for index in past if not (game.moments[index].battle.round or game.moments[index].pause)), 0)


def start_of(game: Game, settled: bool = False) -> int:
    """Where the lab takes a game up: where it stands, or at its set-up if the fight is over.

    With `settled`, that is before any open question, which might make no sense in a variant.
    """
    index = set_up_of(game) if game.battle.over else game.cursor
    while settled and index and game.moments[index].pause:
        index -= 1
    return index


def check_start(battle: Battle) -> None:
    able = {figure.side for figure in (*scene_of(battle).figures, *waiting_in_sight(scene_of(battle))) if figure.fit}
    if battle.over:
        raise BadInput("this fight is over")
    if len(able) < 2 and not battle.fighting:
        if any(figure.waiting and figure.fit for figure in battle.figures):
            raise BadInput("every enemy is waiting out of sight; pick a group to fight")
        empty = next((f'the side "{side}" has none' for side in battle.sides if side not in able), None)
        lack = empty or (f'only "{battle.sides[0]}" has any' if able else "there are no figures")
        raise BadInput(f"a fight needs able figures on two sides, and {lack}")


class Trial:
    """A run of fights for some variants, with its totals so far.

    Fights are counted in the order of their numbers, so a trial that is cut short is not partial to quick ones.
    """

    def __init__(
        self, variants: Sequence[Variant], party: str, fights: int = USUAL_FIGHTS, seed: int = USUAL_SEED
    ) -> None:
        for variant in variants:
            check_start(variant.start.battle)
        self.variants, self.party, self.seed = variants, party, seed
        self.fights = fights  # of each variant; it can be raised, and the trial run on
        self.tallies = [Tally() for _ in variants]
        self.contrasts = [Contrast() for _ in variants]  # against the first
        self.seconds = 0.0
        self.fault = ""  # why it could not go on

    @property
    def battle(self) -> Battle:
        return self.variants[0].start.battle

    @property
    def tally(self) -> Tally:
        return self.tallies[0]

    @property
    def done(self) -> int:
        return self.tally.fights

    def add(self, outcomes: Sequence[Outcome]) -> None:
        """Counts the next fight of every variant."""
        for outcome, tally, contrast in zip(outcomes, self.tallies, self.contrasts, strict=True):
            tally.add(outcome)
            contrast.add(outcomes[0], outcome)
