"""One question for the lab: some variants of an encounter, each fought on the same row of seeds."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.engine.rounds import SETTLE
from outflank.core.errors import BadInput
from outflank.core.model.battle import Action, Battle
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.lab.estimates import Z
from outflank.core.play.lab.outcome import Outcome
from outflank.core.play.lab.tally import Contrast, Measured, Tally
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
    """Refuses a battle in which there is no fight to be had."""
    scene = scene_of(battle)
    able = {figure.side for figure in (*scene.figures, *waiting_in_sight(scene)) if figure.fit}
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
    `z` and `clear_z` are as for `Contrast`.
    """

    def __init__(
        self,
        variants: Sequence[Variant],
        party: str,
        fights: int = USUAL_FIGHTS,
        seed: int = USUAL_SEED,
        z: float = Z,
        clear_z: float = Z,
    ) -> None:
        for variant in variants:
            check_start(variant.start.battle)
        self.variants, self.party, self.seed = variants, party, seed
        self.fights = fights  # of each variant; it can be raised, and the trial run on
        self.tallies = [Tally(z) for _ in variants]
        self.contrasts = [Contrast(z, clear_z) for _ in variants]  # against the first
        self._baseline: list[Measured] = []  # the first variant's fights, for the others to be paired with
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
        """The fights that every variant has had."""
        return min(tally.fights for tally in self.tallies)

    @property
    def total(self) -> int:
        """The fights of all the variants together."""
        return sum(tally.fights for tally in self.tallies)

    def wanted(self, variant: int) -> int:
        """How many fights a variant is to have, as far as is known yet."""
        return self.fights

    @property
    def left(self) -> int:
        """How many more fights are known to be wanted. The trial is finished when there are none."""
        return sum(max(0, self.wanted(variant) - tally.fights) for variant, tally in enumerate(self.tallies))

    @property
    def progress(self) -> float:
        """How far it has got, from 0 to 1."""
        return self.total / (self.fights * len(self.variants))

    def add(self, outcome: Outcome, variant: int = 0) -> None:
        """Counts a variant's next fight. The first variant must have had that fight already."""
        if variant:
            self.contrasts[variant].add(self._baseline[self.tallies[variant].fights], Measured.of(outcome))
        elif len(self.variants) > 1:
            self._baseline.append(Measured.of(outcome))
        self.tallies[variant].add(outcome)
