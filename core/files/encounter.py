"""Encounter files: the TOML that referees write by hand."""

import zlib
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from outflank.core.board.map import Map
from outflank.core.files import level_keys, position_keys, rule_keys
from outflank.core.files.creature_key import OwnCreature, own_creature, with_creature
from outflank.core.files.fields import Fields, check_format, name, read_toml, text
from outflank.core.files.figure_keys import read_figure
from outflank.core.files.goal_keys import MOST_GOALS, goal_keys, read_goal, read_known_name
from outflank.core.files.map_keys import map_keys, read_map
from outflank.core.files.picture_keys import picture_name, picture_text, read_pictures
from outflank.core.files.toml_text import toml_text
from outflank.core.model.battle import MOST_FIGURES, Battle, Picture
from outflank.core.model.figure import Figure
from outflank.core.play.setup.edits import misplaced
from outflank.core.play.setup.pictures import with_pictures
from outflank.core.play.setup.position import position_of
from outflank.core.play.setup.references import guard_fault
from outflank.core.rules.rulesets import scene_of

FORMAT = 1
UNTITLED = "Untitled encounter"
_KEYS = (
    *("format", "title", "notes", "hint", "players", *rule_keys.KEYS),
    *("map", "goal", "figure", "pictures", *position_keys.KEYS, *level_keys.KEYS),
)


def read_encounter(source: str, seed: int = 0, own: Callable[[], Sequence[OwnCreature]] = tuple) -> Battle:
    """Read the text of an encounter file. Hit points that are left out are rolled from `seed` and the title.

    `own` gives the referee's own creatures, and is called only if a figure has the key `creature`.
    """
    return read_toml(source, lambda fields: _battle(fields, seed, own))


def _map(fields: Fields, pictures: dict[str, Picture]) -> Map:
    plan = read_map(fields)
    if plan.backdrop is None:
        return plan
    with fields.at("backdrop"):
        return replace(plan, backdrop=replace(plan.backdrop, picture=picture_name(plan.backdrop.picture, pictures)))


def _with_guards_checked(battle: Battle, figure: Figure, table: Fields) -> Figure:
    if isinstance(figure.guards, str):
        with table.at("guards"):
            figure = replace(
                figure, guards=read_known_name(figure.guards, "figure", [each.name for each in battle.figures])
            )
    if fault := guard_fault(battle, figure):
        raise table.bad_key("guards", fault)
    return figure


def _battle(fields: Fields, seed: int, own: Callable[[], Sequence[OwnCreature]]) -> Battle:
    fields.get("format", lambda value: check_format(value, FORMAT))
    fields.only(*_KEYS)
    rules = rule_keys.read_rules(fields)
    pictures = fields.get("pictures", read_pictures) or {}
    plan = fields.need("map", lambda table: _map(Fields(table, "[map]", "map"), pictures))
    title = " ".join((fields.get("title", text) or "").split()) or UNTITLED
    tables = [table.named() for table in fields.tables("figure", MOST_FIGURES)]
    creatures = own() if any("creature" in table for table in tables) else ()
    for mine in filter(None, (own_creature(table, creatures) for table in tables)):
        rules = mine.with_gear(rules)
        pictures |= {each.name: each for each in mine.belongings.pictures if each.name == mine.figure.portrait}
    tables = [with_creature(table, creatures) for table in tables]

    figures: list[Figure] = []
    names: set[str] = set()
    sides: dict[str, str] = {}
    for id, table in enumerate(tables):
        figure = read_figure(table, id, rules, seed + zlib.crc32(title.encode()), position_keys.FIGURE_KEYS)
        if figure.name.lower() in names:
            raise table.bad_key("name", f'there is already a figure named "{figure.name}"')
        names.add(figure.name.lower())
        if figure.portrait:
            with table.at("portrait"):
                figure = replace(figure, portrait=picture_name(figure.portrait, pictures))
        # "Orcs" and "orcs" are one side, under its first spelling.
        figures.append(replace(figure, side=sides.setdefault(figure.side.lower(), figure.side)))

    players = fields.get("players", name) or ""
    battle = Battle(
        title=title,
        notes=fields.get("notes", text) or "",
        hint=fields.get("hint", text) or "",
        players=sides.get(players.lower(), players),
        rules=rules,
        map=plan,
        figures=tuple(figures),
    )
    scene = scene_of(battle)
    for figure, table in reversed(list(zip(figures, tables, strict=True))):
        excused = table.flag("overlaps") and fields.flag("under_way") and plan.holds(figure.at, figure.size)
        if not excused and (problem := misplaced(scene, figure)):
            raise table.bad_key("at", problem)
    figures = [_with_guards_checked(battle, figure, table) for figure, table in zip(figures, tables, strict=True)]
    battle = position_keys.read_position(replace(battle, figures=tuple(figures)), fields, tables)

    def read_wanderer(table: Fields, others: tuple[str, ...]) -> Figure:
        return read_figure(with_creature(table, own() if "creature" in table else ()), 0, rules, 0, others)

    battle = with_pictures(level_keys.read_level(battle, fields, read_wanderer), *pictures.values())
    return replace(battle, goals=tuple(read_goal(table, battle) for table in fields.tables("goal", MOST_GOALS)))


def encounter_text(battle: Battle) -> str:
    """Write the position as an encounter file, to be taken up from the start of its round."""
    battle = position_of(battle)
    scene = scene_of(battle)
    words = {key: value for key in ("notes", "hint", "players") if (value := getattr(battle, key))}
    keys = toml_text(
        {
            "format": FORMAT,
            "title": battle.title,
            **words,
            **rule_keys.rule_keys(battle.rules),
            "map": map_keys(battle.map),
            "goal": [goal_keys(goal) for goal in battle.goals],
            "figure": [position_keys.placed_figure_keys(scene, figure) for figure in battle.figures],
            **position_keys.position_keys(battle),
            **level_keys.level_keys(battle),
        }
    )
    return keys + picture_text(with_pictures(battle).pictures)
