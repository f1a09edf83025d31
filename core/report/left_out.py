"""The powers that a fight between bots does not run, so that the lab never passes over one in silence."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from outflank.core.engine.packet import Rulebook
from outflank.core.english import kinds_counted, listed
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.rules.powers.packet import runs
from outflank.core.rules.rulesets import rulebook

MOST_NAMED = 4  # more figures than this with the same powers are counted by kind

# A power's name, how notes speak of it, and the words of a row that runs it.
_SPOKEN_OF = (
    ("paralysis", r"paraly[sz]|frozen with", r"paralysed|held"),
    ("petrification", r"petrif|(turn\w*|turn\w* \w+) to stone", r"stone"),
    ("poison", r"poison|venom", r"poison|gas"),
    ("gaze", r"\bgaze|meets? (its|her|his) eye", r"gaze"),
    ("energy drain", r"(energy|level|life)[- ]?drain|drains? (\w+ ){0,2}levels?", r"drain"),
    ("strength drain", r"\b(strength|str)[- ]?drain|(drains?|takes?) (\w+ ){0,3}(strength|str)\b", r"weaken"),
    ("blood drain", r"blood[- ]?(drain|suck)|(sucks?|drains?|drinks?) (\w+ )?blood", r"cling"),
    ("constriction", r"constrict(s|ion|ing)?\b|\bclings?\b|crushes for|squeezes", r"cling"),
    ("hug", r"\b(bear ?)?hugs?\b|\brend(s|ing)?\b", r"both"),
    ("swallowing", r"\bswallow", r"swallow"),
    ("breath", r"\bbreath\b|\bbreathes? (fire|frost|cold|acid|gas|lightning|an? )", r"breath|cone|line|cloud|spit"),
    ("regeneration", r"regenerat|regains? \w+ (hp|hit points)", r"regenerate"),
    (
        "immunity to plain weapons",
        r"only (\w+ ){1,4}(harm|hurt|hit|kill|wound)s? (it|him|her|them)\b|silver ?to ?hit|magic ?to ?hit"
        r"|(harmed|hurt|hit|damaged|wounded) (only by|by only)|only (be )?(harmed|hurt|hit|damaged|wounded) by"
        r"|(silver|magic\w*|or better) (or \w+ )?(weapons? )?(needed |required )?to (hit|harm)|mundane damage"
        r"|silver does half|immune to (normal|ordinary|non-?magic\w*) weapons",
        r"proof",
    ),
    ("charm", r"\bcharm(s|ing)?\b(?! person)|hears? (it|her) sing", r"charm"),
    ("flight", r"\b(fly|flying|flight)\b|\bflies\b", r"fly"),
    ("charge", r"charg\w+ (\w+ ){0,4}double|double (\w+ ){0,4}charg", r"run"),
    ("trample", r"\btrampl", r"trample"),
    (
        "rust or acid",
        r"\brust(s|ing|:)|\bto rust\b|\bcorrod|\b(dissolves|ruins|eats) (\w+ ){0,3}(metal|armou?r)",
        r"ruin",
    ),
    ("splitting", r"\bsplits?\b (it |off |into )|\bdivides\b", r"spawn"),
    ("summoning", r"\bsummons?\b|\bcan (call|wake) ", r"spawn"),
    ("aura", r"\baura\b|\bstench\b", r"aura"),
    ("disease", r"\bdisease|lycanthropy|catches the curse|\bfever\b", r"diseased|infected|sickened"),
    ("fear", r"causes? fear|\bterror\b", r"fleeing|frightened|aura"),
    ("blindness", r"\bblinds\b|\bblinding\b|\bblindness", r"blind"),
    ("stunning", r"\bstuns?\b", r"paralysed|held|stun\w*"),
    ("stealth", r"surprises? (\w+ )?on|surprise:", r"surprise"),
    ("missiles", r"(throws|hurls) (rocks|boulders)|tail spikes", r"action"),
    ("heads", r"heads? of \d+ (hp|hit points)|loses a head", r"heads"),
    ("initiative", r"(strikes?|acts?|attacks?|goes) (first|last)\b|always (wins|loses) initiative", r"first|last"),
    ("invisibility", r"\binvisib", r"surprise|invisible|unseen"),
    ("teleporting", r"teleport|vanishes after", r"blink"),
    ("spells", r"\bcasts? (?!it\b|a shadow)|\bspell-?cast|knows \w+ spells?|\bspells:", r"spells"),
    ("modifier to hit", r"\bhas [-−+]\d (to hit|on its)", r"modify"),
)
_PATTERNS = [(name, re.compile(said), re.compile(rf"\b({run})\b")) for name, said, run in _SPOKEN_OF]
_IMMUNITY = re.compile(r"\b(immun\w+( to|:)|unaffected by|unharmed by|cannot be (put to|charmed|poisoned))[^.;]*")
# A saving throw is named after a power that need not be the figure's own.
_NOT_A_POWER = re.compile(r"against paralysis(?= or turn)|\b(cannot|can't|does not|never|no) (?!be )\w+")


class LeftOut(NamedTuple):
    """One power of one figure's that the lab does not run."""

    name: str
    power: str


def _row_words(power: Power) -> str:
    words = [power.called, power.when, power.does, power.condition, power.element, power.area.shape]
    words += [power.test.kind if power.test else "", "poison" * (power.does == "kill"), "modify" * bool(power.modify)]
    return " ".join(words).lower()


def _rows(figure: Figure) -> list[Power]:
    carried = [item.power for item in figure.items if item.power]
    return [*figure.powers, *carried, *(row for spell in figure.memorised for row in spell.powers)]


@lru_cache(maxsize=256)
def _spoken_of(notes: str) -> list[tuple[str, re.Pattern[str]]]:
    """The powers that some notes speak of, each with the words of a row that would run it."""
    notes = " ".join(notes.lower().split())
    others = _NOT_A_POWER.sub("", _IMMUNITY.sub(lambda found: found[0] * ("weapon" in found[0]), notes))
    immunity = [("immunity", re.compile("immune|proof|undead|construct"))] * bool(_IMMUNITY.search(notes))
    return [(name, run) for name, said, run in _PATTERNS if said.search(others)] + immunity


def only_in_notes(figure: Figure) -> list[str]:
    """The powers that a figure's notes speak of, and that none of its rows or other keys stands for."""
    spoken = _spoken_of(figure.notes)
    if not spoken:
        return []
    rows, casts = _rows(figure), bool(figure.memorised or figure.spells)
    words = " ".join([*map(_row_words, rows), *figure.kinds, "immune" * bool(figure.immune), "spells" * casts])
    reminded = {name for row in rows if row.does == "reminder" for name, _ in _spoken_of(f"{row.called} {row.text}")}
    return [name for name, run in spoken if name not in reminded and not run.search(words)]


def _not_run(rules: Rulebook, power: Power) -> bool:
    return not power.spent and (power.does == "reminder" or not runs(rules, power))


def _powers_left_out(rules: Rulebook, figure: Figure) -> Iterator[str]:
    for power in figure.powers:
        if _not_run(rules, power):
            yield power.called
        elif power.creature and not power.spent:
            yield from (row.called for row in power.creature.powers if _not_run(rules, row))
    yield from (item.power.name or item.name for item in figure.items if item.power and _not_run(rules, item.power))
    for spell in figure.spells_left:
        effects = {row.does for row in spell.powers} - {"mark"}
        if not effects or "reminder" in effects or "spells.list" not in rules.in_force:
            yield spell.name
    yield from only_in_notes(figure)


def left_out(battle: Battle) -> list[LeftOut]:
    """Each reminder, row out of force, spell with no effect and power in the notes, of those who are in the fight."""
    rules = rulebook(battle.rules)
    return [
        LeftOut(figure.name, power)
        for figure in battle.figures
        if figure.standing and not figure.waiting
        for power in dict.fromkeys(_powers_left_out(rules, figure))
    ]


def with_left_out(sentence: str, battle: Battle) -> str:
    """One of the lab's sentences, and then one that names whatever it leaves out."""
    powers: dict[str, list[str]] = {}
    for name, power in left_out(battle):
        powers.setdefault(name, []).append(power)
    holders: dict[str, list[str]] = {}
    for name, own in powers.items():
        holders.setdefault(listed(own), []).append(name)
    parts = [
        f"{own} ({', '.join(names) if len(names) <= MOST_NAMED else kinds_counted(names)})"
        for own, names in holders.items()
    ]
    return f"{sentence} This leaves out {'; '.join(parts)}." if parts else sentence
