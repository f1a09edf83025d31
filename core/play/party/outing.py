"""The party in an encounter: joining it, and what it would take away. Nothing here touches the saved party."""

import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import attrgetter, is_not
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from outflank.core.board.map import Map
from outflank.core.errors import BadInput
from outflank.core.model.battle import MOST_FIGURES, Battle
from outflank.core.model.figure import Figure
from outflank.core.model.house import RuleSet
from outflank.core.play.party.belongings import Belongings, in_place_of, with_belongings
from outflank.core.play.party.lasting import CHARMED, lasting, parted_from_charmer, rid_of, with_lasting
from outflank.core.play.party.members import MOST_ACCEPTED, Member, Outfit, Party, with_weapon
from outflank.core.play.party.merging import merged
from outflank.core.play.setup import edits
from outflank.core.play.setup.formation import in_ranks, joined, side_for
from outflank.core.play.setup.references import following
from outflank.core.rules.rulesets import scene_of

OPEN_GROUND = (24, 16)  # squares
_EAST = 2
_IDENTITY = attrgetter("id", "name", "side", "character_class")
_ARRIVAL = re.compile(r"party -?[0-9]+ ([0-9]{1,9})")  # in `noted`: any number, then the figure's id


def with_arrivals_noted(battle: Battle, figures: Iterable[Figure]) -> Battle:
    """Note that the figures have just come from the saved party. Undoing the step takes the notes away with it."""
    return replace(battle, noted=(*battle.noted, *(f"party {len(battle.noted)} {each.id}" for each in figures)))


def party_side(battle: Battle) -> str:
    return battle.players or side_for(battle, monster=False)


def _fingerprint(seed: int, number: int, battle: Battle) -> str:
    """Identify one moment of one game."""
    return f"{seed}/{number}/{zlib.crc32(msgspec.json.encode(battle.figures, order='deterministic')):x}"


def _same_figures(one: Battle, other: Battle) -> bool:
    """Whether nobody comes, goes or is renamed from one moment to the next, and no fight begins or ends."""
    changed = compress(zip(one.figures, other.figures, strict=False), map(is_not, one.figures, other.figures))
    alike = (len(one.figures), one.noted, one.players) == (len(other.figures), other.noted, other.players)
    return alike and bool(one.round) == bool(other.round) and all(_IDENTITY(a) == _IDENTITY(b) for a, b in changed)


class _Attendance(NamedTuple):
    """One member's time in an encounter: the figure as it came, and as it was last seen."""

    came: Figure  # as the saved party last knew it
    last: Figure
    present: bool = True


def _gathered(stays: Sequence[_Attendance], battle: Battle) -> list[Figure]:
    """Each figure, with what it threw or dropped taken back if its side holds the field."""
    floor, figures, gone_on = list(battle.dropped), [], battle.clock.fights and not battle.round
    for came, figure, _ in stays:
        for dropped in list(floor) if battle.winner == figure.side or gone_on else ():
            if any(str(each) == str(dropped.weapon) for each in Outfit.of(came).lacking(figure)):
                floor.remove(dropped)
                figure = with_weapon(figure, dropped.weapon)
        figures.append(figure)
    return figures


class Outing:
    """The saved party, set against the battles of a game from its first moment to its present one."""

    def __init__(self, party: Party, history: Sequence[Battle], seed: int) -> None:
        self.party, self.battle, self._seed, self._number = party, history[-1], seed, len(history) - 1
        self._members = {each.figure.name.lower(): each for each in party.members}
        self._stays, counted = self._follow(history)
        self._side = self._marching_side()
        # The party's last result came from this game, but from a fight that has since been undone or restarted.
        self.refought = party.playing == seed and not counted

    def _follow(self, history: Sequence[Battle]) -> tuple[dict[str, _Attendance], bool]:
        """Follow the members through new names and off the board. Also say whether a result was accepted."""
        stays: dict[str, _Attendance] = {}
        counted, prepared, before = False, (stays, False), replace(history[0], figures=(), noted=())
        accepted = {each.rpartition("/")[0] for each in self.party.accepted}
        same = [False, *map(_same_figures, history, history[1:]), False]
        for number, battle in enumerate(history):
            may_count = f"{self._seed}/{number}" in accepted
            if before.round and not battle.round and battle.clock.fights <= before.clock.fights:  # started again
                stays, counted = prepared
            elif may_count or not (same[number] and same[number + 1]):
                stays = self._moved_on(stays, before, battle)
            if may_count and _fingerprint(self._seed, number, battle) in self.party.accepted:
                taken = zip(stays.values(), _gathered(list(stays.values()), battle), strict=True)
                stays, counted = {figure.name.lower(): stay._replace(came=figure) for stay, figure in taken}, True
            prepared, before = prepared if battle.round else (stays, counted), battle
        return stays, counted

    def _moved_on(self, stays: dict[str, _Attendance], before: Battle, battle: Battle) -> dict[str, _Attendance]:
        figures = {each.id: each for each in battle.figures}
        notes = map(_ARRIVAL.fullmatch, set(battle.noted).difference(before.noted))
        arrived, side = {int(found[1]) for found in notes if found}, party_side(battle)
        later = {}
        for name, stay in stays.items():
            if not (stay.present and stay.last.id in arrived):
                figure = figures.pop(stay.last.id, None) if stay.present else None
                later[name] = _Attendance(stay.came, figure or stay.last, figure is not None)
        for figure in figures.values():
            name = figure.name.lower()
            # An encounter file has no notes, so there a member is known by its name, class and side.
            member = self._members.get(name) if figure.side == side else None
            if figure.id in arrived or (member and member.figure.character_class == figure.character_class):
                later[name] = _Attendance(figure, figure)
        return later

    def _marching_side(self) -> str:
        """The side that the members on the board are on, or were on until they were charmed."""
        here = [rid_of(stay.last, CHARMED).side for stay in self._stays.values() if stay.present]
        return party_side(self.battle) if not here or party_side(self.battle) in here else here[0]

    def on_board(self, member: Member) -> Figure | None:
        stay = self._stays.get(member.figure.name.lower())
        return stay.last if stay and stay.present else None

    def _as(self, member: Member, figure: Figure) -> Figure:
        """The figure off the board, and with those of the member's spells that these rules do not list."""
        known = {*figure.spells, *set(member.figure.spells).difference(each.name for each in self.battle.rules.spells)}
        spells = tuple(name for name in dict.fromkeys((*member.figure.spells, *figure.spells)) if name in known)
        return Member.of(parted_from_charmer(replace(figure, spells=spells), self._side)).figure

    # What the party takes away

    def result(self, replacing: bool = False) -> Party:
        """The party with what has happened here added to it or, if `replacing`, with its members as they are here."""
        leaving = dict(zip(self._stays, _gathered(list(self._stays.values()), self.battle), strict=True))
        members, names = [], set(self._members)
        for name, member in self._members.items():
            if name in leaving:
                figure = self._as(member, leaving[name])
                if not (replacing and self.on_board(member)):
                    figure = merged(self._as(member, self._stays[name].came), figure, member.figure)
                if figure.name.lower() in names - {name}:
                    figure = replace(figure, name=member.figure.name)
                names.add(figure.name.lower())
                member = member if figure == member.figure else member.become(figure)
            members.append(member)
        accepted = (*self.party.accepted, _fingerprint(self._seed, self._number, self.battle))[-MOST_ACCEPTED:]
        party = replace(self.party, playing=self._seed, accepted=accepted)
        return party.with_members(members, Belongings.of(self.battle))

    # Bringing the party in

    def _differing(self) -> list[Member]:
        """The members who never came, and those whom the saved party no longer has as they came."""
        stays = ((each, self._stays.get(name)) for name, each in self._members.items())
        return [each for each, stay in stays if stay is None or self._as(each, stay.came) != each.figure]

    def _former(self) -> list[Figure]:
        return [stay.last for name, stay in self._stays.items() if stay.present and name not in self._members]

    def out_of_date(self) -> list[str]:
        """The names of those in whom this encounter's party differs from the saved one."""
        if not (self._members and any(stay.present for stay in self._stays.values())):
            return []
        members = (each.figure for each in self._differing() if self.on_board(each) or not each.left_behind)
        return [each.name for each in (*members, *self._former())]

    def _welcoming(self, members: Sequence[Member]) -> tuple[Battle, list[Figure]]:
        """A battle that is ready for those members, and their figures. Anyone else with one's name is numbered."""
        battle, figures = with_belongings(self.battle, [each.figure for each in members], self.party.belongings)
        side, id, placed = self._side, edits.next_id(self.battle), []
        for member, figure in zip(members, figures, strict=True):
            if there := self.on_board(member):
                there = rid_of(there, CHARMED, *(each.name for each in lasting(there)))
                rows = tuple(each for each in figure.powers if not each.during)
                rows += tuple(each for each in there.powers if each.during)
                back = replace(in_place_of(figure, there), name=there.name, powers=rows)
                placed.append(with_lasting(back, lasting(figure), figure))
                continue
            placed.append(replace(figure, id=id, side=side))
            id += 1
            if namesake := next((each for each in battle.figures if each.name.lower() == figure.name.lower()), None):
                name = edits.next_name(replace(battle, figures=(*battle.figures, *figures)), namesake.name)
                renamed = replace(namesake, name=name)
                battle = following(joined(battle, [renamed]), namesake, renamed)
        if len(battle.figures) + id - edits.next_id(self.battle) > MOST_FIGURES:
            raise BadInput(f"a battle holds at most {MOST_FIGURES} figures")
        return with_arrivals_noted(replace(battle, players=side), placed), placed

    def _leavers(self) -> list[int]:
        fallen = (self.on_board(each) for each in self._differing() if each.left_behind)
        return [each.id for each in (*fallen, *self._former()) if each]

    def brought_in(self) -> Battle:
        """The battle with the party as it now is: each where it stands, newcomers beside them, and the fallen gone."""
        near = next(stay.last for stay in self._stays.values() if stay.present)
        coming = [each for each in self._differing() if not each.left_behind]
        battle, figures = self._welcoming(coming)
        for figure in figures:
            there = scene_of(battle).get(figure.id) or near
            at = edits.nearest_room(scene_of(battle), figure, there.at)
            battle = joined(battle, [replace(figure, at=at, facing=there.facing)])
        return edits.without(battle, *self._leavers())

    @property
    def can_bring_in(self) -> bool:
        """Whether bringing the party in would undo nothing that a fight has done to it."""
        if not (self.battle.round or self.battle.clock.fights):
            return not self.battle.fighting
        return (self.battle.over or not self.battle.fighting) and self.result().members == self.party.members

    def _stays_behind(self, figure: Figure) -> bool:
        return figure.down or (CHARMED in figure.conditions and figure.side != self._side)

    def marching(self) -> tuple[Battle, list[Figure]]:
        """A battle that is ready for the party, and those who can walk, in order. Those already here are only moved."""
        changed, leavers = (self._differing(), self._leavers()) if self.can_bring_in else ([], [])
        coming = [each for each in self.party.members if each in changed or not self.on_board(each)]
        coming = [each for each in coming if not each.left_behind]
        battle, figures = self._welcoming(coming)
        fresh = {member.figure.name: figure for member, figure in zip(coming, figures, strict=True)}
        everyone = (fresh.get(each.figure.name) or self.on_board(each) for each in self.party.members)
        walking = [each for each in everyone if each and not self._stays_behind(each) and each.id not in leavers]
        if not walking:
            raise BadInput("nobody in the party can walk" if self.party.members else "no party is saved yet")
        walking = [replace(each, conditions=each.conditions - {"fled", "escaped"}) for each in walking]
        return edits.without(battle, *leavers) if leavers else battle, walking


def open_ground(party: Party, rules: RuleSet) -> Battle:
    """A bare field, with the party marching in from the west."""
    width, height = OPEN_GROUND
    field = Battle(title="An unplanned fight", rules=rules, map=Map(width, height, outdoors=True))
    battle, figures = Outing(party, [field], 0).marching()
    return joined(battle, in_ranks(scene_of(battle), figures, (width // 3, height // 2 - 1), _EAST, party.abreast))
