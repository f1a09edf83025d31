"""Bringing new figures into a fight: a pudding's buds, or a werewolf's wolves."""

from typing import Final

from msgspec.structs import replace

from outflank.core.engine.movement import free_square
from outflank.core.engine.step import Step
from outflank.core.english import kind_of
from outflank.core.model.battle import MOST_FIGURES
from outflank.core.model.dice import HitDice
from outflank.core.model.figure import Figure, Spent
from outflank.core.model.power import Spawn
from outflank.core.model.requests import Roll
from outflank.core.rules.base.tables import hit_point_dice
from outflank.core.rules.powers.lasting import Use

FURTHEST: Final = 12  # squares from the owner


def _creature(owner: Figure, spawn: Spawn) -> Figure:
    """The creature, on its owner's side and square. A lesser copy takes what it does not state from the owner."""
    new = Figure(
        id=owner.id, name=spawn.name, side=owner.side, at=owner.at, facing=owner.facing, size=spawn.size, hp=1,
        max_hp=1, hd=spawn.hd or HitDice(1), ac=spawn.ac, attacks=spawn.attacks, move=spawn.move, morale=spawn.morale,
        kinds=spawn.kinds, powers=spawn.powers, group=owner.group, infravision=owner.infravision, bot=owner.bot,
        real_dice=owner.real_dice, waiting=owner.waiting, spent=Spent(move=True, action=True),
    )  # fmt: skip
    if spawn.name:
        return new
    inherited = [replace(each, used=0) for each in owner.powers if each.does != "spawn" and not each.during]
    return replace(
        new, name=kind_of(owner.name), ac=owner.ac if new.ac is None else new.ac, attacks=new.attacks or owner.attacks,
        move=owner.move if new.move is None else new.move, morale=new.morale or owner.morale,
        kinds=new.kinds or owner.kinds, powers=new.powers or tuple(inherited), immune=owner.immune,
        resistant=owner.resistant, vulnerable=owner.vulnerable, tactics=owner.tactics, portrait=owner.portrait,
    )  # fmt: skip


def _free_name(figures: tuple[Figure, ...], stem: str) -> str:
    taken = {each.name.lower() for each in figures}
    number = 2 if stem.lower() in taken else 1
    while f"{stem} {number}".lower() in taken:
        number += 1
    return f"{stem} {number}"


def spawn(step: Step, use: Use) -> None:
    """Puts a power's creatures beside its owner, as many as there is room for."""
    power, owner = use.power, step[use.owner]
    assert power.creature is not None
    pattern = _creature(owner, power.creature)
    count = (
        step.roll(Roll(power.count, f"Number for the {power.called}", use.rule, owner.id, bands=(1,)))
        if power.count
        else 1
    )
    step.effects += ("brings more",)
    for _ in range(count):
        figures = step.scene.battle.figures
        new = replace(pattern, id=max([each.id for each in figures]) + 1, name=_free_name(figures, pattern.name[:70]))
        at = free_square(step.scene, new, owner, FURTHEST)
        if at is None or len(figures) >= MOST_FIGURES:
            return
        hp = max(
            1, step.roll(Roll(hit_point_dice(new)[0], f"Hit points of {new.name}", use.rule, owner.id, bands=(1,)))
        )
        step.set(figures=(*figures, replace(new, at=at, hp=hp, max_hp=hp)))
        step.log(
            "condition", f"{new.name} appears, with {hp} hp.", use.rule, new.id, at=at, public=f"{new.name} appears."
        )
