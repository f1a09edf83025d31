"""The whole state of a campaign, as frozen data. Every change makes a new one."""

import zlib
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from outflank.core.errors import Illegal
from outflank.core.model.dice import seeded_die
from outflank.core.model.figure import Figure
from outflank.core.model.house import RuleSet
from outflank.core.play.jobs.job import Danger, Job, JobKind, Loot
from outflank.core.play.jobs.seeded import SeededRandom
from outflank.core.play.party.members import Member, Party

LONGEST_NAME = 60
Count = Annotated[int, Meta(ge=0, le=10**9)]
Words = Annotated[str, Meta(max_length=10_000)]
Result = Literal["won", "retreated", "lost"]
Heading = Literal["founding", "rewards", "loot", "sales", "lodging", "repairs", "the temple", "gear", "hiring"]
Stage = Literal["town", "field", "afterwards", "ended"]


class Entry(Struct, frozen=True, array_like=True):
    """One line of the company's accounts."""

    day: Count
    heading: Heading
    words: Words
    gp: Annotated[int, Meta(ge=-(10**9), le=10**9)]  # below 0 if it was spent


class Career(Struct, frozen=True, omit_defaults=True):
    """What one member, past or present, has done."""

    name: Words
    calling: Words  # its class and level, as they last were
    xp: Count = 0
    joined: Count = 1  # the day
    jobs: Count = 0
    slain: Count = 0
    fate: Words = ""  # how it left the company, if it has


class Chapter(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the chronicle keeps of one job."""

    day: Count  # on which the company set out
    title: Words
    kind: JobKind
    danger: Danger
    place: Words
    objective: Words
    foes: Words
    fights: Count = 0  # that the lab played beforehand
    wins: Count = 0
    result: Result
    rounds: Count = 0
    overcome: Words = ""
    hero: Words = ""  # a sentence on who did most
    fallen: tuple[Words, ...] = ()  # the dead, and those left to the enemy
    scarred: tuple[Words, ...] = ()  # those who fell, and lived
    gold: Count = 0  # brought home
    prizes: tuple[Words, ...] = ()  # gear brought home
    xp: Count = 0
    risen: tuple[Words, ...] = ()  # such as "Aldith reaches level 3"


class Burden(Struct, frozen=True, omit_defaults=True):
    """Something that the survivors may carry home."""

    loot: Loot
    body: Words = ""  # the name of the fallen member that it is, if it is one
    carried: bool = False


class Haul(Struct, frozen=True, omit_defaults=True):
    """What there is to bring home from the job that has just ended."""

    reward: Count = 0
    xp: Count = 0  # for the foes overcome
    days: Count = 0  # that the job takes with a light load
    burdens: tuple[Burden, ...] = ()


class Campaign(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
    seed: Annotated[int, Meta(ge=0, lt=1 << 62)]
    rules: RuleSet
    town: Words
    villain: Words
    iron: bool = False
    fog: bool = False
    party: Party  # with any of the dead who have been carried home, until they are buried
    expected: Party  # the company as it came back to town, made whole. The jobs on offer are sized for it
    day: Count = 1
    ledger: tuple[Entry, ...] = ()
    stores: tuple[Loot, ...] = ()  # gear that nobody is using
    careers: tuple[Career, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    taken: tuple[Words, ...] = ()  # the rare wares and the recruits that have gone since the company came to town
    job: Job | None = None  # the one under way
    haul: Haul | None = None
    ended: bool = False

    @property
    def stage(self) -> Stage:
        return "ended" if self.ended else "afterwards" if self.haul else "field" if self.job else "town"

    @property
    def gold(self) -> int:
        """The purse, which is the sum of the accounts, so that no coin comes or goes without a line."""
        return sum(each.gp for each in self.ledger)

    @property
    def walking(self) -> list[Figure]:
        """The members who can set out."""
        return [each.figure for each in self.party.members if not each.left_behind]

    def seed_for(self, purpose: str) -> int:
        """A seed for one purpose, which stays the same until the next job is over."""
        return seeded_die(self.seed, zlib.crc32(f"{purpose} {len(self.chapters)}".encode()), 1 << 48)

    def dice_for(self, purpose: str) -> SeededRandom:
        return SeededRandom(self.seed_for(purpose))

    def check_stage(self, stage: Stage) -> None:
        if self.stage != stage:
            raise Illegal("The company is not in town" if stage == "town" else "The campaign has moved on from that")

    def member(self, name: str) -> Member:
        found = next((each for each in self.party.members if each.figure.name == name), None)
        if found is None:
            raise Illegal(f"{name} is not in the company")
        return found

    def career(self, name: str) -> Career:
        return next((each for each in self.careers if each.name == name), Career(name, "", joined=self.day))

    def with_member(self, member: Member) -> "Campaign":
        """The campaign with a member in place of the one of its name."""
        members = (member if each.figure.name == member.figure.name else each for each in self.party.members)
        return replace(self, party=self.party.with_members(members))

    def with_career(self, career: Career) -> "Campaign":
        return replace(
            self, careers=tuple(({each.name: each for each in self.careers} | {career.name: career}).values())
        )

    def without_member(self, name: str, fate: str) -> "Campaign":
        party = self.party.with_members(each for each in self.party.members if each.figure.name != name)
        return replace(self.with_career(replace(self.career(name), fate=fate)), party=party)

    def earning(self, heading: Heading, words: str, gp: int) -> "Campaign":
        return replace(self, ledger=(*self.ledger, Entry(self.day, heading, words, gp))) if gp else self

    def check_purse(self, gp: int) -> None:
        if gp > self.gold:
            raise Illegal(f"That costs {gp:,} gp, and the purse holds {self.gold:,}")

    def paying(self, heading: Heading, words: str, gp: int) -> "Campaign":
        self.check_purse(gp)
        return self.earning(heading, words, -gp)
