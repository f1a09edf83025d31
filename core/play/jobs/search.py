"""Finding the foes that give a job its danger: a guess, and then one fight after another in the lab."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Moment
from outflank.core.play.jobs.belief import Belief, Record
from outflank.core.play.jobs.job import Job
from outflank.core.play.jobs.muster import MOST_FOES, Levy, Muster, Shape, choose_levy
from outflank.core.play.jobs.seeded import SeededRandom
from outflank.core.play.jobs.staging import Stage
from outflank.core.play.jobs.strength import Strength
from outflank.core.play.lab import estimates
from outflank.core.play.lab.fights import fight
from outflank.core.play.lab.outcome import seed_of
from outflank.core.play.lab.rooms import encounter_of
from outflank.core.play.setup.formation import PARTY
from outflank.core.rules.rulesets import scene_of
from outflank.core.work import Work, finish

BATCH = 3  # fights between two changes of the foes
FEWEST = 6  # fights against the foes that are settled on
CLOSE_ENOUGH = 0.04  # of strength; foes that are so near to what is wanted are left as they are
OUT_OF_REACH = 0.2  # of strength; a band that cannot come so near gives way to another
OTHER_NUMBERS = 0.6  # what a fight against more or fewer foes counts for, since the closed form is not exact
OTHER_BAND = 0.15  # and one against another band
MOST_BANDS = 3
WALKOVER, ROUT = 0.2, 0.4  # the winners' share lost, under which the party or its foes have won clearly


class Outcome(NamedTuple):
    won: bool
    deaths: int  # in the party
    clear: bool  # whether the winners lost little


def _share_lost(before: Sequence[Figure], end: Battle) -> float:
    """How much of some figures is gone, from 0 to 1. Being put out of the fight counts for more than the wounds."""
    now = {each.id: each for each in end.figures}
    fresh = [each for each in before if each.fit]
    left = [
        (was, now[was.id]) for was in fresh if now[was.id].escaped or (now[was.id].fit and not now[was.id].on_the_run)
    ]
    return 1 - sum(0.4 + 0.6 * min(1, each.hp / was.hp) for was, each in left) / len(fresh)


def try_once(job: Job, seed: int) -> Outcome:
    """Has bots play a job once, and a delve room after room with no rest."""
    battle: Battle = job.battle
    for number, room in enumerate(job.rooms or ("",)):
        if room and not any(each.fit and each.group == room for each in battle.figures):
            continue  # they came to an earlier fight
        battle = fight(Moment(encounter_of(battle, room) if room else battle), seed + number).battle
        if battle.winner != PARTY:
            break
    won, own = battle.winner == PARTY, {each.id for each in job.battle.figures if each.side == PARTY}
    lost = _share_lost([each for each in job.battle.figures if (each.id in own) == won], battle)
    deaths = sum(each.doomed for each in battle.figures if each.id in own)
    return Outcome(won, deaths, lost < (WALKOVER if won else ROUT))


def _shape(stage: Stage, members: int) -> Shape:
    site, order = stage.site, stage.order
    if order.kind == "lair":
        return Shape(1, max(3, members), 1.05, beast=True)
    rooms, most = len(site.posts), min(MOST_FOES - 4, 2 * members + 2)
    fewest = max(rooms + 1, members * (1 if order.danger == "easy" else 2) // 3 + 1)
    volleys = order.kind != "escort"  # one bolt at the ward would decide it, before the party had moved
    return Shape(fewest, most, 0.6 if order.last else 0.5, rooms, site.largest, site.space, volleys)


class _Search:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._danger = stage, stage.order.danger
        self._strength = Strength(scene_of(stage.battle))
        self._shape = _shape(stage, len(self._strength.party))
        self._dice = SeededRandom(~stage.order.seed)
        self._seed = self._dice.seed()
        self._fought: dict[tuple[Levy, Muster], list[Outcome]] = {}
        self._belief = Belief(-stage.setting.edge)

    def guess(self) -> Work[Job]:
        """Chooses the first foes, by the closed form alone."""
        self._levy = yield from self._choose_levy()
        self._take_up(self._levy.nearest(self._belief.strength_for(self._danger)))
        return self.job

    def _choose_levy(self) -> Work[Levy]:
        wanted = self._belief.strength_for(self._danger)
        return choose_levy(self._stage.bands, self._strength, wanted, self._shape, self._seed)

    @property
    def job(self) -> Job:
        """The job as it stands, with the fights that were played against these very foes."""
        same = self._fought.get((self._levy, self._muster), [])
        wins, deaths = sum(each.won for each in same), sum(each.deaths for each in same)
        searched = sum(map(len, self._fought.values()))
        # Whatever the curves say, the chance stays within what the fights against these very foes allow.
        own = estimates.chance(wins, len(same)) if same else None
        chance = self._belief.chance(self._muster.strength)
        chance = round(min(max(chance, own.low), own.high) if own else chance, 3)
        return replace(self._job, fights=len(same), wins=wins, deaths=deaths, chance=chance, searched=searched)

    def is_sure(self, doubt: float, fewest: int) -> bool:
        job = self.job
        sure = self._belief.sureness(self._muster.strength, self._danger) >= 1 - doubt
        return sure and job.wins > 0 and job.fights >= fewest

    def fight(self) -> None:
        self._fought.setdefault((self._levy, self._muster), []).append(try_once(self._job, self._dice.seed()))
        self._weigh()

    def _weigh(self) -> None:
        """Works out the belief again, with each fight counted by how like the present foes its own were."""
        records = []
        for (levy, muster), outcomes in self._fought.items():
            trust = (
                OTHER_BAND if levy is not self._levy else OTHER_NUMBERS if muster.number != self._muster.number else 1
            )
            count = Counter((each.won, each.clear) for each in outcomes)
            grades = (True, True), (True, False), (False, False), (False, True)
            records.append(Record(muster.strength, *(trust * count[each] for each in grades)))
        self._belief = Belief(-self._stage.setting.edge, records)

    def _take_up(self, muster: Muster) -> None:
        self._muster, self._job = muster, self._stage.job(self._levy.foes, muster)
        self._weigh()

    def adjust(self, may_change_band: bool) -> None:
        """Moves to the foes that now seem nearest to the danger."""
        wanted = self._belief.strength_for(self._danger)
        muster = self._levy.nearest(wanted)
        bands = len({levy for levy, _ in self._fought})
        if abs(muster.strength - wanted) > OUT_OF_REACH and may_change_band and bands < MOST_BANDS:
            levy = finish(self._choose_levy())
            if abs(levy.nearest(wanted).strength - wanted) < abs(muster.strength - wanted):
                self._levy = levy
                self._take_up(levy.nearest(wanted))
                return
        if abs(self._muster.strength - wanted) > abs(muster.strength - wanted) + CLOSE_ENOUGH:
            self._take_up(muster)

    def ease(self) -> bool:
        """Weakens foes that the party has never beaten, and returns whether they could be."""
        muster = self._levy.nearest(
            min(self._muster.strength - 3 * CLOSE_ENOUGH, self._belief.strength_for(self._danger))
        )
        weaker = muster.strength < self._muster.strength
        if weaker:
            self._take_up(muster)
        return weaker


def guess(stage: Stage) -> Work[Job]:
    """The job with which `search` begins."""
    return _Search(stage).guess()


def search(stage: Stage, fights: int) -> Iterator[Job]:
    """Yields a job by the closed form alone, and then the best so far after each fight.

    It stops early once it is sure of the danger. It goes on past `fights`, against ever weaker foes, until the party
    has won at least once.
    """
    state, fewest = _Search(stage), max(FEWEST, fights // 4)
    yield finish(state.guess())
    for number in range(1, fights + 1):
        state.fight()
        if state.is_sure(1.5 / max(fights, 30), fewest):
            yield state.job
            return
        if number % BATCH == 0 and number + fewest <= fights:
            state.adjust(may_change_band=2 * number <= fights)
        yield state.job
    while fights and not state.job.wins and (state.job.fights < 2 * FEWEST or state.ease()):
        state.fight()
        yield state.job


def measuring(job: Job, fights: int) -> Iterator[Job]:
    """Yields a job after each of some more fights, with its foes left as they are."""
    for _ in range(fights):
        won, deaths, _ = try_once(job, seed_of(job.order.seed, job.fights))
        fought, wins = job.fights + 1, job.wins + won
        job = replace(job, fights=fought, wins=wins, deaths=job.deaths + deaths, chance=wins / fought)
        yield job
