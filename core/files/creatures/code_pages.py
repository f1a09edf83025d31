"""Reading text that a spreadsheet saved in one of the old code pages, which nothing in the file names."""

import re

from outflank.core.files.disk import decoded

# Of those that read equally well, the first is taken.
_LATIN = {
    "cp1252": "Windows Western",
    "cp1250": "Windows Central European",
    "mac_roman": "Mac Roman",
    "cp850": "DOS Western",
    "cp1254": "Windows Turkish",
}
_OTHERS = ["cp1251", "koi8_r", "cp866", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949"]
_ALPHABETS = (
    *("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "àáâãçéêíóôõú", "àèéìòù", "åäöæøé", "áðéíóúýþæö"),
    *("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž", "çğıöşü"),
)
_LETTER = r"[^\W\d_¹²³¼½¾]"
_MARK = r"[^\x00-\x7f\w’—\xa0\xad]|[¹²³¼½¾]"
_MISPLACED = re.compile(
    rf"(?<={_LETTER})(?:{_MARK})(?={_LETTER})|[^\x00-\x7f\w“‘„«¡¿•–—’\xa0](?={_LETTER}{{2}})"
    rf"|(?<=[0-9])(?![\x00-\x7f]){_LETTER}|[\ufffd\u2500-\u25ff]"
)
_STUDIED = 2000  # different words


def _strangeness(words: list[str]) -> int:
    """Marks where letters belong, capitals inside words, and letters that no one language has together."""
    text = " ".join(words)
    parts = re.findall(f"{_LETTER}+", re.sub("(?<=[a-z])(?=[A-Z])", " ", text))
    capitals = sum(not (part.islower() or part.isupper() or part.istitle()) for part in parts)
    letters = {each for each in text.lower() if each.isalpha() and not each.isascii()}
    foreign = min(len(letters.difference(alphabet)) for alphabet in _ALPHABETS)
    return 3 * (len(_MISPLACED.findall(text)) + capitals) + foreign


def _is_unicode(data: bytes) -> bool:
    return b"\0" in data or data.decode(errors="ignore").encode() == data


def text_of(data: bytes) -> tuple[str, list[str]]:
    """With a warning, unless the text is Unicode or is plainly in the usual code page."""
    if _is_unicode(data):
        return decoded(data), []
    words = [word[:40] for word in dict.fromkeys(re.split(rb"[\s,;|]+", data)) if not word.isascii()][:_STUDIED]
    readings = {page: [word.decode(page, "replace") for word in words] for page in _LATIN}
    scores = {page: _strangeness(reading) for page, reading in readings.items()}
    page = min(scores, key=scores.__getitem__)
    advice = "if names are garbled, save it as UTF-8"
    # Three strange letters in a row are most likely another alphabet's.
    if scores[page] and re.search(rb"[\x80-\xff]{3}", data):
        from charset_normalizer import from_bytes

        if found := list(from_bytes(data, cp_isolation=_OTHERS)):
            best = min(found, key=lambda each: (each.chaos, -each.coherence, _OTHERS.index(each.encoding)))
            return str(best), [f"its encoding is taken to be {best.encoding}; {advice}"]
    rivals = [each for each in _LATIN if scores[each] == scores[page] and readings[each] != readings[page]]
    only_punctuation = not any(re.search(rf"(?![\x00-\x7f]){_LETTER}|[a-z]’(?!s\b)[a-z]", w) for w in readings[page])
    plain = page == "cp1252" and not scores[page] and (only_punctuation or not rivals)
    return data.decode(page, "replace"), [] if plain else [f"its encoding is taken to be {_LATIN[page]}; {advice}"]
