"""Reads text and files as the importer does, for the tests of its readers."""

import csv
import io

from outflank.core.files.creatures.reading import read_creature
from outflank.core.files.creatures.sources import creatures_in_file, creatures_in_text
from outflank.core.rules.rulesets import preset

RULES = preset("glory")


def read(text):
    return [read_creature(entry, RULES) for entry in creatures_in_text(text).entries]


def from_file(data, rules=RULES):
    return [read_creature(entry, rules) for entry in creatures_in_file(data).entries]


def as_csv(rows, separator=",", encoding="utf-8"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue().encode(encoding)


def one(text):
    (creature,) = read(text)
    return creature


def marks(creature):
    """Each field that has a remark, with "doubt" if any of its remarks is one, and otherwise "guess"."""
    ordered = sorted(creature.remarks, key=lambda remark: remark.doubt)
    return {remark.field: "doubt" if remark.doubt else "guess" for remark in ordered}


def values(creature):
    """The keys that `outflank import --json` gives."""
    listed = (
        creature.hit_points or [creature.keys["hp"]] * creature.count if "hp" in creature.keys else creature.hit_points
    )
    return {"count": creature.count, "hit_points": list(listed)} | creature.keys
