"""What the hands do in place of an attack (`base.round`): weapons, items and doors."""

from collections.abc import Iterable

from msgspec.structs import replace

from outflank.core.board.doors import doors_at_hand, plain_doors
from outflank.core.board.map import Door
from outflank.core.board.squares import centre, shifted, square_name
from outflank.core.board.walls import meets
from outflank.core.engine.hostility import hostile
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Timing
from outflank.core.model.dice import D6
from outflank.core.model.figure import Figure
from outflank.core.model.gear import one_fewer
from outflank.core.model.requests import Roll
from outflank.core.rules.base.base import ROUND
from outflank.core.rules.base.effects import heal, log_handling


class HandAction(Verb):
    """Something done with the hands in place of an attack."""

    timing: tuple[Timing, ...] = ("move", "melee")

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        # A spare dagger should not stop the Melee step for someone who is nowhere near the fight.
        turn = scene.turn
        return turn is None or "move" in turn.allows or bool(scene.engagers(figure))

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        uses = self.uses(scene, scene[action.figure])
        possible = (action.number, action.target) in ((use.number, use.target) for use in uses)
        return None if possible else self.rule.says("That is not within reach")

    def pay(self, step: Step, figure: int) -> None:
        if self.cost == "attack":
            step.spend(figure, attacks=1)
        else:
            step.spend(figure, action=True, move=self.cost == "round")


class Swap(HandAction):
    name = "swap"

    def label(self, scene: Scene, action: Action) -> str:
        return f"Draw {scene[action.figure].spare[action.number]}"

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        return [Action(self.name, figure.id, number=number) for number in range(len(figure.spare))]

    def perform(self, step: Step, action: Action) -> None:
        figure = step[action.figure]
        spare = list(figure.spare)
        drawn = spare.pop(action.number)
        self.pay(step, figure.id)
        step.change(figure.id, weapon=drawn, spare=(*spare, figure.weapon) if figure.weapon else tuple(spare))
        log_handling(step, figure, "draws", drawn, self.rule.id)


ROUND.verb(Swap)


class PutAway(HandAction):
    """A change to bare hands, which a grapple needs."""

    name = "put-away"

    def label(self, scene: Scene, action: Action) -> str:
        return f"Put away {scene[action.figure].weapon}"

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        return (Action(self.name, figure.id),) if figure.weapon else ()

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        return False

    def perform(self, step: Step, action: Action) -> None:
        figure = step[action.figure]
        assert figure.weapon is not None
        self.pay(step, figure.id)
        step.change(figure.id, weapon=None, spare=(*figure.spare, figure.weapon))
        log_handling(step, figure, "puts away", figure.weapon, self.rule.id)


ROUND.verb(PutAway)


class Retrieve(HandAction):
    name = "retrieve"

    def label(self, scene: Scene, action: Action) -> str:
        return f"Pick up {scene.battle.dropped[action.number].weapon}"

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        if figure.attacks and not figure.humanoid and "powers.kind" in scene.rules.in_force:
            return []
        return [
            Action(self.name, figure.id, number=number)
            for number, dropped in enumerate(scene.battle.dropped)
            if scene.floor.adjacent(figure.at, figure.size, dropped.at, 1)
        ]

    def perform(self, step: Step, action: Action) -> None:
        figure, dropped = step[action.figure], list(step.scene.battle.dropped)
        weapon = dropped.pop(action.number).weapon
        self.pay(step, figure.id)
        step.set(dropped=tuple(dropped))
        held, thrown = figure.weapon, step.scene.rules.weapons[weapon.kind].missile == "thrown"
        if held and replace(held, count=weapon.count) == weapon and thrown:
            step.change(figure.id, weapon=replace(held, count=held.count + weapon.count))
        else:
            step.change(figure.id, weapon=weapon, spare=(*figure.spare, held) if held else figure.spare)
        log_handling(step, figure, "picks up", weapon, self.rule.id)


ROUND.verb(Retrieve)


class UseItem(HandAction):
    name = "use-item"

    def label(self, scene: Scene, action: Action) -> str:
        item = scene[action.figure].items[action.number]
        return f"Use {item.name}" + ("" if action.target is None else f" on {scene[action.target].name}")

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        found = []
        for number, item in enumerate(figure.items):
            thrown = not (item.heals or item.hurts) and "holy-water" in scene.rules.verbs and item.holy_water
            if item.power or thrown:
                continue
            if item.heals or not item.hurts:
                found.append(Action(self.name, figure.id, number=number))
            for other in scene.near(figure, 1):
                if (item.hurts if hostile(figure, other) else item.heals) and scene.adjacent(figure, other):
                    found.append(Action(self.name, figure.id, other.id, number=number))
        return found

    def perform(self, step: Step, action: Action) -> None:
        figure, rule = step[action.figure], self.rule.id
        item, target = figure.items[action.number], figure if action.target is None else step[action.target]
        self.pay(step, figure.id)
        if item.consumable:
            step.change(figure.id, items=one_fewer(figure.items, action.number))
        on = "" if target is figure else f" on {target.name}"
        step.log(
            "gear",
            f"{figure.name} uses {item.name}{on}.",
            rule,
            figure.id,
            target.id,
            public=f"{figure.name} uses an item{on}.",
        )
        if item.hurts and hostile(figure, target):
            amount = max(0, step.roll(Roll(item.hurts, item.name, rule, figure.id)))
            step.hurt(target.id, amount, (rule,), f" ({item.hurts})", figure.id)
        elif item.heals:
            heal(step, target.id, step.roll(Roll(item.heals, item.name, rule, figure.id)), rule)


ROUND.verb(UseItem)


def door_blocked(scene: Scene, number: int) -> Figure | None:
    """A figure that stands across an open door, so that it cannot be shut."""
    door = scene.battle.map.doors[number]
    for figure in scene.battle.figures if door.open else ():
        centres = [centre(at) for at in figure.squares]
        if figure.standing and any(meets(door.wall, a, b) for a in centres for b in centres):
            return figure
    return None


def held_shut(scene: Scene, door: Door, against: int = 0) -> bool:
    """Whether a spell on a square beside a door holds it, against a figure of so many hit dice."""
    return any(
        meets(door.wall, centre(at), centre(shifted(at, facing)))
        for zone in scene.battle.zones
        if zone.power.does == "lock" and against < zone.level + 3
        for at in zone.squares
        for facing in (0, 2, 4, 6)
    )


def doors_open_to(scene: Scene, figure: Figure) -> list[int]:
    """The numbers of the doors that a figure can simply open: not locked, secret or held against it by a spell."""
    plan = scene.battle.map
    return [number for number in plain_doors(plan) if not held_shut(scene, plan.doors[number], figure.power_level)]


def swing_door(step: Step, number: int) -> None:
    plan = step.scene.battle.map
    doors = list(plan.doors)
    doors[number] = Door(doors[number].wall, not doors[number].open)  # once opened, it is neither locked nor secret
    step.set(map=replace(plan, doors=tuple(doors)))


def chance_to_force(figure: Figure) -> int:
    """A figure's chance in 6 of forcing a locked door.

    A lock is a pip harder than a stuck door, and bulk does for a monster what STR does for a character.
    """
    return min(5, 1 + max(0, figure.bonus("str")) + 2 * (figure.size - 1))


class WorkDoor(HandAction):
    name = "door"

    def label(self, scene: Scene, action: Action) -> str:
        door = scene.battle.map.doors[action.number]
        if door.locked:
            return f"Force the door ({chance_to_force(scene[action.figure])} in 6)"
        return "Shut the door" if door.open else "Open the door"

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        doors = scene.battle.map.doors
        near = doors_at_hand(scene.floor, figure.squares) if doors else []
        return [Action(self.name, figure.id, number=number) for number in near if not doors[number].secret]

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        doors = scene.battle.map.doors
        if 0 <= action.number < len(doors) and doors[action.number].secret:
            return ROUND.says("Nobody has found that door; a right-click on it reveals it")
        if reason := super().refuse(scene, action):
            return reason
        if not doors[action.number].open and held_shut(scene, doors[action.number], scene[action.figure].power_level):
            return ROUND.says("A spell holds that door")
        blocker = door_blocked(scene, action.number)
        return ROUND.says(f"{blocker.name} is in the doorway") if blocker else None

    def perform(self, step: Step, action: Action) -> None:
        figure, door = step[action.figure], step.scene.battle.map.doors[action.number]
        phrase, how, gives = "shuts" if door.open else "opens", "", True
        self.pay(step, figure.id)
        if door.locked:
            chance = chance_to_force(figure)
            why = f"{figure.name} forces the door on {chance} or less"
            rolled = step.roll(Roll(D6, why, ROUND.id, figure.id, bands=(1, chance + 1), most=chance))
            gives = rolled <= chance
            phrase, how = "forces" if gives else "fails to force", f": {rolled} on 1d6, needed {chance} or less"
        if gives:
            swing_door(step, action.number)
        step.log(
            "door",
            f"{figure.name} {phrase} the door at {square_name(figure.at)}{how}.",
            ROUND.id,
            figure.id,
            public=f"{figure.name} {phrase} the door at {square_name(figure.at)}.",
        )


ROUND.verb(WorkDoor)
