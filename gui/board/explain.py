"""The tooltip for a square of the board."""

from outflank.core.board.squares import Square, square_name
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import titled
from outflank.core.model.dice import signed
from outflank.core.play.maps.doorways import doors_beside
from outflank.core.play.maps.shapes import covers
from outflank.core.play.odds import survey
from outflank.core.play.odds.danger import Danger
from outflank.core.play.setup.rooms import room_name, room_named
from outflank.core.report.threats import some_names
from outflank.core.report.words import hit_points
from outflank.gui.base.words import tooltip
from outflank.gui.board.layers import Layers
from outflank.gui.paint.outdoors import kinds_in


def square_tooltip(scene: Scene, at: Square, layers: Layers, danger: Danger | None, numbers: bool) -> str:
    notes: list[tuple[str, tuple[str, ...]]] = []
    arcs_of, reach_of = layers.arcs, layers.reach
    if layers.danger and danger:
        harm = f", for about {hit_points(danger.mean)}" * numbers
        notes.append((f"{some_names(scene, danger.enemies)} could reach {layers.danger.name} here{harm}", ()))
    if arcs_of and (arc := survey.arc_squares(scene, arcs_of).get(at)):
        worth = survey.arc_worth(scene, arcs_of)[arc]
        gain = f", {signed(worth.to_hit)} to hit" * bool(worth.to_hit)
        against = f", against {survey.defence_text(scene, arcs_of, arc)}" * numbers
        notes.append((f"The {arc} of {arcs_of.name}{gain}{against}", worth.rules or ("grid.arcs",)))
    if reach_of and at in survey.reach_of(scene, reach_of).too_close:
        notes.append((f"Too close for the {reach_of.weapon} of {reach_of.name}", ()))
    floor, battle = scene.floor, scene.battle
    if level := floor.level(at):
        notes.append((f"Level {signed(level)}", ("tactics.height",) * ("tactics.height" in scene.rules.in_force)))
    if floor.rough(1) & floor.bit(at):
        notes.append((f"{titled(kinds_in(floor, (*at, 1, 1))[at])}: rough ground", ("grid.movement",)))
    if at in floor.cover:
        notes.append((f"Cover {signed(-floor.cover[at])}", ("base.missiles",)))
    plan = battle.map
    notes += [("Exit", ())] * any(covers(area, at) for area in plan.exits)
    notes += [(f"A light, {light.feet} ft", ("grid.sight",)) for light in plan.lights if light.at == at]
    keys = ((label.text, room_named(battle, room_name(label)).key) for label in plan.labels if label.at == at)
    notes += [(f"{text}: {key}", ()) for text, key in keys if key]
    for door, side in doors_beside(plan, (at,)):
        if door.locked or door.secret:
            kind = " and ".join(["locked"] * door.locked + ["secret"] * door.secret)
            notes.append((f"The door to the {side} is {kind}; a right-click changes that", ()))
    notes += [("Burning oil", ("oil.burn",)) for fire in battle.fires if at in fire.squares]
    notes += [
        (f"{titled(zone.power.called)}. {zone.power.text}".strip(), (zone.rule,))
        for zone in battle.zones
        if at in zone.squares
    ]
    notes += [(f"A {each.weapon} lies here", ()) for each in battle.dropped if each.at == at]
    lead = "\n".join([square_name(at), *(text for text, _ in notes)])
    return tooltip(scene.rules, (rule for _, rules in notes for rule in rules), lead) if notes else ""
