"""The jobs on offer, the villain's growing strength, and setting out."""

from msgspec.structs import replace

from outflank.core.campaign.record import Campaign
from outflank.core.campaign.tables import tables
from outflank.core.errors import Illegal
from outflank.core.files.jobs import LARGEST_SEED
from outflank.core.play.game.game import ON_A_JOB, Game
from outflank.core.play.jobs.job import KINDS, Danger, Job, Order
from outflank.core.play.jobs.seeded import SeededRandom
from outflank.core.rules.base.rest import NO_REST


def is_last(campaign: Campaign) -> bool:
    """Whether the next job is the last battle."""
    return len(campaign.chapters) + 1 >= tables().jobs


def setback(danger: Danger) -> int:
    """The strength that the villain loses when a job is won."""
    return tables().enemy.setback[danger]


def enemy_strength(campaign: Campaign, more_days: int = 0) -> int:
    """It grows by 1 a day and with each job that fails, and falls with each job that is won."""
    done = campaign.chapters[: tables().jobs - 1]
    beaten = sum(setback(each.danger) if each.result == "won" else -tables().enemy.failure for each in done)
    return max(0, tables().enemy.start + campaign.day + more_days - 1 - beaten)


def last_danger(campaign: Campaign, more_days: int = 0) -> Danger:
    """How dangerous the last battle would be, were it fought now or after so many more days."""
    strength, enemy = enemy_strength(campaign, more_days), tables().enemy
    return "deadly" if strength >= enemy.deadly_from else "even" if strength >= enemy.even_from else "easy"


def orders(campaign: Campaign) -> list[Order]:
    """What to ask of the generator: jobs of different kinds, and none of the kind that was just done."""
    rng, done = campaign.dice_for("offers"), campaign.chapters
    if is_last(campaign):
        kind = rng.pick(tables().enemy.last_battles)
        return [Order(kind, last_danger(campaign), rng.between(0, LARGEST_SEED), True, campaign.villain)]
    kinds, found = [kind for kind in KINDS if not done or kind != done[-1].kind], []
    for danger in tables().offers[min(len(done), len(tables().offers) - 1)]:
        untried = [kind for kind in kinds if all(each.kind != kind for each in done)]
        kinds.remove(kind := rng.pick(kinds + untried))
        found.append(Order(kind, danger, rng.between(0, LARGEST_SEED)))
    return found


def days_of(order: Order) -> int:
    """How long a job takes, there and back, with a light load."""
    return SeededRandom(order.seed).between(*tables().travel)


def take(campaign: Campaign, job: Job) -> Campaign:
    """Sets out on a job, which must have been drawn up for the company as it now is."""
    campaign.check_stage("town")
    if job.order not in orders(campaign):
        raise Illegal("That job is no longer on offer")
    fog = campaign.fog or bool(job.rooms)  # a level is there to be found out
    noted = (*job.battle.noted, NO_REST, ON_A_JOB)
    return replace(campaign, job=replace(job, battle=replace(job.battle, iron=campaign.iron, fog=fog, noted=noted)))


def opening(campaign: Campaign) -> Game:
    """The job under way, at its first moment. Its dice are the same however often it is opened."""
    if campaign.job is None:
        raise Illegal("The company has taken no job")
    return Game.of(campaign.job.battle, campaign.seed_for("dice"))
