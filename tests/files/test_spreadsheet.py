import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.examples import examples
from outflank.core.files.spreadsheet import csv_bytes, escape_formulas, unescape_formulas

AWKWARD = st.text("=+-@'\" \t\r\n;,a1é", max_size=12)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\uff1d1"])
def test_text_that_could_start_a_formula_gets_an_apostrophe(text):
    assert escape_formulas(text) == "'" + text


def test_numbers_and_plain_words_are_written_as_they_are():
    assert csv_bytes([["Éowyn", -2, 0.5, None, "1d6-1"]]) == "\ufeffÉowyn,-2,0.5,,1d6-1\r\n".encode()


@examples(300)
@given(AWKWARD)
def test_the_guard_comes_off_again(text):
    assert unescape_formulas(escape_formulas(text)) == text


@examples(300)
@given(AWKWARD, st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(text, separator):
    written = csv_bytes([["name", text]]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.lstrip(" ").startswith(tuple("=+-@"))]
