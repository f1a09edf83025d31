from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.examples import examples
from outflank.core.errors import BadInput
from outflank.core.model.dice import Dice, HitDice, read_dice, read_hit_dice, seeded_die, totals


@pytest.mark.parametrize(
    ("text", "dice"),
    [("d6", Dice(1, 6)), ("2D4 + 1", Dice(2, 4, 1)), (" 1 d 8−1", Dice(1, 8, -1)), ("3", Dice(0, 1, 3))],
)
def test_dice_are_read_as_people_write_them(text, dice):
    assert read_dice(text) == dice


@pytest.mark.parametrize("text", ["", "d", "1d", "0d6", "1d0", "41d6", "1d101", "1d6 1", "1 2", "1-6", "1d6+1d4"])
def test_what_is_not_dice_is_refused(text):
    with pytest.raises(BadInput, match="dice"):
        read_dice(text)


@pytest.mark.parametrize(
    ("text", "dice"), [("4+1", HitDice(4, 1)), ("1 – 1", HitDice(1, -1)), ("½", HitDice(0)), ("6**", HitDice(6))]
)
def test_hit_dice_are_read_as_stat_blocks_write_them(text, dice):
    assert read_hit_dice(text) == dice


@pytest.mark.parametrize("text", ["", "0", "100", "4 1", "1 1/2", "2d8"])
def test_what_is_not_hit_dice_is_refused(text):
    with pytest.raises(BadInput, match="not hit dice"):
        read_hit_dice(text)


@pytest.mark.parametrize("read", [read_dice, read_hit_dice])
@examples(150)
@given(text=st.text("0123dD+-− /½*.٣²", max_size=6) | st.text())
def test_any_text_is_refused_or_reads_back_as_it_is_written(read, text):
    try:
        dice = read(text)
    except BadInput:
        return
    assert read(str(dice)) == dice


@pytest.mark.parametrize(("count", "sides", "soak"), [(0, 1, 0), (1, 6, 0), (3, 6, 0), (2, 8, 3), (3, 2, 5), (2, 1, 0)])
def test_totals_match_a_count_of_every_fall(count, sides, soak):
    falls = product(range(1, sides + 1), repeat=count)
    counted = Counter(sum(max(1, face - soak) for face in fall) + 2 for fall in falls)
    assert totals(Dice(count, sides, 2), soak) == tuple(sorted(counted.items()))


def test_the_row_of_dice_is_splitmix64_so_that_old_saves_roll_the_same():
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [seeded_die(0, number, 2**64) - 1 for number in range(3)] == published
