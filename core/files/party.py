"""The saved party, as TOML."""

from collections.abc import Callable

from msgspec.structs import replace

from outflank.core.files.fields import Fields, text
from outflank.core.files.figure_keys import figure_keys
from outflank.core.files.figure_list import FigureList, Keys, figure_list_bytes, read_figure_list, unplaced_keys
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Armor
from outflank.core.play.party.members import MOST_ACCEPTED, MOST_MEMBERS, WIDEST_MARCH, Member, Outfit, Party

FORMAT = 1
_USUAL = ("spare", "shield", "shield_plus", "shield_quality", "armor", "armor_plus", "kit", "oil", "ammo")
_USUAL_COUNTS = ("holy_water", "undrained_hp")
MOST_COUNTED = 99_999


def _member(keys: Keys, figure_of: Callable[[Keys], Figure]) -> Member:
    figure = figure_of({key: value for key, value in keys.items() if key != "usual"})
    if "usual" not in keys:
        return Member.of(figure)
    fields = Fields(keys["usual"])
    fields.only(*_USUAL, *_USUAL_COUNTS)
    gear = {key: value for key, value in fields.items() if key in _USUAL}
    usual = Outfit.of(figure_of({"name": figure.name, "hd": "1", **gear}))
    counts = {key: fields.whole(key, 0, MOST_COUNTED) for key in _USUAL_COUNTS}
    return Member(Member.of(figure).figure, replace(usual, **counts))


def read_party(data: bytes) -> Party:
    def party(fields: Fields) -> Party:
        listed = FigureList(fields, FORMAT, "abreast", "playing", "accepted", "change", "member")
        members = listed.each("member", MOST_MEMBERS, _member)
        empty = Party(
            abreast=fields.whole("abreast", 1, WIDEST_MARCH, 2),
            playing=fields.maybe("playing", -(1 << 63), 1 << 63),
            accepted=fields.each("accepted", text, MOST_ACCEPTED),
            change=fields.get("change", text) or "",
        )
        return empty.with_members(members, listed.belongings)

    return read_figure_list(data, party)


def _member_keys(member: Member) -> Keys:
    keys, usual = unplaced_keys(member.figure), member.usual
    if usual == Outfit.of(member.figure):
        return keys
    armor = Armor(usual.armor, usual.armor_plus)
    whole = replace(member.figure, spare=usual.weapons, shield=usual.shield, armor=armor, kit=usual.kit)
    whole_keys = figure_keys(replace(whole, oil=usual.oil, ammo=usual.ammo))
    counts = {key: count for key in _USUAL_COUNTS if (count := getattr(usual, key))}
    return keys | {"usual": {key: whole_keys[key] for key in _USUAL if key in whole_keys} | counts}


def party_bytes(party: Party) -> bytes:
    table = {
        "format": FORMAT,
        "abreast": party.abreast,
        **({} if party.playing is None else {"playing": party.playing}),
        **({"accepted": list(party.accepted)} if party.accepted else {}),
        **({"change": party.change} if party.change else {}),
        "member": list(map(_member_keys, party.members)),
    }
    data = figure_list_bytes(table, party.belongings)
    read_party(data)  # what could not be read back is not written
    return data
