"""Whatever is done to a file, the reader gives our own error or a game that can be played."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzers import damaged_files


@pytest.mark.parametrize("reader", damaged_files.READERS)
def test_a_spoilt_file_is_refused_or_can_be_played_and_saved(reader, tmp_path):
    accepted = set()

    @settings(derandomize=True, deadline=None, database=None, max_examples=40)
    @given(st.randoms(use_true_random=True))
    def tried(random):
        accepted.add(damaged_files.trial(reader, random, tmp_path / "spoilt"))

    tried()
    assert accepted == {True, False}
