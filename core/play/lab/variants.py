"""The same encounter with one thing changed: its rules, a packet, a side's tactics, gear or formation."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from outflank.core.board.squares import distance
from outflank.core.engine.hostility import hostile
from outflank.core.engine.packet import Packet
from outflank.core.errors import BadInput, unknown
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import TACTICS, Figure
from outflank.core.model.gear import Armor, Shield, Weapon, WeaponKind, spoken
from outflank.core.model.house import RuleSet
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.outcome import HOUSE
from outflank.core.play.lab.trial import Variant, variant_of
from outflank.core.play.setup.edits import with_rules
from outflank.core.play.setup.formation import facing_the_enemy, in_ranks
from outflank.core.rules.registry import PACKETS
from outflank.core.rules.rulesets import mixed, packets_in, presets, scene_of, switched

AS_IT_STANDS = "As it stands"
Change = Callable[[Battle], Battle]
Changes = Iterator[tuple[str, Change]]
Ids = Collection[int]


def varied(start: Moment, changes: Iterable[tuple[str, Change]]) -> list[Variant]:
    """The baseline, then each change that can be made and that gives a battle unlike those before it."""
    found = [Variant(AS_IT_STANDS, start)]
    for name, change in changes:
        with suppress(BadInput):
            variant = variant_of(name, start, change(start.battle))
            if all(variant.start != each.start for each in found):
                found.append(variant)
    return found


def altered(battle: Battle, who: Ids, change: Callable[[Figure], Figure]) -> Battle:
    return replace(battle, figures=tuple(change(each) if each.id in who else each for each in battle.figures))


def members(battle: Battle, side: str) -> list[int]:
    named = next((each for each in battle.sides if each.lower() == side.lower()), None)
    if named is None:
        raise unknown("side", side, battle.sides)
    return [figure.id for figure in battle.figures if figure.side == named]


# Rules


def under_preset(battle: Battle, name: str) -> Battle:
    return with_rules(battle, switched(battle.rules, name))


def rule_sets() -> Changes:
    return ((rules.title, partial(under_preset, name=name)) for name, rules in presets().items())


def packets_of(rules: RuleSet) -> list[Packet]:
    return [*packets_in(rules), *([Packet(HOUSE, "Own modifiers", "")] if rules.modifiers else [])]


def without_packet(battle: Battle, packet: Packet) -> Battle:
    """The battle without a packet. There must be some turn order, so the plainest replaces one that is left out."""
    if packet.id == HOUSE:
        return with_rules(battle, replace(battle.rules, modifiers=()))
    if packet.role == "order":
        return with_rules(battle, mixed(battle.rules, add=[next(each.id for each in PACKETS if each.role == "order")]))
    return with_rules(battle, mixed(battle.rules, drop=[packet.id]))


def name_without(packet: Packet) -> str:
    return f"Without {packet.title.lower()}"


def packets_off(rules: RuleSet) -> Changes:
    return ((name_without(packet), partial(without_packet, packet=packet)) for packet in packets_of(rules))


# Figures


def with_tactics(battle: Battle, who: Ids, tactics: str) -> Battle:
    if tactics not in TACTICS:
        raise unknown("tactics", tactics, TACTICS)
    return altered(battle, who, lambda figure: replace(figure, tactics=tactics))


def tactics(battle: Battle, who: Ids) -> Changes:
    return ((titled(name), partial(with_tactics, who=who, tactics=name)) for name in TACTICS)


def with_armor(battle: Battle, who: Ids, kind: str) -> Battle:
    """The battle with some figures in other armor. One with a stated AC is left alone."""
    return altered(
        battle,
        who,
        lambda each: replace(each, armor=Armor(kind)) if each.ac is None and each.armor.kind != kind else each,
    )


def with_shield(battle: Battle, who: Ids, shield: Shield | None) -> Battle:
    scene = scene_of(battle)

    def shielded(figure: Figure) -> Figure:
        held = scene.weapon(figure)
        hands_full = figure.off_hand or (held and held.hands == 2)
        same = shield and figure.shield and shield.kind == figure.shield.kind
        return figure if figure.ac is not None or same or (shield and hands_full) else replace(figure, shield=shield)

    return altered(battle, who, shielded)


def armors(battle: Battle, who: Ids) -> Changes:
    for kind in battle.rules.armors:
        yield titled(str(Armor(kind.name))), partial(with_armor, who=who, kind=kind.name)
    for shield in (None, Shield("small"), Shield("large")):
        yield titled(str(shield or "no shield")), partial(with_shield, who=who, shield=shield)


def with_weapon(battle: Battle, who: Ids, kind: WeaponKind) -> Battle:
    """The battle with another weapon for those of some figures who hold one. Two hands cost the shield."""

    def armed(figure: Figure) -> Figure:
        if figure.weapon is None or figure.weapon.kind == kind.name:
            return figure
        figure = replace(figure, weapon=Weapon(kind.name))
        return replace(figure, shield=None, off_hand=None) if kind.hands == 2 else figure

    return altered(battle, who, armed)


def weapons(battle: Battle, who: Ids) -> Changes:
    return ((titled(spoken(kind.name)), partial(with_weapon, who=who, kind=kind)) for kind in battle.rules.weapons)


def in_formation(battle: Battle, who: Ids, abreast: int, backward: bool = False) -> Battle:
    """The battle with some figures in ranks, where the foremost stands: close fighters, long weapons, then bows."""
    scene = scene_of(battle)
    body = [each for each in battle.figures if each.id in who and each.able]
    foes = [each for each in battle.figures if body and hostile(each, body[0]) and each.able]
    if not foes:
        raise BadInput("there is nobody to draw up against")

    def station(figure: Figure) -> tuple[bool, int, int]:
        held = scene.weapon(figure)
        return bool(held and held.missile == "strung"), scene.melee_range(figure)[1], -figure.hp

    def forward(figure: Figure) -> tuple[int, int]:
        off_centre = sum(distance(figure.at, 1, other.at, 1) for other in body)
        return min(scene.distance(figure, foe) for foe in foes), off_centre

    head = min(body, key=forward)
    facing = facing_the_enemy(battle, head.side, head.at)
    drawn_up = in_ranks(scene, sorted(body, key=station, reverse=backward), head.at, facing, abreast)
    placed = {figure.id: figure for figure in drawn_up}

    def posted(figure: Figure) -> Figure:
        now = placed[figure.id]
        return replace(now, guards=now.at) if figure.guards == figure.at else now

    return altered(battle, placed, posted)


def formations(battle: Battle, who: Ids) -> Changes:
    count = sum(each.id in who and each.able for each in battle.figures)
    half, third = -(-count // 2), -(-count // 3)
    shapes = {"One rank": count, "Two ranks": half, "Single file": 1, "Three ranks": third, "Two abreast": 2}
    for name, abreast in shapes.items():
        yield name, partial(in_formation, who=who, abreast=abreast)
    yield "Two ranks, reversed", partial(in_formation, who=who, abreast=half, backward=True)
