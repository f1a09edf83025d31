"""What the encounter summary says."""

from math import ceil
from statistics import mode
from typing import NamedTuple

from outflank.core.board.squares import FACINGS, square_name
from outflank.core.engine import hooks
from outflank.core.engine.scene import Scene
from outflank.core.english import listed
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import ABILITIES, Figure
from outflank.core.model.level import Room
from outflank.core.play.lab.estimates import chance
from outflank.core.play.setup.rooms import label_of, rooms_of
from outflank.core.report import gear, stats, words
from outflank.core.report.findings import share
from outflank.core.report.goals import aim_of
from outflank.core.report.lab_odds import LabVerdict
from outflank.core.report.prose import Passage, paragraphs_of, typeset
from outflank.core.report.rules import cribs
from outflank.core.rules.rulesets import all_settings
from outflank.core.rules.ultrablue import morale

COLUMNS = ("Kind", "Place", "Defence", "Hit, damage", "Move", "Saves")
LEGEND = "Defence is front/flank/rear where they differ. Saves are poison/wands/paralysis/breath/spells."
MOST_AT_RISK = 5
_TOLD_WITH_GEAR = frozenset({"armor.damage", "notches.armor", "wear.armor", "wear.string"})


class StatLine(NamedTuple):
    figure: Figure
    cells: tuple[str, ...]  # under COLUMNS
    details: Passage
    supplies: list[tuple[str, int]]


class GroupMorale(NamedTuple):
    """A group's morale."""

    score: Passage
    triggers: dict[str, bool]  # whether each has been used


class Side(NamedTuple):
    name: str
    lines: list[StatLine]
    morale: list[GroupMorale]


class Summary(NamedTuple):
    title: str
    subtitle: str
    notes: list[str]
    goals: list[Passage]
    odds: list[Passage]
    rooms: list[Passage]  # the key to the map's labels
    sides: list[Side]
    modifiers: dict[str, list[str]]  # by packet


def setting_of(battle: Battle) -> list[str]:
    return [battle.rules.title, "outdoors" if battle.map.outdoors else "indoors", *["dark"] * battle.map.dark]


def place_of(figure: Figure) -> str:
    return f"{square_name(figure.at)} {FACINGS[figure.facing]}"


def _details(scene: Scene, figure: Figure, usual_morale: int | None) -> Passage:
    state = (
        ["leader"] * figure.leader
        + ["hidden"] * figure.hidden
        + ["waiting"] * (figure.waiting and figure.standing)
        + ["down"] * figure.down
        + [each.text for each in words.conditions(scene, figure)]
    )
    band = [f"with {figure.group}"] * bool(figure.group)
    scores = [f"{name.upper()} {figure.score(name)}" for name in ABILITIES if figure.bonus(name)]
    own_morale = [f"morale {figure.morale}"] * (figure.morale not in (None, usual_morale))
    traits = (("immune to", figure.immune), ("resists", figure.resistant), ("vulnerable to", figure.vulnerable))
    facts = (rule(scene, figure) for rule in (*scene.rules[hooks.TAG], *scene.rules[hooks.FACT]))
    sentences = (
        ", ".join(gear.carried(scene, figure)),
        ", ".join(scores + own_morale + band + ["infravision"] * figure.infravision),
        *(f"{how} {', '.join(what)}" for how, what in (*traits, ("spells:", figure.spells)) if what),
        *(fact.text for fact in facts if fact and fact.rule not in _TOLD_WITH_GEAR),
    )
    text = " ".join(f"{titled(sentence)}." for sentence in sentences if sentence)
    return Passage(f"{titled(', '.join(state))}." * bool(state), text, figure.notes.strip())


def _stat_line(scene: Scene, figure: Figure, usual_morale: int | None) -> StatLine:
    cells = (
        words.calling(figure),
        place_of(figure),
        stats.defences(scene, figure),
        stats.attack_line(scene, figure).replace("/", " / "),  # where a long routine may break
        f"{scene.speed(figure)} ft",
        stats.saves(scene, figure),
    )
    return StatLine(figure, cells, _details(scene, figure, usual_morale), gear.supplies(scene, figure))


def _usual_morale(group: list[Figure]) -> int | None:
    """The commonest score among those who can break. Any other is on its figure's own line."""
    scores = [each.morale for each in sorted(group, key=lambda each: each.leader) if each.morale]
    return mode([score for score in scores if score < morale.NEVER_CHECKS] or scores) if scores else None


def _group_morale(scene: Scene, side: str, name: str, group: list[Figure], score: int) -> GroupMorale:
    moved, unmoved = ([each.name for each in group if bool(each.morale) is has] for has in (True, False))
    only = listed(moved) if len(moved) <= len(unmoved) else f"all but {listed(unmoved)}"
    whose = ": ".join(filter(None, (name, only * bool(unmoved))))
    lead = f"Morale {score}" + f" ({whose})" * bool(whose)
    leader = morale.leader_of(group)
    lent = leader.morale if leader and leader.morale and leader.morale > score else None
    if score >= morale.NEVER_CHECKS or (score <= morale.NEVER_FIGHTS and not lent):
        return GroupMorale(
            Passage(f"{lead}:", "never checks." if score >= morale.NEVER_CHECKS else "runs at once."), {}
        )
    breaks = f"breaks on {score + 1}+ with 2d6" if score > morale.NEVER_FIGHTS else "runs at once"
    if leader and lent:
        breaks += f" ({f'{lent + 1}+' if lent < morale.NEVER_CHECKS else 'never'} while {leader.name} leads)"
    leaders, alone = " or ".join(each.name for each in group if each.leader), len(group) == 1
    half = f"{ceil(len(group) / 2)} of {len(group)} lost" + ", or half their hit points" * (len(group) == 2)
    wording = {
        morale.FIRST_DEATH.id: "" if alone else "first death",
        morale.HALF.id: "half its hit points lost" if alone else half,
        morale.LEADER.id: "" if alone or not leaders else f"{leaders} lost",
    }
    triggers = {wording[id]: used for id, used in morale.triggers(scene, side, name).items() if wording[id]}
    return GroupMorale(Passage(f"{lead}:", f"{breaks}. Check at"), triggers)


def _room(battle: Battle, room: Room) -> Passage:
    """A room's entry in the key, under its label and square if it is marked on the map."""
    label = label_of(battle, room.name)
    found = ", ".join(filter(None, (room.treasure, f"{room.gold:,} gp in all" * bool(room.gold))))
    treasure = f"Treasure{' (taken)' * room.taken}: {found}." * bool(found)
    return Passage(f"{label.text} ({square_name(label.at)})." if label else f"{room.name}.", room.key, treasure)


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


def summary(scene: Scene, verdict: LabVerdict | None = None) -> Summary:
    battle = scene.battle
    sides = {side: Side(titled(side), [], []) for side in battle.sides}
    scores: dict[tuple[str, str], int] = {}
    for (side, name), group in morale.groups_of(scene).items() if morale.CHECK.id in scene.rules.in_force else ():
        if score := _usual_morale(group):
            scores[side, name] = score
            sides[side].morale.append(_group_morale(scene, side, name, group, score))
    for figure in battle.figures:
        sides[figure.side].lines.append(_stat_line(scene, figure, scores.get((figure.side, figure.group))))
    settings = [f"{all_settings()[id].label}: {value}" for id, value in battle.rules.settings]
    modifiers = cribs(battle.rules) | {"Settings": settings}
    return Summary(
        battle.title,
        " · ".join(setting_of(battle) + [f"round {battle.round}"] * bool(battle.round)),
        paragraphs_of(battle.notes),
        [Passage(f"{titled(side)}:", f"{aim_of(battle, side)}.") for side in battle.sides if battle.goals],
        _odds(battle, verdict) if verdict else [],
        [_room(battle, room) for room in rooms_of(battle)],
        list(sides.values()),
        {title: list(map(typeset, lines)) for title, lines in modifiers.items() if lines},
    )
