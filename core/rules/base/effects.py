"""Things that several packets do to a figure."""

from msgspec.structs import replace

from outflank.core.board.squares import bearing, square_name
from outflank.core.engine.attack import Attack
from outflank.core.engine.movement import push
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Dropped
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Weapon, spoken


def heal(step: Step, id: int, amount: int, rule: str) -> None:
    """Heals a figure as a spell or a potion does, unless one of its conditions forbids that."""
    figure = step[id]
    if bar := next((each for each in step.scene.conditions_of(figure) if "healing" in each.forbids), None):
        step.announce("condition", f"{figure.name} is {bar.name}, and is not healed.", bar.rule, target=id)
    else:
        regain(step, id, amount, rule)


def regain(step: Step, id: int, amount: int, rule: str) -> None:
    """Gives a figure back some hit points, up to its most."""
    figure = step[id]
    healed = step.change(id, hp=min(figure.max_hp, figure.hp + max(0, amount)))
    step.log(
        "heal",
        f"{figure.name} regains {healed.hp - figure.hp} hp, and has {healed.hp}.",
        rule,
        target=id,
        public=f"{figure.name} is healed.",
    )


def knock_down(step: Step, id: int, rule: str) -> None:
    step.condition(id, "prone")
    step.announce("condition", f"{step[id].name} falls prone.", rule, target=id)


def log_handling(step: Step, figure: Figure, deed: str, weapon: Weapon, rule: str) -> None:
    """Logs what a figure does with a weapon, such as "draws". The players hear only its kind."""
    public = f"{figure.name} {deed} the {spoken(weapon.kind)}."
    step.log("gear", f"{figure.name} {deed} the {weapon}.", rule, figure.id, public=public)


def disarm(step: Step, id: int, rule: str) -> None:
    figure = step[id]
    if figure.weapon:
        step.change(id, weapon=None)
        step.set(dropped=(*step.scene.battle.dropped, Dropped(figure.at, figure.weapon)))
        step.log(
            "gear",
            f"{figure.name} drops the {figure.weapon}.",
            rule,
            target=id,
            public=f"{figure.name} drops the {spoken(figure.weapon.kind)}.",
        )


def drive(step: Step, id: int, facing: int, rule: str, squares: int = 1) -> bool:
    """Forces a figure along as far as there is room, and returns whether it moved."""
    moved = False
    for _ in range(squares):
        moved |= push(step, id, facing)
    figure = step[id]
    where = f"is forced to {square_name(figure.at)}" if moved else "has nowhere to be forced to"
    step.announce("move", f"{figure.name} {where}.", rule, target=id, at=figure.at)
    return moved


def drive_back(step: Step, by: int, id: int, rule: str) -> bool:
    """Forces a figure a square away from another, and returns whether it moved."""
    return drive(step, id, bearing(step[by].centre, step[id].centre), rule)


def due_to_run(scene: Scene, figure: Figure) -> bool:
    """Whether it is the turn in which a figure that is on the run moves, and it has not done so."""
    turn = scene.turn
    surprised = "surprised" in figure.conditions
    return bool(turn and "move" in turn.allows and turn.includes(figure)) and not (surprised or figure.mark("ran"))


def rework_weapon(step: Step, attack: Attack, weapon: Weapon | None) -> None:
    """Replaces the weapon that made an attack, in the hand or on the floor, with a changed one or none."""
    if attack.mode == "thrown":
        *earlier, thrown = step.scene.battle.dropped
        step.set(dropped=(*earlier, Dropped(thrown.at, replace(weapon, count=1))) if weapon else tuple(earlier))
    elif attack.off_hand:
        step.change(attack.attacker.id, off_hand=weapon)
    else:
        step.change(attack.attacker.id, weapon=weapon)
