"""An encounter reads the same however a person and an editor have spelt it."""

import unicodedata

import pytest

from outflank.core.errors import BadInput
from outflank.core.files.encounter import read_encounter
from outflank.core.files.opening import open_game

TIDY = """[map]
width = 9
height = 9
[[figure]]
name = "Zoë"
side = "party"
at = [1, 1]
facing = "E"
hd = "2"
load = 4.5
weapon = "battle-axe"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_other_spellings_give_the_same_battle(tmp_path, encoding, ending):
    typed = unicodedata.normalize("NFD", TIDY)
    for old, new in {'"E"': '"e"', '"2"': "2", "4.5": '"4.5"', "battle-axe": "Battle Axe", "[map]": "[Map]"}.items():
        typed = typed.replace(old, new)
    (tmp_path / "typed.toml").write_bytes(typed.replace("\n", ending).encode(encoding))
    assert open_game(tmp_path / "typed.toml").battle == read_encounter(TIDY)


def test_the_fence_from_a_forum_post_is_named():
    with pytest.raises(BadInput, match=r"line 1, .*take out the lines of ```"):
        read_encounter(f"```toml\n{TIDY}```\n")


def test_a_fixed_word_may_be_typed_in_full_width_letters():
    assert read_encounter(TIDY.replace('"E"', '"\uff25"')) == read_encounter(TIDY)
