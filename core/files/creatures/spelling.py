"""Evens out the ways in which print, PDFs and scanners spell the same value."""

import re
import unicodedata

LONGEST_VALUE = 400
_PLAIN = str.maketrans(
    dict.fromkeys("−–—\u2010\u2011\u2012", "-")
    | dict.fromkeys("\u2018\u2019\u2032\u00b4`", "'")
    | dict.fromkeys("“”″", '"')
    | dict.fromkeys("*†‡")
    | {"½": "1/2", "¼": "1/4", "⅓": "1/3", "\u2044": "/", "×": "x"}
)
# A run of digits and of the letters that a scanner takes for them, which no word touches but a class, a die or a unit.
_SCANNED = re.compile(
    r"(?:(?<![A-Za-z])|(?<=[0-9lI][dD])|(?<=\b[A-Zd]))[0-9OolI]+(?=[dD][0-9lI]|hp|ft|x\b|(?![A-Za-z]))"
)
# A link of Markdown's or of a wiki's, with its words.
_LINK = re.compile(
    r"\[([^\[\]\n]{1,100})\]\((?:[/#.]|https?:)[^()\n]{0,300}\)"
    r"|\[\[(?:[^\[\]|\n]{1,100}\||/r(?:oll)? )?([^\[\]\n]{1,100})\]\]"
)
_DIGITS = str.maketrans("OolI", "0011")


def _without_emphasis(text: str) -> str:
    """Remove Markdown's asterisks and underscores. The stars after a number stay, since they count its powers."""
    text = re.sub(r"(?<![\w*)\\])(\*{1,3})(?=[^\s*])([^*\n]{1,300}?)(?<!\\)\1", r"\2", text).replace("\\*", "*")
    text = re.sub(r"([0-9½)] ?\*+(?![^\W\d]))|\*", lambda found: found[1] or "", text)
    return re.sub(r"(?<![^\W_])_|_(?![^\W_])", "", text)


def _unhyphenated(text: str) -> str:
    """Join the words that a PDF has split at the end of a line."""
    text = re.sub(r"\b(two|half|magic|m[ae]n|at|hit|non)-\n(?=[^\W\d])", r"\1-", text, flags=re.IGNORECASE)
    return re.sub(r"(?<=[^\W\d]{2})[-\u2010]\n(?=[a-z]{2})|(?<=[A-Z]{2})[-\u2010]\n(?=[A-Z]{3})", "", text)


def printable(text: str) -> str:
    """Remove control codes, end lines with a newline, and join accents to their letters, as macOS does not."""
    text = re.sub(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f]", "", re.sub(r"\r\n?", "\n", text))
    return unicodedata.normalize("NFC", text)


def tidy(text: str) -> str:
    """Remove the marks of Markdown, web pages and typesetting from a page, and make its spaces single."""
    text = re.sub("[\ufb00-\ufb06\uff01-\uff5e]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = re.sub(r"<br ?/?>|</p>|(?<=\n)\n+", "\n", "\n".join(text.splitlines()))
    text = _LINK.sub(lambda link: link[1] or link[2], text)
    text = re.sub(r"(?<=[0-9])`(?=[ )/])", "'", text)
    text = re.sub(r"</?(?:b|i|p|em|strong)>|\xad\n?|[`\u200b\u200e\u200f\u2060\ufeff]", "", text)
    # Basic Fantasy's modules give each creature a line of boxes to tick off.
    text = re.sub("[☐□❑]", "", re.sub(r"[☐□❑][ \t]*\n(?=[ \t]*[0-9]+[ \t]*[☐□❑])", ",", text))
    text = re.sub(r"[^\S\n]+", " ", text)
    lines = (
        re.sub(r"^(?:> ?)*(?:[-•▶►] (?![0-9])|\+ (?=[A-Z]))?", "", line.strip())
        for line in _without_emphasis(text).split("\n")
    )
    return _unhyphenated("\n".join("" if re.fullmatch(r"[-=|: ]{3,}", line) else line.strip() for line in lines))


def sentences_in(text: str) -> list[str]:
    """Cut prose into sentences, joining the lines that were only wrapped."""
    text = re.sub(r"(?<![.!?:\n])\n(?![A-Z][\w' -]{1,30}:|\n)", " ", text)
    parts = re.split(r"\n+|(?<=[.!?])(?<!\bvs\.)(?<!\bv\.)(?<!\bft\.) (?![a-z])", text)
    return [part.strip() for part in parts if part.strip()]


def plain(text: str) -> str:
    """Reduce a value to lower case, single spaces, and ASCII dashes, quotes and fractions."""
    return " ".join(text[:LONGEST_VALUE].translate(_PLAIN).lower().replace("''", '"').split()).rstrip(".")


def without_slips(text: str) -> str:
    """Put digits for the letters that a scanner has made of them, as in "1O", "ld6" and "l-8"."""

    def mended(found: re.Match[str]) -> str:
        run, before, after = found[0], text[: found.start()], text[found.end() :]
        in_dice = re.match(r"[-–dD+][0-9]|[dD][lI]", after) or re.search(r"[0-9][-–dD+]$", before)
        if any(map(str.isdigit, run)):
            return run if re.match("I[0-9]", run) and before and not in_dice else run.translate(_DIGITS)  # "I12" is INT
        return run.translate(_DIGITS) if run[0] in "lI" and (in_dice or run == text) else run

    return _SCANNED.sub(mended, text[:LONGEST_VALUE])
