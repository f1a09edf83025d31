"""Figures as a module prints them: one stat line for each kind, and a row of things to tick off for each figure."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import FACINGS, square_name
from outflank.core.engine import hooks
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import save_needed
from outflank.core.english import kind_of
from outflank.core.model.battle import titled
from outflank.core.model.figure import ABILITIES, FRESH, Figure
from outflank.core.model.power import Power
from outflank.core.model.power_words import sentence, spell_words
from outflank.core.report import experience, gear, stats, words
from outflank.core.report.prose import Passage, names_listed, paragraphs_of, typeset
from outflank.core.rules.base.tables import SAVES
from outflank.core.rules.spells.packet import MEMORISED
from outflank.core.rules.ultrablue.magic.packet import SLOTS, is_wizard

LEGEND = (
    "AC is front/flank/rear where they differ. Att is the bonus to hit, and the damage. SV is against death or poison, "
    "wands, paralysis, breath and spells. ML is morale."
)
_SAVE_LETTERS = "DWPBS"
_TOLD_WITH_GEAR = frozenset({"armor.damage", "notches.armor", "wear.armor", "wear.string"})
_WORTH_REPEATING = 90  # letters; longer words that are already on the sheet are only referred to


class Tally(NamedTuple):
    """Something to tick off, such as arrows or a power's uses."""

    name: str
    total: int
    used: int = 0


class Ability(NamedTuple):
    """A power or a spell. A kind with several figures has its uses in their rows instead."""

    words: Passage
    uses: Tally | None = None


class Member(NamedTuple):
    figure: Figure
    details: Passage  # whatever sets it apart from the rest of its kind
    tallies: list[Tally]


class Kind(NamedTuple):
    name: str
    about: str  # such as "HD 2 · 25 XP"
    numbers: list[Passage]
    details: Passage
    abilities: list[Ability]
    notes: list[Passage]
    members: list[Member]


def place_of(figure: Figure) -> str:
    return f"{square_name(figure.at)} {FACINGS[figure.facing]}"


def at_rest(figure: Figure) -> Figure:
    """The figure without what passes in a round or two, such as a stance. It keeps its mount and its spells' gifts."""
    gifts = {"mounted", "shielded", *(each.during for each in figure.powers if each.modify)} & figure.conditions
    return replace(
        figure,
        hp=figure.max_hp,
        conditions=frozenset(gifts),
        applied=tuple(each for each in figure.applied if each.name in gifts),
        powers=tuple(each for each in figure.powers if each.holds_with(frozenset(gifts))),
        marks=(),
        spent=FRESH,
        last_foe=None,
        waiting=False,
        hidden=False,
    )


def numbers_of(scene: Scene, figure: Figure) -> dict[str, str]:
    """A figure's stat line, by the abbreviation that leads each part."""
    figure = at_rest(figure)
    name, _, defence = stats.defences(scene, figure).rpartition(" ")
    saves = (f"{letter}{save_needed(scene, figure, each)}" for letter, each in zip(_SAVE_LETTERS, SAVES, strict=True))
    found = {name: defence, "Att": stats.attack_line(scene, figure), "MV": f"{scene.speed(figure)} ft"}
    return found | {"SV": " ".join(saves)} | ({"ML": str(figure.morale)} if figure.morale else {})


def own_powers(figure: Figure) -> list[Power]:
    return [each for each in figure.powers if not each.during]


def _power(power: Power, name: str) -> Ability:
    uses = None if power.uses is None else Tally(name, power.uses, power.used)
    return Ability(Passage(f"{titled(name)}.", typeset(sentence(replace(power, uses=None)))), uses)


def abilities_of(scene: Scene, figure: Figure) -> list[Ability]:
    """A figure's powers, its memorised spells and the items that have a power, each with what it does."""
    found = [_power(each, each.called) for each in own_powers(figure)]
    held, left = Counter(figure.spells_held), Counter(figure.spells_left)
    for spell in sorted(held, key=lambda each: each.level) if MEMORISED.id in scene.rules.in_force else ():
        does = Passage(f"{titled(spell.name)}.", typeset(spell_words(spell, figure.power_level)))
        found.append(Ability(does, Tally(spell.name, held[spell], held[spell] - left[spell])))
    return found + [Ability(_power(item.power, item.name).words) for item in figure.items if item.power]


def supplies_of(scene: Scene, figure: Figure) -> list[Tally]:
    found = [Tally(*each) for each in gear.supplies(scene, figure)]
    casts = SLOTS.id in scene.rules.in_force and is_wizard(figure)
    return [Tally("spell slots", figure.level, figure.slots_used)] * casts + found


def state_of(scene: Scene, figure: Figure) -> str:
    conditions = [each.text for each in words.conditions(scene, figure)]
    standing = ["leader"] * figure.leader + ["hidden"] * figure.hidden + conditions
    state = [figure.how_down] if figure.down else standing
    return f"{titled(', '.join(state))}." * bool(state)


def facts_of(scene: Scene, figure: Figure, scores: bool = True) -> list[str]:
    """Sentences on a figure's gear, its nature, and whatever the rules in force work out for it."""
    telling = [f"{name.upper()}\u00a0{figure.score(name)}" for name in ABILITIES if scores and figure.bonus(name)]
    facts = (rule(scene, figure) for rule in scene.rules[hooks.FACT])
    sentences = (
        ", ".join(gear.carried(scene, figure)),
        ", ".join(telling + ["infravision"] * figure.infravision),
        stats.nature(figure).removesuffix("."),
        f"knows {', '.join(figure.spells)}" * bool(figure.spells),
        *(fact.text for fact in facts if fact and fact.rule not in _TOLD_WITH_GEAR),
    )
    return [f"{titled(each)}." for each in sentences if each]


def _once(text: str, told: dict[str, str], whose: str, same: str) -> str:
    """The text, or where to find it if it is long and has been `told` already."""
    if len(text) > _WORTH_REPEATING and text in told:
        return f"{same} for {told[text]}."
    told.setdefault(text, whose)
    return text


class StatLines:
    """Makes the stat lines of one sheet. It remembers what it has said, so that long words are printed once."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._where = scene, ""
        self._powers: dict[str, str] = {}
        self._notes_told: dict[str, str] = {}

    def enter(self, room: str) -> None:
        """Begins a room of a key. Its powers are given in full again, so that it can be run alone."""
        self._powers, self._where = {}, f" ({room})"

    def of(self, figures: Iterable[Figure], worth: bool = False, brief: bool = False) -> list[Kind]:
        """The kinds among some figures. `worth` adds their XP, and `brief` only names their powers and spells."""
        kinds: dict[object, list[tuple[Figure, dict[str, str]]]] = {}
        for figure in figures:
            numbers = numbers_of(self._scene, figure)
            shared = tuple(each for each in numbers.items() if each[0] != "Att")
            powers = tuple(replace(each, used=0) for each in own_powers(figure))
            nature = figure.side, kind_of(figure.name), words.calling(figure), figure.size, figure.xp
            kinds.setdefault((nature, shared, powers, figure.spells_held), []).append((figure, numbers))
        return [self._kind(alike, worth, brief) for alike in kinds.values()]

    def _kind(self, alike: Sequence[tuple[Figure, dict[str, str]]], worth: bool, brief: bool) -> Kind:
        scene, figures, (first, numbers) = self._scene, [figure for figure, _ in alike], alike[0]
        alone = len(figures) == 1
        name = first.name if alone else kind_of(first.name)
        facts = [facts_of(scene, each) for each in figures]
        if any(own["Att"] != numbers["Att"] for _, own in alike):
            facts = [[f"Att {own['Att']}.", *rest] for (_, own), rest in zip(alike, facts, strict=True)]
            numbers = numbers | {"Att": "by weapon"}
        common = [each for each in facts[0] if all(each in own for own in facts)]
        powers = [abilities_of(scene, each) for each in figures]
        members = []
        for figure, own, abilities in zip(figures, facts, powers, strict=True):
            uses = [each.uses for each in abilities if each.uses and (brief or not alone)]
            details = Passage(state_of(scene, figure), " ".join(each for each in own if each not in common))
            members.append(Member(figure, Passage() if alone else details, uses + supplies_of(scene, figure)))
        if brief:
            common += [each.words.lead for each in powers[0] if not each.uses]
        told = {each.words: each.uses if alone else None for own in powers for each in own if not brief}
        return Kind(
            name if alone else f"{name} ×{len(figures)}",
            " · ".join([words.calling(first), *[f"{experience.worth(first):,} XP"] * worth]),
            [Passage(*each) for each in numbers.items()],
            Passage(state_of(scene, first) * alone, " ".join(common)),
            [
                Ability(does._replace(text=_once(does.text, self._powers, name, "As")), uses)
                for does, uses in told.items()
            ],
            self._notes(figures, name),
            members,
        )

    def _notes(self, figures: Sequence[Figure], name: str) -> list[Passage]:
        """Each paragraph of the figures' notes once, led by whom it is about unless that is all of them."""
        about: dict[str, dict[int, str]] = {}
        for figure in figures:
            for paragraph in paragraphs_of(figure.notes):
                about.setdefault(paragraph, {})[figure.id] = figure.name
        whose = (f"{names_listed(own.values(), 99)}:" * (len(own) < len(figures)) for own in about.values())
        texts = (_once(text, self._notes_told, name + self._where, "Notes as") for text in about)
        return [Passage(lead, aside=text) for lead, text in zip(whose, texts, strict=True)]
