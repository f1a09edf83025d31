"""A battle built afresh from what a side knows. Only what is named here gets through, so a new field is a secret."""

from collections.abc import Collection, Iterator
from itertools import takewhile

from msgspec.structs import replace

from outflank.core.board.map import Map
from outflank.core.board.squares import Square
from outflank.core.engine.conditions import without_condition
from outflank.core.model.battle import Action, Battle, Dropped, Fire, Turn, Zone
from outflank.core.model.dice import D6
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Armor, Shield, Weapon
from outflank.core.model.power import Power, Save, Test
from outflank.core.rules.powers.regeneration import MENDING
from outflank.core.rules.rulesets import all_conditions

UNSEEN_SIDE = "the unseen"
TITLE = "The encounter"  # its real title is the referee's
Shown = frozenset[tuple[int, Power]]  # each figure's id with the outward form of a power that it was seen to use


def _plain(weapon: Weapon | None) -> Weapon | None:
    return weapon and Weapon(weapon.kind)


def outward_power(power: Power) -> Power:
    """A power with only what anyone can tell by watching it: no dice, lengths or uses, and none of its words."""
    return Power(
        name=power.name,
        when=power.when,
        by=power.by * (power.does == "proof"),
        not_by=power.not_by * (power.does == "proof"),
        against=power.against,
        area=power.area,
        range=power.range,
        to_hit=None if power.to_hit is None else 0,
        affects=power.affects,
        test=power.test and Test(power.test.kind, 1, 1),
        save=power.save and Save(power.save.against),
        does=power.does,
        condition=power.condition,
        damage=D6 if power.damage or power.scale in ("hp", "x2") else None,
        element=power.element,
        amount=min(1, power.amount),
    )


def _unmasked(figure: Figure, shown: Collection[Power]) -> Figure:
    """An enemy whose numbers are known, with no spells, no silver, and only the powers that it has been seen to use."""
    powers = (each for each in figure.powers if each.during or outward_power(each) in shown)
    weapon, off_hand = (held and replace(held, silver=False) for held in (figure.weapon, figure.off_hand))
    return replace(
        figure,
        weapon=weapon,
        off_hand=off_hand,
        spare=tuple(replace(each, silver=False) for each in figure.spare),
        powers=tuple(replace(each, text="", uses=None, used=0, opens=False, chance=None) for each in powers),
        items=(),
        memorised=(),
        spells_cast=(),
        spells=(),
        xp=None,
    )


def _quarters_left(figure: Figure) -> int:
    """How whole a figure looks: 4 if unhurt, 3 with over half its hit points, 2 with over a quarter, and else 1."""
    return 4 if figure.hp >= figure.max_hp else min(3, -(-4 * figure.hp // figure.max_hp))


def outward(figure: Figure, seen: Collection[int], shown: Collection[Power], solo: bool) -> Figure:
    """A figure with only what anyone can tell by looking, and the powers that it has been seen to use.

    With `solo`, its hit points are quarters that say how hurt it looks, and it keeps the marks of what it has just
    done, by which the rules allow or refuse an action against it.
    """
    marks = (each for each in figure.marks if each.who in seen or (solo and each.who is None and each.until))
    return Figure(
        id=figure.id,
        name=figure.name,
        side=figure.side,
        at=figure.at,
        facing=figure.facing,
        size=figure.size,
        hp=0 if figure.down else _quarters_left(figure) if solo else 1,
        max_hp=4 if solo else 1,
        attacks=(D6,) * bool(figure.attacks),
        humanoid=figure.humanoid,
        kinds=("undead",) * ("undead" in figure.kinds),  # or a cleric could not choose to turn it
        weapon=_plain(figure.weapon),
        off_hand=_plain(figure.off_hand),
        armor=Armor(figure.armor.kind),
        shield=figure.shield and Shield(figure.shield.kind),
        lantern=figure.lantern,
        conditions=figure.conditions.intersection(all_conditions()),  # the referee's own may be secrets
        marks=tuple(replace(mark, count=0, until=None) for mark in marks),
        last_foe=figure.last_foe if figure.last_foe in seen else None,
        powers=tuple(row for each in figure.powers if (row := outward_power(each)) in shown),
        icon=figure.icon,
        portrait=figure.portrait,
    )


def _whole(figure: Figure, seen: Collection[int], names: Collection[str]) -> Figure:
    """A figure with its numbers, but without the referee's notes or anything that names the unseen."""
    return replace(
        figure,
        marks=tuple(mark for mark in figure.marks if mark.who is None or mark.who in seen),
        last_foe=figure.last_foe if figure.last_foe in seen else None,
        tactics="skilled",
        guards=None,
        notes="",
        group="",
        waiting=False,
        applied=tuple(
            replace(each, source="", level=0, by=each.by if each.by in names else "") for each in figure.applied
        ),
    )


def _look_of(zone: Zone, side: str, numbers: bool) -> Power | None:
    """What a side can tell of a zone. An enemy's has no name, or an illusion would say what it is."""
    if zone.side in ("", side):
        return zone.power if numbers else outward_power(zone.power)
    return None if zone.power.does == "lock" else replace(outward_power(zone.power), name="")


def _turns(battle: Battle, figures: tuple[Figure, ...]) -> Iterator[Turn]:
    """The turns in which any of these figures acts, without the others' ids."""
    ids = {figure.id for figure in figures}
    for turn in battle.turns:
        if any(turn.includes(figure) for figure in figures):
            only, skips = (tuple(id for id in group if id in ids) for group in (turn.only, turn.skips))
            yield replace(turn, only=only, skips=skips)


def known_battle(
    battle: Battle,
    side: str,
    plan: Map,
    seen: Collection[int],
    view: Collection[Square],
    numbers: bool,
    shown: Shown,
    solo: bool = False,
) -> Battle:
    """The battle as a side knows it. With `numbers`, the enemies in sight keep theirs. With `solo`, they look hurt.

    The side comes first in the roster, so that its colour tells nothing of other sides.
    """
    present = sorted((figure for figure in battle.figures if figure.id in seen), key=lambda each: each.side != side)
    names = {figure.name for figure in present}

    def as_known(figure: Figure) -> Figure:
        powers = [power for id, power in shown if id == figure.id]
        if figure.side == side:
            return _whole(figure, seen, names)
        # A solo player has no referee to say that a body still twitches, and must be able to burn it.
        if MENDING in figure.conditions and not solo and all(power.does != "regenerate" for power in powers):
            figure = without_condition(all_conditions(), figure, MENDING)
        return _unmasked(_whole(figure, seen, names), powers) if numbers else outward(figure, seen, powers, solo)

    figures = tuple(map(as_known, present))
    sides = {side, *(figure.side for figure in figures)}
    open_handed = {figure.id for figure in figures if numbers or figure.side == side}
    own = {figure.id for figure in figures if figure.side == side}
    pictures = {plan.backdrop and plan.backdrop.picture, *(figure.portrait for figure in figures)}

    def in_view(squares: tuple[Square, ...]) -> tuple[Square, ...]:
        return tuple(at for at in squares if at in view)

    def overt(step: Action) -> bool:
        if step.power and step.figure not in own:
            return False
        return step.figure in open_handed and all(id is None or id in seen for id in (step.target, *step.others))

    briefed = solo and battle.fog  # a battle that was made for the fog has no secret in its words
    return Battle(
        title=battle.title if briefed else TITLE,
        notes=battle.notes * briefed,
        players=side * solo,
        rules=battle.rules,
        map=plan,
        figures=figures,
        goals=tuple(goal for goal in battle.goals if goal.side == side),
        fires=tuple(Fire(part[0], part, fire.rounds_left) for fire in battle.fires if (part := in_view(fire.squares))),
        zones=tuple(
            Zone(look, part, zone.rounds_left)
            for zone in battle.zones
            if (part := in_view(zone.squares)) and (look := _look_of(zone, side, numbers))
        ),
        dropped=tuple(Dropped(each.at, Weapon(each.weapon.kind)) for each in battle.dropped if each.at in view),
        pictures=tuple(picture for picture in battle.pictures if picture.name in pictures),
        clock=battle.clock,
        exploring=battle.exploring,
        fighting=battle.fighting,
        round=battle.round,
        turns=tuple(_turns(battle, figures)),
        pending=tuple(takewhile(overt, battle.pending)),
        over=battle.over,
        winner=battle.winner if battle.winner is None or battle.winner in sides else UNSEEN_SIDE,
    )
