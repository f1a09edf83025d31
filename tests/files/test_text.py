"""Turning a file's bytes into text."""

import codecs

import pytest

from outflank.core.errors import BadInput
from outflank.core.files.disk import decode_text

# Short files and those that are mostly punctuation are the ones that statistics get wrong.
FORMS = ("{}: AC 6, HD 1", "Name;HD\n{};1\n", "# coding: cp1251\n{}", "#.#.+~~^..##\n" * 20 + "{}")
WESTERN = ("René", "Éowyn", "ÉÉ", "Bjørn", "“Old” Tom’s ½ – hound…")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_western_text_reads_as_it_was_written(encoding):
    texts = [form.format(name) + pad for form in FORMS for name in WESTERN for pad in ("", " ")]
    assert [decode_text(text.encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_unicode_holds_any_alphabet(mark, encoding):
    texts = [form.format(name) for form in FORMS for name in ("Орк", "Łucja", "ゴブリン", "🐉")]
    assert [decode_text(mark + text.encode(encoding)) for text in texts] == texts


def test_an_accent_far_into_a_long_file_is_read():
    text = "Orc,6,1\n" * 5000 + "René,6,1\n"
    assert decode_text(text.encode("cp1252")) == decode_text(text.encode()) == text


@pytest.mark.parametrize("data", ["Orc".encode("utf-16-le"), "Zoë".encode("utf-16-be"), b"Orc \x81\x8d"])
def test_what_cannot_be_read_is_refused_with_the_remedy(data):
    with pytest.raises(BadInput, match="save it as UTF-8"):
        decode_text(data)
