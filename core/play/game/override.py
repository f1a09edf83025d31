"""The referee's override: taking an action that the rules refuse."""

from msgspec.structs import replace

from outflank.core.board.squares import square_name
from outflank.core.engine.attack import attack_for, refuse_attack
from outflank.core.engine.blow import BLOW, FREE_STRIKE, STRIKE, strike
from outflank.core.engine.movement import arrive, displace
from outflank.core.engine.packet import Reason
from outflank.core.engine.run import reveal
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import refusal
from outflank.core.model.battle import Action

OVERRIDE = "leave:"  # before the name of an overridden step; saved battles hold this spelling
FREE_MODIFIER = "referee"  # the rule of a modifier that the referee has typed


def beyond_override(scene: Scene, action: Action) -> Reason | None:
    """Why an action cannot be taken even by override, or None if it can.

    An override waives turns, states, ranges and sight, but supplies no gear.
    """
    verb, figure, target = scene.rules.verbs.get(action.name), scene.get(action.figure), scene.get(action.target)
    if verb is None or figure is None or not figure.able or (scene.battle.fighting and scene.battle.turn is None):
        return refusal(scene, action)
    if verb.aim == "figure" and (target is None or target is figure or not target.standing):
        return Reason("base.round", "It needs another standing figure as its target")
    if verb.aim in ("square", "block") and action.at is None:
        return refusal(scene, action)
    if verb.aim == "square" and action.at:
        free = action.at != figure.at and scene.room_for(figure, action.at)
        return None if free else verb.refuse(scene, action)
    if reason := verb.unable(scene, figure):
        friends = tuple(replace(each, side=figure.side) for each in scene.battle.figures)
        if verb.unable(scene.changed(figures=friends), figure):  # so it is not just that an enemy is in the way
            return reason
    reason = verb.impossible(scene, action)
    if reason and verb.aim == "figure" and not verb.travels:
        attack = attack_for(scene, replace(action, style=action.name))
        if reason == refuse_attack(scene, attack):
            return Reason("base.missiles", "Out of ammunition") if attack.mode == "shot" and figure.ammo <= 0 else None
    return reason


def perform_anyway(step: Step, action: Action) -> None:
    if action.name in (STRIKE, FREE_STRIKE):
        _strike(step, action)
        return
    reveal(step, action)
    verb, figure = step.scene.rules.verbs.get(action.name), step[action.figure]
    if verb is None:
        return
    if verb.aim == "square" and action.at and verb.refuse(step.scene, action):
        displace(step, figure.id, action.at)
        step.spend(figure.id, move=True)
        step.announce(
            "move", f"{figure.name} moves to {square_name(action.at)}.", verb.rule.id, figure.id, at=action.at
        )
        if step[figure.id].able:
            arrive(step, figure.id, action.target, action.facing)
        return
    if verb.hostile and not figure.attacks_left:
        step.change(figure.id, spent=replace(figure.spent, attacks=0, action=False), attacks_owed=0)
    verb.perform(step, action)
    step.queued = [
        replace(each, name=OVERRIDE + each.name)
        if each.name in (STRIKE, FREE_STRIKE) and each.figure == figure.id
        else each
        for each in step.queued
    ]


def _strike(step: Step, action: Action) -> None:
    assert action.target is not None
    strike(step, action)
    if not step.queued and step[action.figure].able and step[action.target].standing:
        step.spend(action.figure, attacks=int(action.name == STRIKE))
        step.face(action.figure, action.target)
        step.then(replace(action, name=BLOW))
