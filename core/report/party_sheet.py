"""What the players' sheet of their own party says. It is made from the battle as they know it."""

from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.map import Map
from outflank.core.engine import hooks
from outflank.core.engine.scene import Scene
from outflank.core.english import counted
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle, titled
from outflank.core.model.dice import signed
from outflank.core.model.figure import ABILITIES, Figure
from outflank.core.play.fog.battle import known_battle
from outflank.core.play.game.sides import players_side
from outflank.core.report.needs import as_target, attacks_of, damage_words, need_from, open_ground
from outflank.core.report.prose import Passage, Table
from outflank.core.report.stat_lines import Kind, StatLines, facts_of
from outflank.core.rules.classes.packet import TURNING
from outflank.core.rules.classes.turning import table_row
from outflank.core.rules.rulesets import scene_of
from outflank.core.rules.ultrablue.magic.casting import spell_summary
from outflank.core.rules.ultrablue.magic.packet import SLOTS, is_wizard
from outflank.core.work import Work

TITLE = "The party"
_ARMORS = range(9, -1, -1)  # descending AC


class Character(NamedTuple):
    kind: Kind
    scores: list[Passage]
    tables: list[Table]


class PartySheet(NamedTuple):
    subtitle: str
    scene: Scene
    characters: list[Character]
    ranks: list[list[str]]  # the marching order, from the front
    spells: list[Passage]  # those that its wizards know, under rules that have no memorised spells


def _to_hit(ground: Scene, figure: Figure) -> Table:
    """What each of a figure's weapons needs against each defence, from the front."""
    dummy = Figure(id=-1, name="", side="", at=(0, 0), hp=1, max_hp=1)
    rows: dict[tuple[str, ...], list[str]] = {}
    for name, attack in attacks_of(ground, figure):
        cells = tuple(str(need_from(ground, attack, as_target(replace(dummy, ac=ac)), "front")) for ac in _ARMORS)
        rows.setdefault(cells, []).append(f"{name}\u00a0{damage_words(ground, attack)}")
    notations = [ground.rules.one(hooks.NOTATION)(19 - ac).rpartition(" ") for ac in _ARMORS]
    heads = (f"To hit {notations[0][0]}", *(number for _, _, number in notations))
    return Table("", heads, [(titled(", ".join(dict.fromkeys(names))), *cells) for cells, names in rows.items()])


def _scores(figure: Figure) -> list[Passage]:
    def told(name: str) -> str:
        return str(figure.score(name)) + f" ({signed(figure.bonus(name))})" * bool(figure.bonus(name))

    return [] if figure.monster else [Passage(name.upper(), told(name)) for name in ABILITIES]


def _character(scene: Scene, ground: Scene, figure: Figure) -> Character:
    (kind,) = StatLines(scene).of([figure])
    facts = [*facts_of(scene, figure, scores=False), *[f"{figure.coins:,} coins."] * bool(figure.coins)]
    tables = [_to_hit(ground, figure)]
    if figure.character_class == "cleric" and TURNING.id in scene.rules.in_force:
        row = table_row(figure.level)
        note = Passage(aside="On 2d6. T turns and D destroys; 2* has a special attack.")
        tables.append(Table("", ("Undead’s HD", *row), [("To turn", *row.values())], note=note))
    details = kind.details._replace(text=" ".join(facts))
    return Character(kind._replace(details=details), _scores(figure), tables)


def _spells(scene: Scene) -> list[Passage]:
    wizards = [each for each in scene.battle.figures if is_wizard(each) and SLOTS.id in scene.rules.in_force]
    known = (
        spell for name, spell in scene.rules.spells.items() if any(name in w.spells or not w.spells for w in wizards)
    )
    return [Passage(f"{each.name}.", f"{titled(spell_summary(each))}.", each.text) for each in known]


def party_sheet(battle: Battle) -> Work[PartySheet]:
    """What the sheet says of the living on the players' side. Raises `BadInput` if that is not known."""
    if not (side := players_side(battle)):
        raise BadInput("the party sheet needs to know which side the players are")
    own = {each.id for each in battle.figures if each.side == side and not (each.down or each.waiting)}
    blank = Map(battle.map.width, battle.map.height)
    scene = scene_of(known_battle(battle, side, blank, own, (), False, frozenset()))
    ground, figures, characters = open_ground(scene.battle), scene.battle.figures, []
    for figure in figures:
        characters.append(_character(scene, ground, figure))
        yield figure.name
    names = [each.name for each in figures]
    ranks = [names[first : first + battle.abreast] for first in range(0, len(names), battle.abreast)]
    return PartySheet(
        f"{counted(len(names), 'character')} · {battle.rules.title}", scene, characters, ranks, _spells(scene)
    )
