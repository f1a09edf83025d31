"""Parties of quick characters."""

from outflank.core.files.characters import quick_character
from outflank.core.files.fields import Fields
from outflank.core.files.figure_keys import read_figure
from outflank.core.files.unplaced import with_side_and_square
from outflank.core.play.party.belongings import stock_rules
from outflank.core.play.party.members import Member, Party

CLASSES = ("fighter", "dwarf", "cleric", "thief", "magic-user", "elf", "fighter", "halfling")


def quick_party(level, size=5, seed=0):
    figures = []
    for number, name in enumerate(CLASSES[:size]):
        keys = quick_character(name, level, 100 * seed + number, [each.name for each in figures])
        figures.append(read_figure(Fields(with_side_and_square(keys)), number, stock_rules(), seed))
    return Party().with_members(map(Member.of, figures))
