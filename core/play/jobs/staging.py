"""Putting a job on its map: the party, its companions, the foes, the goals and the words."""

from collections.abc import Callable, Sequence
from itertools import cycle

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.board.squares import Square, bearing, centre, distance
from outflank.core.english import kind_of, listed, plural
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle, Goal, titled
from outflank.core.model.figure import Figure
from outflank.core.model.house import RuleSet
from outflank.core.model.level import Room
from outflank.core.play.jobs import indoor_sites, outdoor_sites
from outflank.core.play.jobs.ground import EAST, Post, Site
from outflank.core.play.jobs.job import Job, Order
from outflank.core.play.jobs.muster import Muster
from outflank.core.play.jobs.seeded import SeededRandom
from outflank.core.play.jobs.tables import Foes, Tables
from outflank.core.play.jobs.treasure import treasure_of
from outflank.core.play.maps.shapes import packed
from outflank.core.play.party.members import Party
from outflank.core.play.party.outing import Outing
from outflank.core.play.setup.formation import PARTY, Band, in_ranks, joined, recruits
from outflank.core.rules.rulesets import scene_of

SITES: dict[str, Callable[[SeededRandom], Site]] = {
    "crossing": outdoor_sites.crossing,
    "bridgehead": outdoor_sites.bridgehead,
    "defile": outdoor_sites.defile,
    "causeway": outdoor_sites.causeway,
    "gatehouse": outdoor_sites.gatehouse,
    "stockade": outdoor_sites.stockade,
    "crags": outdoor_sites.crags,
    "cave": indoor_sites.cave,
    "hall": indoor_sites.hall,
    "level": indoor_sites.level,
}
HOLD_FOR = 10  # rounds
WARD_HP_A_LEVEL = 3  # more hit points for each level of the party, or every arrow would end the job


def _mustered(party: Party, battle: Battle) -> tuple[Battle, list[Figure]]:
    """A battle that is ready for a party, and those of it who can march."""
    battle, members = Outing(party, [replace(battle, abreast=party.abreast)], 0).marching()
    if not any(each.able for each in members):
        raise BadInput("nobody in the party is able to fight")
    return battle, members


def _drawn_up(battle: Battle, figures: Sequence[Figure], front: Square) -> Battle:
    abreast = max(battle.abreast, 3, len(figures) // 4)
    return joined(battle, in_ranks(scene_of(battle), figures, front, EAST, abreast))


def _with_party(zone: Sequence[Square], battle: Battle) -> tuple[Square, ...]:
    """A zone, with any squares that a large party has spilled into."""
    return tuple(sorted({*zone, *(at for each in battle.figures if each.side == PARTY for at in each.squares)}))


def refitted(job: Job, party: Party) -> Job:
    """The same job with another party drawn up for it, or the same one as it is now. It is no longer measured."""
    companions = [each for each in job.battle.figures if each.name in job.companions]
    # They wait off the party's side, so that a member with the name of one is not taken for it.
    kept = (*(each for each in job.battle.figures if each.side != PARTY), *(replace(c, side="") for c in companions))
    battle, members = _mustered(party, replace(job.battle, figures=kept, noted=()))
    companions = [replace(each, side=PARTY) for each in battle.figures if not each.side]
    battle = replace(battle, figures=tuple(each for each in battle.figures if each.side))
    battle = _drawn_up(battle, [*members, *companions], job.front)
    names, zone = tuple(each.name for each in companions), _with_party(job.zone, battle)
    return replace(job, battle=battle, zone=zone, companions=names, fights=0, wins=0, deaths=0)


class Stage:
    """All of a job that does not depend on its foes."""

    def __init__(self, tables: Tables, party: Party, rules: RuleSet, order: Order) -> None:
        rng = SeededRandom(order.seed)
        self.tables, self.order, self._seed = tables, order, rng.seed()
        settings = [each for each in tables.settings if each.kind == order.kind]
        self.setting = rng.pick([each for each in settings if each.site == "hall" and order.last] or settings)
        self.site = SITES[self.setting.site](rng)
        self.place = rng.pick(self.setting.places)

        battle, members = _mustered(party, Battle(title="", rules=rules, map=self.site.map))
        self.levels = sum(each.power_level for each in members)
        self.level = self.levels / len(members)
        bands = [Band(replace(each, side=PARTY, bot=True)) for each in tables.allies if order.last]
        if order.kind == "escort":
            ward = rng.pick(tables.wards)
            hp = ward.hp + round(WARD_HP_A_LEVEL * self.level)
            bands.insert(0, Band(replace(ward, side=PARTY, hp=hp, max_hp=hp), 1, [hp]))
        others = recruits(joined(battle, members), bands, self._seed)
        self._ward = others[0].name if order.kind == "escort" else ""
        self._companions = tuple(each.name for each in others)
        self.battle = _drawn_up(battle, [*members, *others], self.site.front)
        self.zone = _with_party(self.site.zone, self.battle)

        # Those that are meant for such a party come first.
        at_home = rng.shuffled(each for each in tables.foes if self.setting.site in each.sites)
        self.bands = sorted(at_home, key=lambda each: not each.levels[0] <= round(self.level) <= each.levels[1])

    def _posted(self, battle: Battle, group: Sequence[Figure], post: Post) -> list[Figure]:
        """A group on its squares, from each of which there is a way to the party for a figure of that size."""
        floor, shut = floor_of(replace(battle.map, doors=())), floor_of(battle.map)
        zone, anywhere = floor.mask(self.zone), battle.map.width * battle.map.height
        taken = floor.field(1, zone).within(1) | floor.mask(at for each in battle.figures for at in each.squares)
        scene, line, perches, placed = scene_of(battle), cycle(post.line), cycle(post.perches), []
        for figure in sorted(group, key=lambda each: (not each.leader, -each.size)):
            size, weapon = figure.size, scene.weapon(figure)
            shoots = bool(figure.memorised or (weapon and weapon.missile == "strung"))
            wanted = post.seat if figure.leader else next(perches if shoots else line)
            free = floor.field(size, floor.overlapping(zone, size)).within(anywhere) & ~floor.overlapping(taken, size)
            near = shut.field(1, shut.mask(_around(wanted))).layers(free & shut.room(size))
            if not near:
                raise BadInput("the map has no room for foes enough to match this party")
            at = min(floor.squares(near[0]), key=lambda each: distance(each, size, wanted, 1))
            facing = bearing(centre(at, size), centre(self.site.front))
            placed.append(replace(figure, at=at, facing=facing, waiting=bool(post.room), bot=True))
            taken |= floor.body(at, size)
        return sorted(placed, key=lambda each: each.id)

    def _with_foes(self, foes: Foes, muster: Muster, leader: str) -> Battle:
        battle = self.battle
        for group, post in zip(muster.groups, self.site.posts, strict=True):
            figures = [replace(each, side=foes.side, group=post.room or foes.side) for each in group]
            bands = []
            if post is self.site.posts[-1]:
                chief = figures.pop(0)
                bands.append(Band(replace(chief, name=leader, leader=True), 1, [chief.hp]))
            for name in dict.fromkeys(each.name for each in figures):
                alike = [each for each in figures if each.name == name]
                bands.append(Band(alike[0], len(alike), [each.hp for each in alike]))
            battle = joined(battle, self._posted(battle, recruits(battle, bands, self._seed), post))
        return battle

    def _goals(self, side: str, leader: str) -> tuple[Goal, ...]:
        area, rout = self.site.goal, Goal(PARTY, "rout")
        match self.order.kind:
            case "ambush":
                return (rout,)
            case "escort":
                ward = self._ward
                arrive = Goal(PARTY, "reach", figure=ward, area=area)
                return arrive, Goal(PARTY, "protect", figure=ward), rout, Goal(side, "kill", figure=ward)
            case "gate":
                return Goal(PARTY, "hold", HOLD_FOR, area=area), rout, Goal(side, "hold", HOLD_FOR, area=area)
            case "raid" | "lair":
                return Goal(PARTY, "kill", figure=leader), rout
            case "delve":
                return ()

    def job(self, foes: Foes, muster: Muster) -> Job:
        """The job against one muster, not yet measured."""
        rng, order, setting = SeededRandom(self._seed), self.order, self.setting
        battle = self._with_foes(foes, muster, order.villain or rng.pick(foes.names))
        leader = next(each.name for each in battle.figures if each.leader and each.side == foes.side)
        words = {"foes": foes.side, "leader": leader, "place": self.place, "ward": self._ward, "rounds": HOLD_FOR}
        last = self.tables.last_battle if order.last else None
        title, story, objective, hint = (
            titled(text.format(**words))
            for text in (last.title if last else setting.title, setting.story, setting.objective, setting.hint)
        )
        notes = [story, foes.story, *([last.story.format(**words)] if last else [])]
        keys = {sort: iter(rng.shuffled(texts)) for sort, texts in self.tables.keys.items()}
        rooms = tuple(post.room for post in self.site.posts if post.room)
        reward, loot = treasure_of(self.tables.treasures, order, self.levels, rooms, SeededRandom(self._seed + 1))
        battle = replace(
            battle,
            title=title,
            notes="\n\n".join(notes),
            hint=hint,
            goals=self._goals(foes.side, leader),
            rooms=tuple(Room(name, next(keys[sort])) for name, sort in self.site.keys),
            exploring=bool(rooms),
        )
        return Job(
            order=order,
            battle=battle,
            place=self.place,
            objective=objective,
            foes=_told(muster, leader),
            reward=reward,
            zone=self.zone,
            front=self.site.front,
            way_out=max(packed(at for at in self.site.zone if at[0] == 0), key=lambda area: area[3]),
            companions=self._companions,
            loot=loot,
            rooms=rooms,
        )


def _around(at: Square) -> list[Square]:
    """A square, with the one beside it in case it is a pillar."""
    return [at, (at[0] + 1, at[1])]


def _told(muster: Muster, leader: str) -> str:
    """What is known of the foes beforehand, which is their kinds and not their number."""
    chief = muster.groups[-1][0]
    names = [kind_of(each.name).lower() for group in muster.groups for each in group]
    names.remove(chief.name.lower())
    kinds = [plural(name) if names.count(name) > 1 else _one(name) for name in dict.fromkeys(names)]
    return f"{leader}, {_one(chief.name.lower())}" + (f", with {listed(kinds)}" if kinds else "")


def _one(name: str) -> str:
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
