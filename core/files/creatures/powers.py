"""Turns what a stat block says of a creature's powers into rows, with a classic monster's to fill the gaps.

Words that should be a power and are not understood become a reminder, so that none is lost.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from outflank.core.english import counted, listed
from outflank.core.errors import BadInput
from outflank.core.files.creatures.creature import Mention
from outflank.core.files.creatures.known import Known
from outflank.core.files.creatures.power_spellings import ELEMENT_WORDS, Row, Spelling, save_in, spelling_of
from outflank.core.files.creatures.spelling import plain, sentences_in
from outflank.core.files.power_keys import MOST_POWERS, power_keys, read_power
from outflank.core.model.power_words import sentence

TRAITS = ("kinds", "immune", "resistant", "vulnerable")
_TRAIT_WORDS = {
    **ELEMENT_WORDS,
    **{"sleep": "sleep", "charm": "charm", "hold": "hold", "paralysis": r"paraly\w+", "fear": "fear"},
    **{"stone": r"petrif\w+", "disease": "diseases?", "slash": r"slashing|edged|chop", "pierce": "piercing"},
    "bludgeon": r"blunt|bludgeoning",
}
_AFFLICTIONS = ("sleep", "charm", "hold", "paralysis", "fear", "stone", "disease")
_TRAIT_LEADS = {
    "immune": r"immun(?:e|ity) to|unaffected by|not affected by|unharmed by|proof against",
    "resistant": r"resistan(?:t|ce) to|half damage from",
    "vulnerable": r"vulnerab(?:le|ility) to|double damage from",
}
_TRAIT_NOUNS = {"immune": "immun(?:e|ity)", "resistant": "resistan(?:t|ce)", "vulnerable": "vulnerab(?:le|ility)"}
_ANY_TRAIT = rf"(?:{'|'.join(_TRAIT_WORDS.values())})"
_TRAIT_LIST = (
    rf"(?:(?:all|normal|magical|and|or|the) )*{_ANY_TRAIT}(?: (?:spells?|attacks?|weapons?|damage|effects?))?\b"
)
_TRAIT_PATTERNS = {
    key: re.compile(rf"(?:{lead}) (?:{_TRAIT_LIST}(?:, | |/|(?![a-z])))+|\b{_ANY_TRAIT} {_TRAIT_NOUNS[key]}\b(?! to)")
    for key, lead in _TRAIT_LEADS.items()
}
_MAY_BE_A_TRAIT = re.compile("|".join([*_TRAIT_LEADS.values(), *_TRAIT_NOUNS.values(), "dead", "construct"]))
# A kind, unless the word before it shows that some other creature is meant, as in "turns undead".
_KIND = re.compile(r"(?P<before>\w+ )?(?P<kind>(?<!-)\bun-?dead\b|^construct\b)(?: traits)?")
_OF_OTHERS = re.compile(
    r"(?:turn|control|command|hunt|hate|animate|create|raise)s? |(?:not|other|against|of|vs|as|by|with) "
)
# Abilities that change nothing in a fight on the board, or that another field's reader has taken.
_NO_POWER = re.compile(
    r"(?:none|nil|no|n/a|npc|see \w+|standard|swim\w*|climb\w*|burrow\w*|aquatic|amphibious|track\w*|telepathy|light"
    r"|(?:infra|dark) ?vision|fl(?:ight|ies|y|ying)(?=:? \(?[0-9])|keen \w+|detect\w*|special)?[\W\d]*(?:ft|feet)?\W*$"
)
_A_DETAIL = re.compile(
    r"[-+0-9(]|(?:no )?sav(?!e bonus)|(?:for|or|if|on|in|at|after|lasts?|range|once|twice|up to|but|except)\b"
)
_OF_A_FIGHT = re.compile(r"\bsav(?:e|es|ing)\b|\bdamage\b|\bto hit\b|\bdc [0-9]|\battack rolls?\b")
_HEADED = re.compile(r"([A-Z][\w'’ /-]{1,30})(?: \([^()]*\))?[:.] (?=\S)")
_NOT_ITS_OWN = re.compile(r"\b(?:traps?|trapped|needle|chest|pit|potion|treasure|leaders?|chief\w*|led by)\b")
_FASTEST = 600  # feet a round
_LONGEST_PROSE = 6000


class Found(NamedTuple):
    """One power or trait, with the words that tell the referee where it came from."""

    label: str
    remark: str  # empty if it is stated outright; for a trait, only its source
    row: Row | None = None
    trait: tuple[str, str] | None = None  # a figure's key, and one of its values


def _of_row(row: Row, source: str) -> Found:
    power = read_power(row)
    label = power.called.lower().replace(",", "")
    words = "It is left to the referee, as a reminder" if power.does == "reminder" else sentence(power).rstrip(".")
    lead = source if source.startswith('"') else f"{label}, {source}"
    return Found(label, f"{lead}. {words}" if source else "", power_keys(power))


def _of_trait(key: str, value: str, source: str) -> Found:
    return Found(value if key == "kinds" else f"{key} to {value}", source, trait=(key, value))


def stated(rows: Sequence[Row]) -> list[Found]:
    """Take the rows that our own roster gives, which need no guess."""
    return [_of_row(row, "") for row in rows]


def _quoted(text: str) -> str:
    return f'"{text[:40]}{"…" * (len(text) > 40)}"'


def _traits(text: str) -> tuple[list[Found], str]:
    """Take the kinds, immunities and the like out of some words, so that "immune to poison" gives no poison."""
    found = []
    if not _MAY_BE_A_TRAIT.search(text):
        return [], text
    for key, pattern in _TRAIT_PATTERNS.items():
        for said in pattern.findall(text):
            values = (value for value, words in _TRAIT_WORDS.items() if re.search(rf"\b(?:{words})\b", said))
            found += [
                _of_trait(key, each, "from " + _quoted(said.strip(" ,")))
                for each in values
                if key == "immune" or each not in _AFFLICTIONS
            ]
        text = pattern.sub(", ", text)
    for said in _KIND.finditer(text):
        if not _OF_OTHERS.fullmatch(said["before"] or ""):
            found.append(_of_trait("kinds", said["kind"].replace("-", ""), "from its description"))
            text = text.replace(said[0], said["before"] or "")
    return found, text


def _clauses(text: str) -> list[str]:
    """Cut a rider or a list into one piece for each power. A piece that only gives numbers stays with its power."""
    clauses: list[str] = []
    for part in re.split(r"(?:[,;]|(?:^| )\+ | plus |(?<=[a-z])\+(?=[a-z]))(?![^()]*\))", text):
        part = part.strip(" .")
        first, _, second = part.partition(" and ")
        if spelling_of(second) and spelling_of(first) not in (None, spelling_of(second)):
            clauses.append(first)
            part = second
        earlier = spelling_of(clauses[-1]) if clauses else None
        if (
            clauses
            and _A_DETAIL.match(part)
            and (not spelling_of(part) or spelling_of(part) is earlier or part.startswith("sav"))
        ):
            clauses[-1] += f", {part}"
        elif part:
            clauses.append(part)
    return clauses


def mentions_in(prose: str) -> Iterator[Mention]:
    """Cut a description into its headed abilities and its other sentences."""
    for paragraph in re.split(r"\n\n|(?<=[.!?)])\n(?=[A-Z][\w'’ /-]{1,30}[:.] )", prose[:_LONGEST_PROSE]):
        headed = _HEADED.match(paragraph)
        if headed and len(headed[1].split()) <= 4 and not re.match("(?:It|They|He|She|The|This) ", headed[1]):
            yield Mention(plain(f"{headed[1]}: {paragraph[headed.end() :]}"), "heading")
        else:
            yield from (Mention(plain(each), "prose") for each in sentences_in(paragraph))


def _stems(text: str) -> tuple[str, ...]:
    """Return the starts of the longer words of a rider or a heading."""
    return tuple(word[:5] for word in re.findall("[a-z]{4,}", re.sub(r"[:(].*|see below|special|/round", "", text)))


def _does_the_same(row: Row, like: Row) -> bool:
    """Whether two rows are forms of one power. Any poison on a hit is, whatever it does."""
    if row["when"] != like["when"] or ("damage" in (row["does"], like["does"]) and row.get("element") != "poison"):
        return False
    return bool(row["does"] == like["does"] != "modify" or (like["does"], row.get("element")) == ("kill", "poison"))


class _Powers:
    """The powers that have been found for one creature so far."""

    def __init__(self, routine: Sequence[str], known: Known | None) -> None:
        self.routine, self.known = routine, known
        self.found: list[Found] = []
        self.spelt: dict[str, tuple[Spelling, list[Mention]]] = {}
        self.unread: dict[str, Mention] = {}
        self.known_rows: list[Row] = list(known.keys.get("powers", ())) if known else []
        if known and not known.exactly:  # its own line would say that it flies
            self.known_rows = [row for row in self.known_rows if row["does"] != "fly"]

    def add(self, mention: Mention) -> None:
        if mention.place == "unused":
            self.unread[mention.text] = mention._replace(place="action")
            return
        in_prose = mention.place in ("prose", "heading")
        if in_prose and _NOT_ITS_OWN.search(mention.text):
            return
        traits, text = _traits(re.sub(r"\b(vs?)\.", r"\1", mention.text))
        self.found += traits
        title = text.partition(":")[0] if mention.place == "heading" else ""
        for clause in [text] if in_prose or mention.place == "action" else _clauses(text):
            if spelling := spelling_of(title) or spelling_of(clause, in_prose):
                self.spelt.setdefault(spelling.name, (spelling, []))[1].append(mention._replace(text=clause))
            elif (title and not traits and (mention.attacks or _OF_A_FIGHT.search(clause))) or (
                mention.place in ("rider", "action", "listed") and not _NO_POWER.match(clause)
            ):
                self.unread.setdefault(clause, mention._replace(text=clause))
            elif "special" in clause and not in_prose and not self.known_rows:
                self.unread.setdefault("special", mention._replace(text="special"))

    def take_known_rows(self, named: re.Pattern[str] | None, like: Row | None = None) -> list[Row]:
        """Remove and return the classic monster's rows for one power, told by their name or by what they do."""
        taken = [
            row
            for row in self.known_rows
            if (named and named.search(read_power(row).called.lower())) or (like and _does_the_same(row, like))
        ]
        self.known_rows = [row for row in self.known_rows if row not in taken]
        return taken

    def on_its_routine(self, row: Row) -> Row:
        """Fit a classic monster's row to this creature's attacks, which may come in another order."""
        theirs = self.known.keys.get("attacks", []) if self.known else []
        if "attacks" not in row or list(self.routine) == theirs:
            return row
        dice = {theirs[number - 1] for number in row["attacks"] if number <= len(theirs)}
        same = [number for number, each in enumerate(self.routine, 1) if each in dice]
        in_place = [number for number in row["attacks"] if number <= len(self.routine)]
        return row | {"attacks": same if len(same) == len(row["attacks"]) else in_place or None}

    def settle(self, spelling: Spelling, mentions: Sequence[Mention]) -> None:
        """Make the row of one power, of all that is said about it."""
        said, usual = ". ".join(dict.fromkeys(each.text for each in mentions)), spelling.usual
        base, *others = [*map(self.on_its_routine, self.take_known_rows(spelling.short, usual))] or [usual]
        places = sorted({number for each in mentions for number in each.attacks})
        try:
            details = spelling.details(said)
            if details is None and base is usual:
                raise BadInput("its numbers are not understood")
            row = base | (details or {})
            row |= save_in(said, row.get("save") or "")
            # A rider at the end of the list of damages may be meant for all, and the classic monster settles that.
            settled = base is not usual and places == [len(self.routine)]
            if places and row.get("when") == "hit" and row.get("if") != "both" and not settled:
                row["attacks"] = places if len(places) < len(self.routine) else None
            rows = [{key: value for key, value in each.items() if value is not None} for each in (row, *others)]
            source = _quoted(mentions[0].text) + (
                f", as for the {self.known.name}" if self.known and base is not usual else ""
            )
            self.found += [_of_row(each, source) for each in rows]
        except BadInput:
            self.remind(mentions[0])

    def remind(self, mention: Mention) -> None:
        name = " ".join(re.sub(r"^[0-9]+ (?:x )?|[:(].*", "", mention.text).split()[:5])[:40].strip(" ,")
        when = {"rider": "hit", "action": "action"}.get(mention.place, "hit" if mention.attacks else "always")
        row = {"name": name or "special", "when": when, "does": "reminder", "text": mention.text}
        row |= {key: value for key, value in save_in(mention.text).items() if value and when != "always"}
        some = when == "hit" and 0 < len(mention.attacks) < len(self.routine)
        self.found.append(_of_row(row | ({"attacks": list(mention.attacks)} if some else {}), _quoted(mention.text)))

    def settle_unread(self, mention: Mention) -> None:
        """Make a reminder of words that are not understood, unless the classic monster has a power of that name."""
        stems = _stems(mention.text)
        rows = self.take_known_rows(re.compile("|".join(rf"\b{stem}" for stem in stems))) if stems else []
        self.add_known(rows)
        if not rows:
            self.remind(mention)

    def add_known(self, rows: Sequence[Row]) -> None:
        for row in map(self.on_its_routine, rows):
            assert self.known
            whole = {key: value for key, value in row.items() if value is not None}
            self.found.append(_of_row(whole, f"as for the {self.known.name}"))


def _with_headings(mentions: Sequence[Mention]) -> list[Mention]:
    """Join a rider that is only a word, as in "1d6 + toxin", to the heading of that word which explains it."""
    headed = {each.text.partition(":")[0]: each for each in mentions if each.place == "heading"}
    explained = {each.text: each.attacks for each in mentions if each.place == "rider" and each.text in headed}
    joined = [headed[word]._replace(attacks=attacks) for word, attacks in explained.items()]
    return joined + [each for each in mentions if each.text.partition(":")[0] not in explained]


def powers_of(
    mentions: Sequence[Mention], routine: Sequence[str], known: Known | None = None, stars: int = 0, fly: int = 0
) -> list[Found]:
    """Work out a creature's powers and traits. `fly` is its speed in the air, and `stars` those after its hit dice."""
    powers = _Powers(routine, known)
    if fly:
        powers.take_known_rows(None, flight := {"when": "always", "does": "fly", "amount": min(fly, _FASTEST)})
        powers.found.append(_of_row(flight, ""))
    for mention in _with_headings(mentions):
        powers.add(mention)
    for spelling, said in powers.spelt.values():
        powers.settle(spelling, said)
    # The Attacks and Damage fields may each name one thing, as with "1 spell" and "by spell".
    for mention in {_stems(each.text) or each.text: each for each in powers.unread.values()}.values():
        powers.settle_unread(mention)
    if known:
        powers.add_known(powers.known_rows)
        source = f"as for the {known.name}"
        powers.found += [_of_trait(key, value, source) for key in TRAITS for value in known.keys.get(key, ())]
    found = list({(each.label, str(each.row)): each for each in reversed(powers.found)}.values())[::-1]
    read = sum(each.row is not None and each.row["does"] != "fly" for each in found) + any(each.trait for each in found)
    if stars > read and not (read and known and known.exactly):
        text = f"Its hit dice have {counted(stars, 'star')}, for a power that was not read; see its description"
        found.append(
            _of_row({"name": "starred power", "when": "always", "does": "reminder", "text": text}, _quoted("*" * stars))
        )
    return found


def as_typed(found: Sequence[Found], typed: str, routine: Sequence[str]) -> list[Found]:
    """Keep the powers that the referee has left in the list, and read whatever else was typed there."""
    parts = [part.strip() for part in plain(typed).split(",")]
    kept = [each._replace(remark="") for each in found if each.label in parts]
    new = ", ".join(part for part in parts if part not in [each.label for each in kept])
    return kept + powers_of([Mention(new, "listed")], routine)


def keys_of(found: Sequence[Found]) -> dict[str, Any]:
    """Gather powers and traits into a figure's keys."""
    keys: dict[str, Any] = {"powers": [each.row for each in found if each.row][:MOST_POWERS]}
    for key in TRAITS:
        keys[key] = list(dict.fromkeys(each.trait[1] for each in found if each.trait and each.trait[0] == key))
    return {key: value for key, value in keys.items() if value}


def remarks_on(found: Sequence[Found]) -> list[str]:
    """Word a guess for each power, and one for all the traits that have the same source."""
    traits: dict[str, list[str]] = {}
    for each in found:
        if each.trait and each.remark:
            traits.setdefault(each.remark, []).append(each.label)
    rows = [each.remark for each in found if each.row and each.remark]
    return rows + [f"{listed(labels)}, {source}" for source, labels in traits.items()]
