"""Finds a creature's name and count in the text that comes before its numbers."""

import re
from typing import NamedTuple

from outflank.core.english import NUMBER_WORDS
from outflank.core.files.creatures.creature import Remark

HOW_MANY = rf"(?:[0-9]+(?:[-–d][0-9]+(?:\+[0-9]+)?)?|d[0-9]+|{'|'.join(NUMBER_WORDS)})"
_EDGES = " \t:;,|([.–—=-"
_OUTER = _EDGES + "†‡*"
_LEADS_IN = re.compile(
    r"(?:[)\]],? )?(?:#+ ?(?![0-9])|#+ )?(?:[0-9]+[a-z]?[.):] |(?:and|or|plus|with) (?:their |his |her |its )?)?"
)
_LONGEST = 60
_MOST_WORDS = 7
# What a sentence has and a name has not.
_PROSE = re.compile(r"\b(?:are|is|here|there|by|contains?|holds?|has|have|will|lairs?|lurks?|lives?)\b")
# "Their leader, Grak" or "an ogre named Grak"
_INTRODUCED = re.compile(
    r"(?:(?:Their|Its|His|Her) [a-z ]{1,30}(?:,| is)|.{1,200} (?:named|called)) ([A-Z][\w'’ -]{1,40})"
)
_TITLED = re.compile(r"([^:.]{1,60})[:.] (.{20,})")  # "Ogre: a hungry brute who sleeps by day"
_SCORES = re.compile(r"(?:\b[SIWDC][A-Za-z]? ?[0-9]{1,2}\b,? ?){6}$")  # "S10 I16 W9 D12 C11 Ch9"
# A line under the name that gives the creature's size and kind, or its alignment.
_TYPE_LINE = re.compile(
    r"(?:tiny|small|medium|large|huge|size)\b.*(?:[-–—].*[-–—]|, (?:law|neu|cha|una|any))|(?:lawful|neutral|chaotic)$",
    re.IGNORECASE,
)
_SAME_IN_THE_PLURAL = re.compile(
    r"(?:fish|folk|kin|sheep|deer|elk|moose|bison|swine|cattle|dead|[ae]ry|[lt]ry|militia|vermin|spawn|drow|young|people"
    r"|children|geese|oxen|lice|foot|[^aeiou]i|ae|im|crew|sahuagin|duergar|efreet|djinn|squid|s)$",
    re.IGNORECASE,
)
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


def is_plural(name: str) -> bool:
    """Whether a name can be that of several creatures."""
    return singular(name) != name or bool(_SAME_IN_THE_PLURAL.search(noun_of(name)))


def _name_and_count(title: str) -> dict[str, str]:
    """Split a title into a name and a count. A number before a name in the singular is returned as "number"."""
    title = _LEADS_IN.sub("", title.strip(_OUTER), count=1).strip(_EDGES + "#")
    for pattern in (
        rf"(?P<name>.*?) ?[(\[] ?[x×]? ?(?P<count>{HOW_MANY}) ?[x×]?[)\]](?P<rest>.*)",
        rf"(?P<count>{HOW_MANY})(?P<times> ?[x×])? (?!headed|eyed?\b|hd\b)(?P<name>.+)(?P<rest>)",
        r"(?P<name>.+?)(?:,? [x×] ?|, )(?P<count>[0-9]+)(?P<rest>)",
    ):
        if found := re.fullmatch(pattern, title, re.IGNORECASE):
            count = str(NUMBER_WORDS.get(found["count"].lower(), found["count"]))
            name = re.sub(r"^[0-9]{1,3} (?=[A-Z][a-z])", "", found["name"] + found["rest"]).strip(_EDGES)
            bare = found.start("count") == 0 and found["count"].isdigit() and not found.groupdict().get("times")
            return {"name": name, "number" if bare and count != "1" and not is_plural(name) else "count": count}
    return {"name": title}


def is_title(line: str) -> bool:
    """Whether a line is short and bare enough to be a name."""
    bare = re.sub(r"\([^()]*\)", "", line).strip(" |:")
    short = 0 < len(bare) <= _LONGEST and len(bare.split()) <= _MOST_WORDS
    return short and not re.search(r"[.,;!?]$|: ", bare) and not _PROSE.search(bare) and any(map(str.isalpha, bare))


def _from_the_same_line(earlier: str, lead: str) -> Heading:
    """Find the heading on the block's own line, which may be prose: "Behind the door wait four orcs"."""
    *sentences, last = re.split(r"(?<=[a-z)]{3}[.!?;]) |(?<=[0-9][.;:]) ", lead)
    titled = _TITLED.fullmatch(lead)
    if titled and is_title(titled[1]) and not re.search(rf"\b{HOW_MANY}\b", lead, re.IGNORECASE):
        return Heading({"name": titled[1]}, earlier, (titled[2],))
    before = tuple(each for each in [" ".join(sentences)] if any(map(str.isalpha, each)))
    if introduced := _INTRODUCED.fullmatch(last):
        return Heading({"name": introduced[1]}, earlier, (lead,), _FROM_A_SENTENCE)
    stats = _name_and_count(last[-200:])
    counted = re.search(
        rf".*(?<!with )\b({HOW_MANY}|an?|the) ((?:[^\W\d][\w'’-]*,? ?){{1,4}})$", last[-200:], re.IGNORECASE
    )
    inner_count = counted and not {"count", "number"} & set(stats) and counted[1].lower() not in ("a", "an", "the")
    if is_title(stats["name"]) and not (inner_count and counted and counted[2].islower()):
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


def _runs_on(line: str, lead: str) -> bool:
    """Whether a block's own line carries on the one above it, as when a PDF wraps "3 Mud" and "Salamanders"."""
    if not re.search(r"[\w,]$", line) or not re.match(r"[^\W\d]{2}", lead) or line.startswith("#"):
        return False
    counts = re.search(rf"(?:^|[a-z,.] ){HOW_MANY}(?: [A-Za-z-]+){{0,2}}$", line[-80:]) and not is_plural(line[-80:])
    return lead[0].islower() or bool(counts and not line.isdigit() and is_plural(lead.split("(")[0].strip(_EDGES)))


def _from_a_description(lines: list[str]) -> Heading | None:
    """Find a name that starts the paragraph above the block: "Reed Imp: Thin, chattering things"."""
    filled = [n for n, line in enumerate(lines) if line]
    for at in reversed(filled[-6:]):
        titled = re.fullmatch(r"([A-Z][^:.]{1,60})(?::| [-–—]) (.{10,})", lines[at])
        if titled and is_title(titled[1]) and not re.match("treasure|trap|note|descr", titled[1], re.IGNORECASE):
            return Heading(
                _name_and_count(titled[1]), "\n".join(lines[:at]), ("\n".join([titled[2], *lines[at + 1 :]]),)
            )
        if not lines[at - 1]:
            break
    return None


def _heading(before: str) -> Heading:
    *lines, lead = before.split("\n")
    if lines and _runs_on(lines[-1], lead):
        lead = f"{lines.pop()} {lead}"
    count, lead = lead.strip(" :"), lead.strip(_EDGES)
    if re.search(r"[^\W\d]{2}", lead) and not re.fullmatch(r"stat(?:s|istics| block)", lead, re.IGNORECASE):
        return _from_the_same_line("\n".join(lines), lead)
    marked = [n for n, line in enumerate(lines) if re.match("#+ |##+[A-Z]", line)]
    numbered = {n for n, line in enumerate(lines) if re.match(r"[0-9]+[.)] ", line)}
    in_a_list = {n for n in numbered if {n - 1, n + 1} & numbered and any(lines[n + 1 :])}
    titles = [n for n, line in enumerate(lines) if is_title(line) and not _TYPE_LINE.match(line) and n not in in_a_list]
    # The first line of a wrapped sentence runs on in lower case.
    capitals = [n for n in titles if not (lines[n][0].islower() or "".join(lines[n + 1 : n + 2])[:1].islower())]
    named = [n for n in capitals if all(word[0].isupper() for word in re.findall(r"[^\W\d]{4,}", lines[n]))]
    if not (marked or named) and (described := _from_a_description(lines)):
        return described
    if not (candidates := marked or named or capitals or titles):
        return Heading({}, before, ())
    at = candidates[-1]
    stats = _name_and_count(f"{lines[at][:200].strip(_EDGES)} {count if count.startswith('(') else lead}")
    unsure = not marked and len(candidates) > 1 and any(lines[at + 1 :])
    remarks = (Remark("name", "more than one line could be the name"),) * unsure
    return Heading(stats, "\n".join(lines[:at]), ("\n".join(lines[at + 1 :]),), remarks)


def noun_of(name: str) -> str:
    """Return a name without the qualifier that follows its noun."""
    return re.split(r",| ?\(|[ -](?:of|at|with|from|in|on)[ -]", name, flags=re.IGNORECASE)[0]


def singular(name: str) -> str:
    """Make a name singular, as with "Men-at-Arms" or "Rats, Giant". The noun is the last word before any qualifier."""
    head = noun_of(name)
    for ending, instead in _PLURALS:
        if found := re.search(rf"(?:{ending})$", head, re.IGNORECASE):
            one = instead.upper() if head.isupper() else instead
            return head[: found.start()] + one + name[len(head) :] if found.start() else name
    return name
