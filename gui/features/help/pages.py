"""The pages under docs/, read for showing and searching."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from outflank.resources import FOLDER

# Beside the resources, in a checkout and when installed.
DOCS = FOLDER.resolve().parent / "docs"
GUIDE = "guide.md"
LEAD_IN = 20  # characters shown before a word that a search finds

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


class HelpSection(NamedTuple):
    link: str
    title: str
    level: int
    lines: list[str]  # its paragraphs, items and rows, without markup


class HelpPage(NamedTuple):
    name: str
    html: str
    sections: list[HelpSection]
    links: list[str]
    pictures: list[str]

    @property
    def title(self) -> str:
        return self.sections[0].title


class SearchHit(NamedTuple):
    page: HelpPage
    section: HelpSection
    glimpse: str


def _plain(token: Token) -> str:
    parts = (part for part in token.children or [token] if part.type != "image")
    return " ".join("".join(" " if part.type == "softbreak" else part.content for part in parts).split())


@cache
def page_named(name: str) -> HelpPage:
    tokens = _MARKDOWN.parse((DOCS / name).read_text(encoding="utf-8"))
    sections: list[HelpSection] = []
    used: Counter[str] = Counter()
    for before, token in zip([Token("", "", 0), *tokens], tokens, strict=False):
        if before.type == "heading_open":
            # The anchors are GitHub's, so that one link serves both there and here.
            anchor = re.sub(r"[^\w -]", "", _plain(token).lower()).replace(" ", "-")
            used[anchor] += 1
            anchor += f"-{used[anchor] - 1}" * (used[anchor] > 1)
            before.attrSet("id", anchor)
            sections.append(HelpSection(f"{name}#{anchor}", _plain(token), int(before.tag[1]), []))
        elif token.type == "tr_open":
            sections[-1].lines.append("")
        elif before.type in ("td_open", "th_open"):
            sections[-1].lines[-1] += " · " * bool(sections[-1].lines[-1] and token.content) + _plain(token)
        elif token.type in ("inline", "fence"):
            sections[-1].lines.append(_plain(token))
    parts = [part for token in tokens for part in token.children or ()]
    links = [str(part.attrs["href"]) for part in parts if part.type == "link_open"]
    pictures = [str(part.attrs["src"]) for part in parts if part.type == "image"]
    return HelpPage(name, _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), sections, links, pictures)


@cache
def page_names() -> list[str]:
    """The manual's pages: the guide, then the others in the order of the list at its end."""
    found = sorted(path.name for path in DOCS.glob("*.md"))
    last_named = list(dict.fromkeys(reversed(page_named(GUIDE).links)))[::-1]
    return [name for name in dict.fromkeys((GUIDE, *last_named, *found)) if name in found]


def _glimpse(lines: list[str], words: list[str]) -> str:
    line = max(lines, key=lambda line: sum(word in line.lower() for word in words), default="")
    first = min((line.lower().find(word) for word in words if word in line.lower()), default=0)
    start = line.rfind(" ", 0, max(0, first - LEAD_IN)) + 1
    return "…" * bool(start) + line[start:]


def _scored(words: list[str]) -> Iterator[tuple[float, SearchHit]]:
    phrase = " ".join(words)
    for page in map(page_named, page_names()):
        for section in page.sections:
            title, body = section.title.lower(), "\n".join(section.lines).lower()
            if all(word in title or word in body for word in words):
                in_title = sum(word in title for word in words) / len(words)
                score = 10 * in_title + 2 * (phrase in body) + min(8, *map(body.count, words)) / 2
                yield score, SearchHit(page, section, _glimpse(section.lines, words))


def search(words: list[str]) -> list[SearchHit]:
    """The sections that hold every one of these lower-case words, the likeliest first."""
    return [hit for _, hit in sorted(_scored(words), key=lambda found: -found[0])]
