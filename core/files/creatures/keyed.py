"""Reads a page of stat blocks. If it is a module's key, each room is kept with its number, text and treasure."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.files.classic_tables import classic_named
from outflank.core.files.creatures.blocks import Block, blocks_in
from outflank.core.files.creatures.creature import Entry, Remark, Table, room_called
from outflank.core.files.creatures.headcount import counted_things, noun_in, with_headcount
from outflank.core.files.creatures.headings import heading_in, is_plural, is_title
from outflank.core.files.creatures.labels import labels_in
from outflank.core.files.creatures.spelling import sentences_in, tidy
from outflank.core.files.creatures.treasure import gold_in, is_treasure, without_treasure_lines
from outflank.core.files.fields import LONGEST_TEXT
from outflank.core.model.level import MOST_ROOMS, Room

_MOST_BLOCKS = 12  # in one room. More than that under a number is a bestiary with a numbered list in it
_NUMBER = r"(?P<letters>[A-Z]{0,2})(?P<number>[0-9]{1,3})(?P<part>[a-zA-Z]?)"
_HEADING = re.compile(
    rf"^(?:#+ ?)?(?:(?P<word>(?i:room|area|location)) #?)?{_NUMBER}"
    r"(?:(?P<mark>[.):]| ?[-–—](?= ))(?: |$)|(?(word)(?: |$)| (?=[A-Z])))",
    re.MULTILINE,
)
_TITLE = re.compile(r"([^\n.:(]{1,60})(?:\n|$|[.:](?=\s))")
_LABELS = ("AC", "HD", "HP", "MV", "ML", "SV", "XP")
# A line that the next one carries on, as when "ML" ends one and "9. They flee" starts another.
_UNFINISHED = re.compile(r"(?:\b(?:[a-z]{1,4}|ML|AC|HD|[Mm]orale)|[,;])\n\Z")
_ITS_OWN = re.compile(r"(?:they|their|it|its|he|his|she|her|each|these|the creature)\b|[A-Z][\w' -]{1,30}:", re.I)


class _Start(NamedTuple):
    """Where a room's heading is."""

    label: str
    number: int
    start: int
    end: int  # of its number
    marked: bool  # by a word, a stop or a "#", and not only by a number at the start of a line
    unsure: bool = False


def _candidates(text: str) -> list[_Start]:
    found = []
    for heading in _HEADING.finditer(text):
        above = text[max(0, heading.start() - 80) : heading.start()]
        marked = bool(heading["word"] or heading["mark"] or heading[0].startswith("#"))
        wrapped = not heading["word"] and _UNFINISHED.search(above) and not is_title(above.split("\n")[-2])
        if not wrapped and heading["letters"] not in _LABELS and (marked or not heading["letters"]):
            label = heading["letters"] + heading["number"] + heading["part"]
            found.append(_Start(label, int(heading["number"]), heading.start(), heading.end(), marked))
    return found


def _marked_starts(found: Sequence[_Start]) -> list[_Start]:
    """Leave out the numbered lists inside rooms, and any number that comes again."""
    starts: dict[str, _Start] = {}
    listed = 0  # the last number of a list that is going on
    for each in found:
        if starts and each.label == str(listed + 1):
            follows_a_room = listed and list(starts.values())[-1].number == listed
            listed += 1
            if not follows_a_room or listed <= 2:
                continue
        listed = 0
        starts.setdefault(each.label, each)
    return list(starts.values())


def _bare_starts(text: str, found: Sequence[_Start]) -> list[_Start]:
    """Choose among numbers that only start lines. One before a plural may be a count, unless it fits the order."""
    plural = [is_plural(re.split(r"[\n:(]| [A-Z]{2}\b", text[each.end : each.end + 60])[0]) for each in found]
    sure = [each for each, many in zip(found, plural, strict=True) if not many]
    if len(sure) < 2 or any(one.number >= other.number for one, other in pairwise(sure)):
        return []
    starts: list[_Start] = []
    ahead = 0
    for each, many in zip(found, plural, strict=True):
        ahead += not many
        low = starts[-1].number if starts else sure[0].number - 2
        if not many or low < each.number < (sure[ahead].number if ahead < len(sure) else low + 2):
            starts.append(each._replace(unsure=many))
    return starts


class _Section(NamedTuple):
    """One room's part of the page."""

    start: _Start
    title: str
    body: str
    treasure: list[str]  # its lines that are headed so
    blocks: list[Block]

    @property
    def is_only_a_block(self) -> bool:
        alone = len(self.blocks) == 1 and not self.treasure
        return alone and len(f"{self.blocks[0].before} {self.blocks[0].after}".split()) <= 7


def _section(start: _Start, text: str) -> _Section:
    text, treasure = without_treasure_lines(text.strip())
    titled = _TITLE.match(text)
    title = titled[1].strip() if titled and is_title(titled[1]) and not labels_in(titled[1]) else ""
    rest = text[titled.end() :].lstrip() if titled and title else text
    if title and rest[:1].islower() and titled and titled[0].endswith("\n"):  # only the first line of a sentence
        title, rest = "", text
    blocks = blocks_in(rest)
    if title and blocks and not blocks[0].before.strip("\n (["):  # the title is the creature's name
        return _Section(start, "", text, treasure, blocks_in(text))
    return _Section(start, title, rest, treasure, blocks)


def _sections(text: str) -> list[_Section]:
    """Cut a page into rooms, or return nothing if it is no key."""
    found = _candidates(text)
    starts = _marked_starts([each for each in found if each.marked]) or _bare_starts(text, found)
    if not starts or len(starts) > MOST_ROOMS:
        return []
    ends = [*(each.start for each in starts[1:]), len(text)]
    sections = [_section(each, text[each.end : end]) for each, end in zip(starts, ends, strict=True)]
    stocked = sum(bool(each.blocks) for each in sections)
    named = any(text[each.start : each.end].lstrip("# ")[:1].isalpha() for each in starts)
    # "1. Orc: AC 6" and "2. Ogre: AC 5" are only a list, as of wandering monsters.
    counts_up = [each.number for each in starts] == list(range(1, len(starts) + 1))
    only_blocks = all(each.is_only_a_block for each in sections)
    a_list = only_blocks and (counts_up or len(starts) == 1 or not starts[0].marked)
    at_the_top = len(text[: starts[0].start].split()) <= 12
    fits = named or at_the_top or stocked > 1
    return (
        sections
        if fits and (named or not a_list) and all(len(each.blocks) <= _MOST_BLOCKS for each in sections)
        else []
    )


def _name_in(prose: str) -> dict[str, str]:
    """Find who a nameless block is: the last classic monster in the prose above it, or the last plural it counts."""
    words = re.findall(r"[^\W\d][\w'’-]*", prose[-600:])
    runs = (" ".join(words[max(0, end - length) : end]) for end in range(len(words), 0, -1) for length in (3, 2, 1))
    classic = next((run for run in runs if classic_named(run)), "")
    counted = [
        (count, " ".join(after[: ends[0] + 1]))
        for count, after in counted_things(prose)
        if (ends := [at for at, word in enumerate(after) if is_plural(word)])
    ]
    counted = [each for each in counted if noun_in(each[1]) == noun_in(classic)] if classic else counted
    return {"count": counted[-1][0], "name": counted[-1][1]} if counted else {"name": classic} if classic else {}


def _named(block: Block, title: str) -> Entry:
    entry = block.entry
    if "name" in entry.stats or not (found := _name_in(block.before) or heading_in(title + "\n").stats):
        return entry
    return replace(entry, stats=found | entry.stats, remarks=(*entry.remarks, Remark("name", "taken from the text")))


def _about(name: str, block: Block, prose: str) -> str:
    """Keep the sentences of a room that are about one creature, so that it is not given the powers of a trap."""
    noun, kept = noun_in(name)[:-1], []
    for sentence in sentences_in(block.after.lstrip(".)] \n")):
        if not _ITS_OWN.match(sentence):
            break
        kept.append(sentence)
    naming = (each for each in sentences_in(prose) if len(noun) > 1 and re.search(rf"\b{re.escape(noun)}", each, re.I))
    return "\n".join(dict.fromkeys([*kept, *naming]))


def _without_blocks(section: _Section) -> str:
    """Return a room's text without the numbers of its stat blocks, which the figures hold."""
    text = section.body
    for block in reversed(section.blocks):
        before, after = text[: block.start].rstrip(" "), text[block.end :]
        if before.endswith(("(", "[")) and after.startswith((")", "]")):
            text = before[:-1].rstrip(" ") + after[1:]
        else:
            above, _, lead = before.rpartition("\n")
            noun = noun_in(block.entry.stats.get("name", ""))[:-1]
            said_already = noun and noun in above.lower() and is_title(lead.strip(" :."))
            before = (above if said_already else before).rstrip(" :;,|\n")
            stop = "." if before and not before.endswith((".", "!", "?")) else ""
            text = f"{before}{stop} {after.lstrip('.;| ')}"
    return text


def _room(section: _Section) -> tuple[Room, list[Entry]]:
    name, prose = room_called(section.start.label), _without_blocks(section)
    paragraphs, treasure = [section.title], list(section.treasure)
    for paragraph in prose.split("\n\n"):
        sentences = sentences_in(paragraph)
        treasure += filter(is_treasure, sentences)
        # "A chest holds 50 gp" stays in the key too if "It is trapped" follows.
        pairs = zip_longest(sentences, sentences[1:], fillvalue="")
        paragraphs.append(" ".join(each for each, then in pairs if not is_treasure(each) or re.match(r"Its?\b", then)))
    entries = []
    for block in section.blocks:
        entry = with_headcount(_named(block, section.title), prose, block.after)
        unsure = Remark("count", f"the {section.start.label} before its name is taken for its room's number", True)
        entries.append(
            replace(
                entry,
                stats=entry.stats | {"room": name},
                notes=(block.unread,),
                prose=_about(entry.stats.get("name", ""), block, prose),
                remarks=entry.remarks + (unsure,) * (section.start.unsure and "count" not in entry.stats),
            )
        )
    key, words = "\n".join(filter(None, paragraphs)), " ".join(treasure)
    return Room(name, key[:LONGEST_TEXT], words[:LONGEST_TEXT], gold_in(words)), entries


def _loose_entries(text: str) -> list[Entry]:
    """Read stat blocks that are in no room. The paragraph above one may count it, unless it is a bestiary's entry."""
    entries = []
    for number, block in enumerate(blocks_in(text)):
        paragraphs = block.before.strip("\n").split("\n\n")
        # Only a paragraph of its own: the one that follows the block above is about that.
        above = "\n".join(paragraphs[bool(number and not block.before.startswith("\n")) :][-2:])
        entries.append(with_headcount(_named(block, ""), "" if block.of_a_bestiary else above, block.after))
    return entries


def page_of(text: str) -> Table:
    """Read the stat blocks of a text, and its rooms if it has numbered ones."""
    text = tidy(text)
    sections = _sections(text)
    if not sections:
        return Table(_loose_entries(text), [])
    rooms = [_room(section) for section in sections]
    above = text[: sections[0].start.start].strip()
    loose = _loose_entries(above)
    warnings = [f"the text above {rooms[0][0].name} belongs to no room, and is left out"] * (
        len(above.split()) > 12 and not loose
    )
    warnings += [
        f"the text of {room.name} is cut to {LONGEST_TEXT:,} letters"
        for room, _ in rooms
        if len(room.key) == LONGEST_TEXT
    ]
    entries = loose + [entry for _, entries in rooms for entry in entries]
    return Table(entries, warnings, tuple(room for room, _ in rooms))
