"""Finds a creature's name and count in the text that comes before its numbers."""

import re
from typing import NamedTuple

from outflank.core.files.counting import NUMBER_WORDS
from outflank.core.files.creatures.creature import Remark

_HOW_MANY = rf"(?:[0-9]+(?:[-–d][0-9]+(?:\+[0-9]+)?)?|d[0-9]+|{'|'.join(NUMBER_WORDS)})"
_EDGES = " \t:;,|([.–—=-"
_LONGEST = 60
_MOST_WORDS = 7
# What a sentence has and a name has not.
_PROSE = re.compile(r"\b(?:are|is|here|there|by|contains?|holds?|has|have|will|lairs?|lurks?|lives?)\b")
# "Their leader, Grak" or "an ogre named Grak"
_INTRODUCED = re.compile(
    r"(?:(?:Their|Its|His|Her) [a-z ]{1,30}(?:,| is)|.{1,200} (?:named|called)) ([A-Z][\w'’ -]{1,40})"
)
_SCORES = re.compile(r"(?:\b[SIWDC][A-Za-z]? ?[0-9]{1,2}\b,? ?){6}$")  # "S10 I16 W9 D12 C11 Ch9"
_FROM_A_SENTENCE = (Remark("name", "taken from a sentence"),)
_PLURALS = (
    (r"(?<=wol)ves|(?<=el)ves|(?<=dwar)ves|(?<=thie)ves", "f"),
    (r"(?<=zombie)s|(?<=[ip]xie)s|(?<=ownie)s|(?<=kyrie)s|(?<=elpie)s|(?<=erie)s|(?<=enie)s", ""),
    ("ies", "y"),
    (r"(?<=ch|sh|ss)es|(?<=x)es|(?<=[^o]us)es|(?<=ero)es", ""),
    (r"(?<=m)en", "an"),
    (r"(?<=\bm)ice", "ouse"),
    (r"(?<=[^su])(?<!cyclop)(?<!ceratop)(?<!cero)(?<!manti)s", ""),
)


class Heading(NamedTuple):
    stats: dict[str, str]
    earlier: str  # what comes before it, and so belongs to the block above
    notes: tuple[str, ...]
    remarks: tuple[Remark, ...] = ()


def _name_and_count(title: str) -> dict[str, str]:
    title = re.sub(r"^(?:#+ |[0-9]+[a-z]?[.):] |and |or |plus )", "", title.strip(_EDGES + "†‡")).strip(_EDGES)
    for pattern in (
        rf"(?P<name>.*?) ?[(\[] ?[x×]? ?(?P<count>{_HOW_MANY}) ?[x×]?[)\]](?P<rest>.*)",
        rf"(?P<count>{_HOW_MANY})(?: ?[x×])? (?!headed|eyed?\b|hd\b)(?P<name>.+)(?P<rest>)",
        r"(?P<name>.+?)(?:,? [x×] ?|, )(?P<count>[0-9]+)(?P<rest>)",
    ):
        if found := re.fullmatch(pattern, title, re.IGNORECASE):
            count = str(NUMBER_WORDS.get(found["count"].lower(), found["count"]))
            return {"name": (found["name"] + found["rest"]).strip(_EDGES), "count": count}
    return {"name": title}


def _is_title(line: str) -> bool:
    bare = re.sub(r"\([^()]*\)", "", line).strip(" |:")
    short = 0 < len(bare) <= _LONGEST and len(bare.split()) <= _MOST_WORDS
    return short and not re.search(r"[.,;!?]$|: ", bare) and not _PROSE.search(bare) and any(map(str.isalpha, bare))


def _from_the_same_line(earlier: str, lead: str) -> Heading:
    """Find the heading on the block's own line, which may be prose: "Behind the door wait four orcs"."""
    *sentences, last = re.split(r"(?<=[a-z)]{3}[.!?;]) |(?<=[0-9][.;:]) ", lead)
    titled = re.fullmatch(r"([^:.]{1,60})[:.] (.{20,})", lead)  # "Ogre: a hungry brute who sleeps by day"
    if titled and _is_title(titled[1]) and not re.search(rf"\b{_HOW_MANY}\b", lead, re.IGNORECASE):
        return Heading({"name": titled[1]}, earlier, (titled[2],))
    before = tuple(each for each in [" ".join(sentences)] if any(map(str.isalpha, each)))
    if introduced := _INTRODUCED.fullmatch(last):
        return Heading({"name": introduced[1]}, earlier, (lead,), _FROM_A_SENTENCE)
    stats = _name_and_count(last[-200:])
    counted = re.search(
        rf".*(?<!with )\b({_HOW_MANY}|an?|the) ((?:[^\W\d][\w'’-]*,? ?){{1,4}})$", last[-200:], re.IGNORECASE
    )
    inner_count = counted and "count" not in stats and counted[1].lower() not in ("a", "an", "the")
    if _is_title(stats["name"]) and not (inner_count and counted and counted[2].islower()):
        return Heading(stats, earlier, before)
    if counted:
        stats = _name_and_count(f"{counted[1]} {counted[2]}" if inner_count else counted[2])
    else:
        stats["name"] = " ".join(stats["name"].split()[-2:])
    return Heading(stats, earlier, (lead,), _FROM_A_SENTENCE)


def heading_in(before: str) -> Heading:
    """Find the name and the count in the text before a block's first label."""
    bare = before.rstrip(_EDGES)
    if not (scores := _SCORES.search(bare[-100:])):
        return _heading(before)
    heading = _heading(bare.removesuffix(scores[0]))
    return heading._replace(notes=(*heading.notes, scores[0]))


def _heading(before: str) -> Heading:
    *lines, lead = before.split("\n")
    lead = lead.strip(_EDGES)
    if re.search(r"[^\W\d]{2}", lead) and not re.fullmatch(r"stat(?:s|istics| block)", lead, re.IGNORECASE):
        return _from_the_same_line("\n".join(lines), lead)
    marked = [n for n, line in enumerate(lines) if re.match("#+ ", line)]
    titles = [n for n, line in enumerate(lines) if _is_title(line)]
    # The first line of a wrapped sentence runs on in lower case.
    capitals = [n for n in titles if not (lines[n][0].islower() or "".join(lines[n + 1 : n + 2])[:1].islower())]
    named = [n for n in capitals if all(word[0].isupper() for word in re.findall(r"[^\W\d]{4,}", lines[n]))]
    if not (candidates := marked or named or capitals or titles):
        return Heading({}, before, ())
    at = candidates[-1]
    stats = _name_and_count(f"{lines[at][:200].strip(_EDGES)} {lead}")
    unsure = not marked and len(candidates) > 1 and any(lines[at + 1 :])
    remarks = (Remark("name", "more than one line could be the name"),) * unsure
    return Heading(stats, "\n".join(lines[:at]), ("\n".join(lines[at + 1 :]),), remarks)


def singular(name: str) -> str:
    """Make a name singular, as with "Men-at-Arms" or "Rats, Giant". The noun is the last word before any qualifier."""
    head = re.split(r",| ?\(|[ -](?:of|at|with|from|in|on)[ -]", name, flags=re.IGNORECASE)[0]
    for ending, instead in _PLURALS:
        if found := re.search(rf"(?:{ending})$", head, re.IGNORECASE):
            one = instead.upper() if head.isupper() else instead
            return head[: found.start()] + one + name[len(head) :] if found.start() else name
    return name
