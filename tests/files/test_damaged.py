"""Whatever is done to a file, the reader gives our own error or a game that can be played."""

from random import Random

import pytest

from fuzzers import damaged_files


@pytest.mark.parametrize("reader", damaged_files.READERS)
def test_a_spoilt_file_is_refused_or_can_be_played_and_saved(reader, tmp_path):
    assert {damaged_files.trial(reader, Random(seed), tmp_path / "spoilt") for seed in range(25)} == {True, False}
