"""Which advice the board shows. It shows one thing at a time: the answer to what the pointer is asking."""

from collections.abc import Collection
from typing import NamedTuple

from outflank.core.engine.hostility import hostile
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.game.idle_turns import offers_ahead
from outflank.core.play.game.sides import odds_side
from outflank.core.play.odds.threats import may_act
from outflank.gui.board.pointer import Drag
from outflank.gui.session.controller import Controller

OVERLAYS = ("arcs", "reach", "engagement", "moves", "chances", "threats")  # each is on until it is switched off
DANGER = "danger"  # the one that is off until it is asked for


class Layers(NamedTuple):
    """Whom each layer of advice is about, or None for a layer that is not shown."""

    arcs: Figure | None = None  # what its flanks and rear are worth
    reach: Figure | None = None  # where its weapon strikes
    moves: Figure | None = None  # where it can go now
    chances: Action | None = None  # the chance to hit from every square
    zones: Figure | None = None  # where it can move and strike in its next turn
    threats: Figure | None = None  # who could reach it where it is being dragged
    danger: Figure | None = None  # how dangerous every square is to it, and the gaps in its side's line


def _may_move(scene: Scene, figure: Figure) -> bool:
    return any(offer.verb.aim == "square" and not offer.refusal for offer in offers_ahead(scene, figure.id))


def _our_side(controller: Controller) -> str:
    """The side that the board advises: the selected figure's, or that of the person whose turn it is."""
    scene, turn = controller.known, controller.known.battle.turn
    if figure := scene.get(controller.selected):
        return figure.side
    if controller.fog:
        return controller.fog.side
    return turn.side if turn and controller.ready else odds_side(scene.battle)


def _in_danger(controller: Controller) -> Figure | None:
    """The figure that the danger overlay is about: the selected one, or else the first of our side."""
    scene, side = controller.known, _our_side(controller)
    figures = (scene.get(controller.selected), *scene.figures)
    return next((each for each in figures if each and each.side == side and each.standing), None)


def _is_enemy(controller: Controller, figure: Figure) -> bool:
    side = _our_side(controller)
    ours = next((each for each in controller.known.figures if each.side == side), None)
    return ours is not None and hostile(ours, figure)


def layers_for(controller: Controller, drag: Drag | None, shown: Collection[str]) -> Layers:
    scene, known, subject = controller.scene, controller.known, controller.subject
    selected, hovered = known.get(controller.selected), None if drag else known.get(controller.hovered)
    target = scene.get(subject.target) if subject else None
    if subject and target is None:  # it is aimed at the ground
        return Layers()
    melee = subject is not None and target is not None and scene.reaches(scene[subject.figure], target)
    pinned = subject is not None and (subject.figure, subject.target) == (controller.selected, controller.target)
    if hovered and "threats" in shown and not (melee or pinned) and _is_enemy(controller, hovered):
        return Layers(zones=hovered if may_act(known, hovered) else None)

    other = hovered is not None and hovered.id not in (controller.selected, target and target.id)
    mover = selected if "moves" in shown and selected and not other and known.remembered(_may_move, selected) else None
    # Where every enemy is still waiting, "nobody can reach it" would promise too much.
    opposed = drag is not None and any(not each.waiting for each in known.enemies(drag.figure))
    dragged = scene[drag.figure.id] if drag and drag.fits and opposed and "threats" in shown else None
    layers = Layers(moves=mover, threats=dragged)
    if DANGER in shown and not (pinned or other):
        return layers._replace(danger=_in_danger(controller))
    if target and not controller.measured(target.id):  # it has no odds to show, but anyone can see its flanks
        return layers._replace(arcs=target if "arcs" in shown else None)
    unsettled = controller.game.request or (drag and drag.figure.id == controller.target)
    if pinned and "chances" in shown and not unsettled:
        return layers._replace(chances=subject)
    if melee:
        return layers._replace(arcs=target if "arcs" in shown else None)
    figure = hovered or (None if mover else selected)
    if figure and figure.able and not target and controller.measured(figure.id):
        kind = scene.weapon(figure)
        if "reach" in shown and (scene.melee_range(figure) != (1, 1) or (kind and kind.missile == "strung")):
            return layers._replace(reach=figure)
    return layers._replace(arcs=hovered if hovered and hovered.able and not target and "arcs" in shown else None)
