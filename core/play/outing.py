"""The party in an encounter: joining it, and coming away with whatever happened there."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from outflank.core.board.map import Map
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle, Dropped
from outflank.core.model.figure import Figure
from outflank.core.model.house import RuleSet
from outflank.core.play.belongings import Belongings, in_place_of, welcomed
from outflank.core.play.formation import in_ranks, joined, side_for
from outflank.core.play.party import Member, Party, with_weapon
from outflank.core.play.setup import MOST_FIGURES, next_id
from outflank.core.rules.rulesets import scene_of

OPEN_GROUND = (24, 16)  # squares
_EAST = 2


def _note(seed: int, id: int | str = "") -> str:
    """The seed keeps a game apart from any copy of its battle, such as one that was simulated."""
    return f"party {seed} {id}"


def hosting(battle: Battle, seed: int, figures: Iterable[Figure]) -> Battle:
    """Note which figures are the party's. Undoing that step takes the notes away with it."""
    return replace(battle, noted=tuple(dict.fromkeys((*battle.noted, *(_note(seed, each.id) for each in figures)))))


def hosts(battle: Battle, seed: int) -> bool:
    return any(note.startswith(_note(seed)) for note in battle.noted)


def _named(battle: Battle, name: str) -> Figure | None:
    return next((each for each in battle.figures if each.name.lower() == name.lower()), None)


def joined_as(battle: Battle, seed: int, name: str) -> Figure | None:
    figure = _named(battle, name)
    return figure if figure and _note(seed, figure.id) in battle.noted else None


def marching(party: Party, battle: Battle, seed: int) -> tuple[Battle, list[Figure]]:
    """A battle that is ready for the party, and those who can walk, in order. Each replaces any of its name there."""
    walking = [each.figure for each in party.members if not each.figure.down]
    if not walking:
        raise BadInput("nobody in the party can walk" if party.members else "no party is saved yet")
    battle, figures = welcomed(battle, walking, party.belongings)
    side, id = side_for(battle, monster=False), next_id(battle)
    placed = []
    for figure in figures:
        if there := _named(battle, figure.name):
            back = there.conditions - {"fled", "escaped"}
            placed.append(replace(in_place_of(figure, there), name=there.name, side=side, conditions=back))
        else:
            placed.append(replace(figure, id=id, side=side))
            id += 1
    if len(battle.figures) + id - next_id(battle) > MOST_FIGURES:
        raise BadInput(f"a battle holds at most {MOST_FIGURES} figures")
    return hosting(battle, seed, placed), placed


def open_ground(party: Party, rules: RuleSet, seed: int) -> Battle:
    """A bare field, with the party marching in from the west."""
    width, height = OPEN_GROUND
    field = Battle(title="An unplanned fight", rules=rules, map=Map(width, height, outdoors=True))
    battle, figures = marching(party, field, seed)
    return joined(battle, in_ranks(scene_of(battle), figures, (width // 3, height // 2 - 1), _EAST, party.abreast))


def _last_seen(name: str, battles: Sequence[Battle], seed: int) -> Figure | None:
    """Followed from the last battle that has its name, so that a renamed or a removed member is not lost."""
    for start in reversed(range(len(battles))):
        if figure := joined_as(battles[start], seed, name):
            for battle in battles[start + 1 :]:
                later = next((each for each in battle.figures if each.id == figure.id), None)
                if later is None:
                    break
                figure = later
            return figure
    return None


def _gathered(member: Member, figure: Figure, battle: Battle, floor: list[Dropped]) -> Figure:
    """If its side holds the field, it takes back from the floor what it threw or dropped."""
    for dropped in list(floor) if battle.winner == figure.side else ():
        if any(
            (each.kind, each.plus) == (dropped.weapon.kind, dropped.weapon.plus)
            for each in member.usual.lacking(figure)
        ):
            floor.remove(dropped)
            figure = with_weapon(figure, dropped.weapon)
    return figure


def carried_on(party: Party, history: Sequence[Battle], seed: int) -> Party:
    """The party as a game has left it, if that is the game that it last joined."""
    since = len(history)
    while party.playing == seed and since and hosts(history[since - 1], seed):
        since -= 1
    if not (battles := history[since:]):
        return party
    last = battles[-1]
    floor, listed = list(last.dropped), {spell.name for spell in last.rules.spells}
    members: list[Member] = []
    for member in party.members:
        if figure := _last_seen(member.figure.name, battles, seed):
            unlisted = tuple(name for name in member.figure.spells if name not in listed)
            others = (each.figure.name for each in (*party.members, *members) if each is not member)
            clash = figure.name.lower() in map(str.lower, others)
            figure = replace(figure, spells=figure.spells + unlisted, name=member.figure.name if clash else figure.name)
            member = member.become(_gathered(member, figure, last, floor))
        members.append(member)
    return party.with_members(members, Belongings.of(last))


def refreshed(battle: Battle, seed: int, members: Sequence[Member], belongings: Belongings) -> Battle:
    """With those members as they now are, each where it stands."""
    battle, figures = welcomed(battle, [each.figure for each in members], belongings)
    floor, placed = list(battle.dropped), []
    for member, figure in zip(members, figures, strict=True):
        if there := joined_as(battle, seed, figure.name):
            _gathered(member, there, battle, floor)
            placed.append(in_place_of(figure, there))
    return replace(joined(battle, placed), dropped=tuple(floor))
