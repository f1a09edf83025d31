"""A figure's `creature` key, which stands for the keys of an entry in the bestiary."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from outflank.core.files.classic_tables import Table, read_classic
from outflank.core.files.fields import Fields, slug, text
from outflank.core.files.token_icons import icon_for
from outflank.core.model.figure import Figure
from outflank.core.model.house import RuleSet
from outflank.core.play.party.belongings import Belongings

# A figure's own key also puts aside those of its creature that would defeat it, or that it makes untrue.
_PUTS_ASIDE = {
    "hp": ("max_hp",),
    "max_hp": ("hp",),
    "hd": ("hp", "max_hp", "thac0", "xp"),
    "powers": ("xp",),
    "armor": ("ac",),
    "attacks": ("weapon",),
    "weapon": ("weapon_plus", "weapon_silver", "weapon_count"),
}


class OwnCreature(NamedTuple):
    """One of the referee's own creatures, with the gear rows and the portrait that it needs."""

    keys: Table
    figure: Figure
    belongings: Belongings

    def with_gear(self, rules: RuleSet) -> RuleSet:
        """The rules, with any row for the creature's gear that they lack."""
        return self.belongings.needed_by([self.figure], rules).added_to(rules)


def own_creature(fields: Fields, own: Iterable[OwnCreature]) -> OwnCreature | None:
    """The referee's own creature that a figure's table names, if any."""
    wanted = slug(fields.get("creature", text) or "")
    return next((each for each in own if slug(each.keys["name"]) == wanted), None)


def with_creature(fields: Fields, own: Sequence[OwnCreature] = ()) -> Fields:
    """A figure's table, with the keys that its `creature` stands for. The referee's own come before the classics."""
    if "creature" not in fields:
        return fields
    mine = own_creature(fields, own)
    listed = mine.keys if mine else fields.need("creature", read_classic)
    given = {key: value for key, value in fields.items() if key != "creature"}
    aside = {each for key in given if given[key] != listed.get(key) for each in _PUTS_ASIDE.get(key, ())}
    if (icon := icon_for(listed["name"])) and icon != icon_for(str(given.get("name", listed["name"]))):
        listed = {"icon": icon, **listed}  # an ogre that is called Grug still looks like one
    return fields.holding({key: value for key, value in listed.items() if key not in aside} | given)
