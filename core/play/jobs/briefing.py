"""A job in words, and as an encounter that stands by itself outside a campaign."""

from collections.abc import Sequence

from msgspec.structs import replace

from outflank.core.english import counted, listed
from outflank.core.model.battle import Battle, titled
from outflank.core.model.level import Room
from outflank.core.play.jobs.job import CHANCES, Job, Loot
from outflank.core.play.setup.edits import with_bots
from outflank.core.play.setup.formation import PARTY


def missed(job: Job) -> bool:
    """Whether the lab has found that a job does not have the danger that was asked for."""
    least, most = CHANCES[job.order.danger]
    return job.fights > 0 and not least <= job.chance <= most


def danger_line(job: Job) -> str:
    """What the lab has found, in a sentence."""
    if not job.fights:
        return f"Meant to be {job.order.danger}, but not yet tried in the lab."
    odds = "nearly every time" if job.chance > 0.975 else f"about {5 * round(20 * job.chance)} times in 100"
    fights = counted(max(job.searched, job.fights), "fight")
    found = f"the party wins {odds}, with {job.deaths / job.fights:.1f} dead on average, going by {fights} in the lab."
    verdict = titled(job.order.danger)
    if missed(job):
        verdict = f"{'Harder' if job.chance < CHANCES[job.order.danger][0] else 'Easier'} than {job.order.danger}"
    return f"{verdict}: {found}"


def _in_words(loot: Sequence[Loot]) -> str:
    return titled(listed([each.name + ("" if each.name[0].isdigit() else f" ({each.gold:,} gp)") for each in loot]))


def as_encounter(job: Job) -> Battle:
    """A job's battle with no bots, its treasure in its rooms, and the rest of what it says in its notes."""
    battle = job.battle
    side = next(each for each in battle.sides if each != PARTY)
    rooms = []
    for room in battle.rooms or (Room(side),):
        loot = [each for each in job.loot if (each.room or side) == room.name]
        gold = sum(each.gold for each in loot if not (each.weapon or each.armor or each.shield or each.item))
        rooms.append(replace(room, treasure=_in_words(loot), gold=gold))
    terms = f"{job.objective} The reward is {job.reward:,} gp. The foes: {job.foes}."
    return replace(with_bots(battle, ()), notes=f"{terms}\n\n{battle.notes}", rooms=tuple(rooms), noted=())
