"""What the summary of one encounter says."""

from collections.abc import Collection
from typing import NamedTuple

from outflank.core.board.map import Label
from outflank.core.board.squares import square_name
from outflank.core.engine.scene import Scene
from outflank.core.english import counted, kind_of
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.model.level import Room
from outflank.core.play.lab.estimates import chance
from outflank.core.play.lab.ratings import Rating
from outflank.core.play.maps.shapes import overlap
from outflank.core.play.setup.rooms import label_of, room_name, rooms_of
from outflank.core.report.encounter import Encounter, party_of
from outflank.core.report.findings import fights_of, share
from outflank.core.report.goals import aim_of
from outflank.core.report.lab_odds import LabVerdict
from outflank.core.report.modifiers import arising
from outflank.core.report.morale_lines import GroupMorale, morale_of
from outflank.core.report.needs import needs
from outflank.core.report.prose import Passage, Table, paragraphs_of
from outflank.core.report.stat_lines import Ability, Kind, StatLines
from outflank.core.rules.classes import turning
from outflank.core.rules.classes.packet import TURNING
from outflank.core.rules.rulesets import all_settings, scene_of
from outflank.core.work import Work

MOST_AT_RISK = 5
_TURNINGS = {turning.DESTROYED: "destroyed", turning.TURNED: "turned", turning.BEYOND: "cannot be turned"}


class Side(NamedTuple):
    name: str
    kinds: list[Kind]
    brief: list[Kind]  # the same in fewer words, for a crowded page; only the party's differ
    morale: list[GroupMorale]


class Summary(NamedTuple):
    title: str
    subtitle: str
    scene: Scene
    encounter: Encounter
    text: list[Passage]
    goals: list[Passage]
    odds: list[Passage]
    sides: list[Side]
    needs: list[Table]
    brief_needs: list[Table]  # for a crowded page
    modifiers: list[tuple[str, str]]


def setting_of(battle: Battle) -> list[str]:
    return [battle.rules.title, "outdoors" if battle.map.outdoors else "indoors", *["dark"] * battle.map.dark]


def treasure_of(room: Room) -> list[Passage]:
    what, worth = room.treasure.strip().removesuffix("."), f"{room.gold:,} gp" * bool(room.gold)
    found = f"{what} ({worth} in all)" if what and worth else what or worth
    return [Passage(f"Treasure{' (taken)' * room.taken}:", f"{found}.")] * bool(found)


def danger_of(rating: Rating) -> Passage:
    odds = f"The party wins {share(rating.wins)} of fights, has a death in {share(rating.death)}, and is wiped out in"
    return Passage(f"Danger: {rating.danger}.", f"{odds} {share(rating.wipe)}.", f"From {fights_of(rating.fights)}.")


def goals_of(battle: Battle) -> list[Passage]:
    return [Passage(f"{titled(side)}:", f"{aim_of(battle, side)}.") for side in battle.sides if battle.goals]


def scattered(battle: Battle) -> dict[str, list[Label]]:
    """By folded name, the labels with notes that mark several places alike, such as each "Trap" of a level."""
    found: dict[str, list[Label]] = {}
    for label in (each for each in battle.map.labels if each.note):
        found.setdefault(room_name(label).casefold(), []).append(label)
    return {name: labels for name, labels in found.items() if len(labels) > 1}


def own_key(battle: Battle, room: Room, spots: Collection[str]) -> str:
    """A room's key. For a name among `spots` it is only what the referee wrote, as each label has a note of its own."""
    if room.name.casefold() not in spots:
        return room.key
    return next((each.key for each in battle.rooms if each.name == room.name), "")


def note_of(label: Label) -> Passage:
    return Passage(f"{label.text} ({square_name(label.at)}).", label.note)


def _text(part: Encounter) -> list[Passage]:
    """The rooms' keys and treasure. A level's own notes are left to its key, unless it has no rooms."""
    battle, own, spots = part.battle, part.name and rooms_of(part.battle), scattered(part.battle)
    found = [Passage(text=each) for each in paragraphs_of("" if own else battle.notes)]
    for room in part.rooms:
        label = label_of(battle, room.name)
        lead = f"{label.text} ({square_name(label.at)})." if label else f"{room.name}."
        first, *rest = paragraphs_of(own_key(battle, room, spots)) or [""]
        named = room.name.casefold() != part.name.casefold() and bool(first or treasure_of(room))
        found += [Passage(lead * named, first), *(Passage(text=each) for each in rest), *treasure_of(room)]
    shown = (each for labels in spots.values() for each in labels)
    found += [note_of(each) for each in shown if not part.name or overlap((*each.at, 1, 1), part.area)]
    waiting = f"Still waiting: {counted(part.waiting, 'other group')}, in the level’s key."
    return [*filter(any, found), *[Passage(aside=waiting)] * bool(part.waiting)]


def _odds(battle: Battle, verdict: LabVerdict) -> list[Passage]:
    party = sorted(
        (each for each in battle.figures if each.side == verdict.party), key=lambda each: -verdict.dies.get(each.id, 0)
    )
    deaths = ((each.name, round(verdict.dies.get(each.id, 0) * verdict.fights)) for each in party[:MOST_AT_RISK])
    risks = [f"{name}\u00a0{share(chance(count, verdict.fights))}" for name, count in deaths if count]
    length = f"A fight lasts {verdict.rounds:.1f} rounds on average."
    return [
        Passage(text=f"{verdict.sentence} {length}"),
        *[Passage("Likeliest to die:", f"{', '.join(risks)}.")] * bool(risks),
        Passage(aside=verdict.basis),
    ]


def _with_turning(scene: Scene, kind: Kind) -> Kind:
    """A cleric's stat line, with what it needs to turn each kind of undead that is here."""
    cleric = kind.members[0].figure
    if cleric.character_class != "cleric" or TURNING.id not in scene.rules.in_force:
        return kind
    undead = (each for each in scene.enemies(cleric) if "undead" in each.kinds)
    numbers = dict.fromkeys((kind_of(each.name), turning.number_to_turn(cleric, each)) for each in undead)
    told = ", ".join(f"{name} {_TURNINGS.get(number, f'on {number}+')}" for name, number in numbers)
    return kind._replace(abilities=[Ability(Passage("Turning.", f"{told}."))] * bool(told) + kind.abilities)


def _side(scene: Scene, lines: StatLines, figures: list[Figure], party: bool) -> Side:
    kinds = lines.of(figures, worth=not party)
    brief = StatLines(scene).of(figures, brief=True) if party else kinds
    full, short = ([_with_turning(scene, each) for each in way] for way in (kinds, brief))
    return Side(titled(figures[0].side), full, short, morale_of(scene, figures))


def summary(part: Encounter, verdict: LabVerdict | None = None, rating: Rating | None = None) -> Work[Summary]:
    """What the sheet of an encounter says. The party comes after its foes."""
    battle, scene = part.battle, scene_of(part.battle)
    party, lines, sides = party_of(battle), StatLines(scene), []
    for side in sorted(battle.sides, key=lambda side: side == party):
        sides.append(_side(scene, lines, [each for each in battle.figures if each.side == side], side == party))
        yield "the stat lines"
    settings = [(all_settings()[id].label, titled(value)) for id, value in battle.rules.settings]
    about = [battle.title] * bool(part.name) + setting_of(battle) + [f"round {battle.round}"] * bool(battle.round)
    return Summary(
        titled(part.name) or battle.title,
        " · ".join(about),
        scene,
        part,
        _text(part),
        goals_of(battle),
        _odds(battle, verdict) if verdict else [danger_of(rating)] if rating else [],
        sides,
        (yield from needs(battle, battle.figures)),
        (yield from needs(battle, battle.figures, brief=True)),
        [(each.when, each.effect) for each in arising(scene)] + settings,
    )
