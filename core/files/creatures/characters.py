"""Settles what only a character has: its class and level, its gear, and the AC that its armor gives."""

import re

from outflank.core.board.map import Map
from outflank.core.engine.attack import total
from outflank.core.files.creatures import values
from outflank.core.files.creatures.creature import Remark
from outflank.core.files.creatures.draft import Draft
from outflank.core.files.creatures.gear import read_cell
from outflank.core.files.creatures.spelling import LONGEST_VALUE, plain
from outflank.core.files.fields import LONGEST_TEXT
from outflank.core.files.unplaced import UnplacedFigure, band_of
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import ABILITIES
from outflank.core.play.odds.survey import defence, defence_text
from outflank.core.rules.rulesets import scene_of


def _class_in(text: str) -> tuple[str, int | None, str] | None:
    return values.class_and_level(values.with_nearest_classes(plain(text)))


def _unlabelled_class(draft: Draft) -> tuple[str, int] | None:
    """Find a class and a level that have no label, as in "Brother Ulm (C3)" or "AC 4; C3; hp 14"."""
    name = re.sub(r"^.*?(\S+) \((\w+ level)\)$", r"\2 \1", draft.said("name")[:LONGEST_VALUE])  # "Cleric (4th level)"
    for part in (*draft.asides(), name, draft.said("save")):
        found = _class_in(part)
        if found and found[1] is not None and not re.match(r"\W+[a-z]+:? ?[0-9]", found[2]):  # and not "D12 W13"
            return found[0], found[1]
    return None


def _shorten_name(draft: Draft) -> None:
    """Move what follows a character's name, as in "Odo, Male Human Priest (Clr5)", to the notes."""
    name, *rest = re.split(r" ?[,(] ?", draft.said("name")[:LONGEST_VALUE])
    if name and "name" not in draft.entry.typed and any(_class_in(each) for each in rest):
        draft.note("name")
        draft.stats["name"] = name


def _settle_level(draft: Draft) -> None:
    """Make hit dice of the level of a creature with no class. At level 0 it is a normal man, or has half a die."""
    level, usual = draft.keys.pop("level"), draft.entry.book.levels
    if level or usual:
        draft.keys["hd"] = str(level or "1/2")
        draft.remarks += [Remark("hd", "its level is taken for its hit dice")] * (not usual)
    else:
        draft.keys["class"], draft.of_a_module = "normal-man", True
        draft.remarks.append(Remark("class", "level 0 is taken for a normal man"))


def settle_class(draft: Draft) -> None:
    """Find the class or the hit dice of a creature whose fields name neither."""
    keys = draft.keys
    on_a_sheet = sum(each in draft.stats for each in ABILITIES) > 2 and not {"morale", "damage"} & set(draft.stats)
    if "class" in keys:
        draft.of_a_module = not (draft.said("class") or on_a_sheet)  # as in "HD C4"
        if not draft.said("hd"):
            keys.pop("hd", None)  # which came of the dice of its hit points
    elif "hd" in draft.entry.typed or draft.said("class") or (draft.said("hd") and not on_a_sheet):
        return
    elif on_a_sheet and (named := values.class_named_in(plain(f"{draft.said('name')} {draft.entry.prose[:60]}"))):
        keys["class"], keys["level"] = named[0], keys.get("level") or named[1] or 1
        keys.pop("hd", None)
        draft.remarks.append(Remark("class", f"taken as {keys['class']} {keys['level']}, from its title"))
        _shorten_name(draft)
    elif draft.said("hd"):
        return
    elif 0 <= keys.get("level", -1) < 100:
        _settle_level(draft)
    elif "hd" not in keys and (found := _unlabelled_class(draft)):
        keys["class"], keys["level"] = found
        draft.remark("class", f"taken as {found[0]} {found[1]}, since it has no hit dice")
        _shorten_name(draft)
        draft.of_a_module = True


def settle_sheet(draft: Draft) -> None:
    """Leave out of a player's character what its class already says, and name it if nothing else does."""
    keys = draft.keys
    if "xp" in keys:  # what it has earned, and not what it is worth
        draft.forget("xp")
        draft.note("xp")
    name, _, level = keys.get("save_as", "").rpartition(" ")
    if name and values.saves_of(name, int(level)) == values.saves_of(keys["class"], keys.get("level", 1)):
        draft.forget("save_as")
    if "level" not in keys and keys["class"] != "normal-man" and all(each.field != "class" for each in draft.remarks):
        draft.remarks.append(Remark("class", "its level is not given, so it is 1"))
    if not draft.said("name"):
        keys["name"] = titled(keys["class"])
        draft.remarks.append(Remark("name", "not given, so it is called by its class"))


def take_equipment(draft: Draft) -> None:
    """Read the list of equipment, last of all, since it adds to the weapons and the oil of other fields."""
    found = read_cell("items", draft.said("items")[:LONGEST_TEXT], draft.rules)
    carried, keys = dict(found.keys), draft.keys
    weapons = [*filter(None, [carried.pop("weapon", "")]), *carried.pop("spare", ())]
    held = [keys.get("weapon"), *keys.get("spare", ())]
    weapons = [each for each in weapons if each not in held]
    # A weapon in hand would take the place of the attacks that a stat block states.
    if weapons and not {"weapon", "attacks"} & set(keys):
        keys["weapon"] = weapons.pop(0)
    if weapons:
        keys["spare"] = [*keys.get("spare", ()), *weapons]
    draft.keys = carried | keys
    if found.guess:
        draft.remarks.append(Remark("items", found.guess))


def settle_armor(draft: Draft) -> None:
    """Let a character's armor decide its AC. A stated one is the whole defence, and would switch off its rules."""
    keys, entry = draft.keys, draft.entry
    if "armor" not in keys or entry.exact:
        return
    if keys["armor"] != "none":
        keys.setdefault("kit", ["helmet"])  # as in the editor
    if "class" in keys and "ac" in keys and "ac" not in entry.typed and not draft.of_a_module:
        stated, written = keys["ac"], draft.said("ac") or draft.said("ascending")
        draft.forget("ac")
        figure = band_of(UnplacedFigure(keys | {"name": "a"}), draft.rules).figure
        scene = scene_of(Battle(title="", rules=draft.rules, map=Map(width=3, height=3), figures=(figure,)))
        if 19 - total(defence(scene, figure)) != stated:
            worked_out = f"under these rules its armor gives {defence_text(scene, figure)}"
            draft.remarks.append(Remark("ac", f"the sheet has {written[:20]}, but {worked_out}"))
