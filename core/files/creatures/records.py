"""Reads the creatures that other programs keep as records: Foundry's actors and Obsidian's stat blocks."""

import html
import re
from collections.abc import Iterator, Mapping

import msgspec

from outflank.core.errors import BadInput
from outflank.core.files.creatures.books import BASIC_FANTASY, ESSENTIALS, book_of
from outflank.core.files.creatures.columns import field_of
from outflank.core.files.creatures.creature import Entry, Table
from outflank.core.files.creatures.spelling import printable
from outflank.core.model.figure import ABILITIES

_NOT_OURS = "this is JSON, but not a Foundry actor; a map must be a file, as Dungeondraft, Watabou or donjon wrote it"
_A_SCENE = (
    "this is a Foundry scene, which holds no creature's numbers; export each actor by itself, "
    "and the map as a Universal VTT file"
)
# Where Foundry's Old-School Essentials system keeps each field.
_PATHS = {
    **{"hd": "hp.hd", "hp": "hp.value", "max_hp": "hp.max", "ac": "ac.value", "thac0": "thac0.value"},
    **{field: f"details.{field}" for field in ("morale", "xp", "class", "level")},
    **{ability: f"scores.{ability}.value" for ability in ABILITIES},
}
_SAVES = ("death", "wand", "paralysis", "breath", "spell")
_FENCED = re.compile(r"^(?:```|~~~)statblock[ \t]*\n((?:(?!```|~~~).*\n?)*)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*---\n((?:(?!---).*\n)*)---")
_YAML_LINE = re.compile(r"(?P<key>[A-Za-z][\w ]{0,30}):(?: +(?P<value>.*))?$")
_ACTION = re.compile(r"([^:]{1,40}):.{0,200}?([0-9]{0,2}d[0-9]+(?: ?[-+] ?[0-9]+)?)")
_YAML_NAMES = {"monster": "name", "creature": "name", "moral": "morale", "jds": "save", "saves": "save"}
_YAML_DISPLAY = ("layout", "statblock", "image", "columns", "dice", "render", "cssclass", "obsidianuimode")


def _at(record: object, path: str) -> object:
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _text_at(record: object, path: str) -> str:
    """Return the text or the number at a path, or "" if there is none."""
    value = _at(record, path)
    value = f"{value:.10g}" if isinstance(value, float) else value
    return printable(str(value)).strip() if isinstance(value, str | int) and not isinstance(value, bool) else ""


def _without_markup(text: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"</p>|<br ?/?>|</li>", "\n\n", text))).strip()


def _system(record: object) -> object:
    return _at(record, "system") or _at(record, "data")  # "data" until Foundry 10


def _items(actor: object, kind: str) -> Iterator[tuple[str, object]]:
    listed = _at(actor, "items")
    for item in listed if isinstance(listed, list) else ():
        if _at(item, "type") == kind and _text_at(item, "name"):
            yield _text_at(item, "name"), _system(item)


def _number_at(record: object, path: str) -> int:
    text = _text_at(record, path)
    return int(text) if re.fullmatch("[0-9]{1,4}", text) else 0


def _attacks(actor: object) -> str:
    """Write a monster's weapons as an Attacks field. Foundry gives the attacks of one routine the same colour."""
    routines: dict[str, list[str]] = {}
    for name, weapon in _items(actor, "weapon"):
        attack = f"{max(1, _number_at(weapon, 'counter.max'))} × {name} ({_text_at(weapon, 'damage')})"
        routines.setdefault(_text_at(weapon, "pattern"), []).append(attack)
    listed = [", ".join(attacks) for attacks in routines.values()]
    return " or ".join(f"[{each}]" for each in listed) if listed[1:] else "".join(listed)


def _counted(actor: object, kind: str, path: str) -> str:
    counts = ((name, _number_at(item, path)) for name, item in _items(actor, kind))
    return ", ".join(name + f" x{count}" * (count > 1) for name, count in counts if count or kind != "spell")


def _gear(actor: object) -> dict[str, str]:
    in_hand_first = sorted(_items(actor, "weapon"), key=lambda each: not _at(each[1], "equipped"))
    return {
        "weapon": ", ".join(name for name, _ in in_hand_first),
        "armor": ", ".join(name for name, item in _items(actor, "armor") if _at(item, "equipped") is not False),
    }


def _actor(actor: object) -> Entry:
    system, name = _system(actor), _text_at(actor, "name")
    stats = {field: _text_at(system, path) for field, path in _PATHS.items()} | {"name": name}
    if not (stats["hd"] or stats["class"]):
        raise BadInput(
            f'the Foundry actor "{name[:40]}" is not of the Old-School Essentials system, the one that is read'
        )
    character = _at(actor, "type") == "character"
    saves = [_number_at(system, f"saves.{save}.value") for save in _SAVES]
    stats |= {"items": _counted(actor, "item", "quantity.value"), "memorised": _counted(actor, "spell", "memorized")}
    if character:
        # Foundry works these out from the class and the armor, and may leave stale numbers in the file.
        stats |= _gear(actor) | {"hd": "", "thac0": "", "ac": ""}
    else:
        pace = _number_at(system, "movement.base")
        stats |= {"attacks": _attacks(actor), "move": f"{pace}' ({pace // 3}')" * bool(pace)}
        stats["save"] = " ".join(f"{letter}{save}" for letter, save in zip("DWPBS", saves, strict=True)) * all(saves)
    unset = ("morale", "xp", "max_hp", *ABILITIES)  # for which Foundry writes 0
    stats = {field: text for field, text in stats.items() if text and not (text == "0" and field in unset)}
    if stats.get("max_hp") == stats.get("hp"):
        stats.pop("max_hp", "")
    abilities = [f"{name}: {_without_markup(_text_at(item, 'description'))}" for name, item in _items(actor, "ability")]
    prose = "\n\n".join(filter(None, (_without_markup(_text_at(system, "details.biography")), *abilities)))
    source = "\n".join(f"{field}: {text}" for field, text in stats.items())
    return Entry(stats=stats, book=ESSENTIALS, source=f"{source}\n{prose}".strip(), notes=(prose,), prose=prose)


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"', text))


def foundry_actors(text: str) -> Table:
    """Read an actor that Foundry has exported, or a list of them. Any other JSON is refused with what it is."""
    try:
        decoded = msgspec.json.decode(text)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise BadInput(f"this is JSON, and it is damaged or cut short ({error})") from error
    records = decoded if isinstance(decoded, list) else [decoded]
    actors = [each for each in records if isinstance(_system(each), dict) and isinstance(_at(each, "items"), list)]
    actors = actors or [each for each in records if _at(_system(each), "hp")]
    if not actors:
        a_scene = any(_at(each, key) is not None for each in records for key in ("walls", "tokens"))
        raise BadInput(_A_SCENE if a_scene else _NOT_OURS)
    return Table([_actor(each) for each in actors], [])


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1].replace("''", "'").replace('\\"', '"') if re.fullmatch(r"([\"']).*\1", value) else value


def _yaml_fields(block: str) -> dict[str, str]:
    """Read the keys of a stat block's YAML. What is nested under one becomes its text, a paragraph an entry.

    Notes in the wild are seldom valid YAML ("attack: Bite: 1d6"), so the lines are taken as they come.
    """
    fields: dict[str, str] = {}
    key = ""
    for line in block.split("\n"):
        if found := _YAML_LINE.match(line):
            key = found["key"].lower()
            fields[key] = _unquoted(found["value"] or "").removeprefix("|").removeprefix(">")
        elif key and (nested := re.match(r"\s*(- )?(?:(name|desc): )?(.+)", line)):
            text = _unquoted(nested[3])
            text = re.sub(r"^\[(.*?), (.*)\]$", r"\1: \2", text) if nested[1] else text
            fields[key] += ("\n\n" if nested[1] else " ") + text + ":" * (nested[2] == "name")
    return {key: value.strip() for key, value in fields.items() if value.strip() not in ("", "[]")}


def _statblock(fields: Mapping[str, str], source: str) -> Entry:
    stats: dict[str, str] = {}
    notes, prose = [], []
    actions = [(each, _ACTION.match(each)) for each in fields.get("actions", "").split("\n\n")]
    for key, value in fields.items():
        field = _YAML_NAMES.get(key) or field_of(key)
        if key == "actions":
            notes.append(value)
            prose += [each for each, blow in actions if not blow or re.search(r"(?i)\bsav|\bdc\b", each)]
        elif key in ("traits", "reactions", "description", "desc"):
            prose.append(value)
        elif field and (field not in stats or key == "name"):
            stats[field] = ", ".join(
                value.strip("[]" * (field in ("save", "memorised") and value[0] == "[")).split("\n\n")
            )
        elif key not in _YAML_DISPLAY:
            notes.append(f"{key}: {value}")
    if not {"attacks", "damage"} & set(stats) and "actions" in fields:
        stats["attacks"] = " or ".join(f"{blow[1]} ({blow[2]})" for _, blow in actions if blow)
    book = BASIC_FANTASY if fields.get("layout", "").lower() in ("bfrpg", "basic fantasy") else book_of(stats, {})
    return Entry(
        stats=stats,
        book=book,
        source=source,
        notes=("; ".join(notes), *(each for each in prose if each not in fields.get("actions", ""))),
        prose="\n\n".join(prose),
    )


def obsidian_statblocks(text: str) -> Table | None:
    """Read the stat blocks of Obsidian's Fantasy Statblocks, fenced or as front matter, if the text has any."""
    blocks: list[str] = _FENCED.findall(text)
    if (
        not blocks
        and (front := _FRONT_MATTER.match(text))
        and re.search("^(?:hit_dice|hd|ac):", front[1], re.MULTILINE)
    ):
        blocks = [front[1]]
    if not blocks and re.search("^hit_dice:", text, re.MULTILINE):
        blocks = [each for each in re.split(r"^(?=name:)", text, flags=re.MULTILINE) if "hit_dice:" in each]
    entries = [_statblock(_yaml_fields(block), block.strip()) for block in blocks]
    return Table(entries, []) if entries else None
