"""Turning undead: the table, the two rolls, and what becomes of the turned."""

from typing import Final

from outflank.core.board.squares import FEET
from outflank.core.engine.hostility import hostile
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.english import kinds_counted, listed
from outflank.core.model.battle import Action, Timing
from outflank.core.model.dice import Dice
from outflank.core.model.figure import FLEEING, AppliedCondition, Figure
from outflank.core.model.power import Power
from outflank.core.model.requests import Roll
from outflank.core.rules.classes.packet import TURNING
from outflank.core.rules.powers.harm import slay
from outflank.core.rules.powers.lasting import Use, provoke
from outflank.core.rules.powers.targets import sees

RANGE: Final = 30  # feet
TWO_DICE: Final = Dice(2, 6)
DESTROYED: Final = 0  # these three stand in the table beside the numbers
TURNED: Final = 1
BEYOND: Final = 13
_FAILED: Final = "failed to turn"
_DESTROYS: Final = Power(name="turning", when="action", does="kill")


def column_of(undead: Figure) -> int:
    """The undead's column in the table, from 1 for a skeleton to 8 for a vampire. A ghoul's is past a zombie's."""
    dice = undead.power_level
    special = any(each.when != "always" and not each.during for each in undead.powers)
    return dice if dice == 1 or (dice == 2 and not special) else min(8, dice + 1)


def number_to_turn(cleric: Figure, undead: Figure) -> int:
    """What the cleric needs on 2d6, or else `DESTROYED`, `TURNED` or `BEYOND`."""
    return _entry(cleric.level - column_of(undead))


def _entry(lead: int) -> int:
    return DESTROYED if lead > 2 else TURNED if lead > 0 else min(BEYOND, 7 - 2 * lead)


def table_row(level: int) -> dict[str, str]:
    """One level's row of the table as it is printed, by the hit dice at the head of each column."""
    signs = {DESTROYED: "D", TURNED: "T", BEYOND: "–"}
    heads = ("1", "2", "2*", "3", "4", "5", "6", "7+")
    return {head: signs.get(_entry(level - n), str(_entry(level - n))) for n, head in enumerate(heads, 1)}


def _undead_enemies(scene: Scene, cleric: Figure) -> list[Figure]:
    """The undead against a cleric in the fight, and those that wait where it can see them."""
    in_line = scene.waiting.in_line_with(cleric.at, cleric.size) if scene.index.anyone_waits else []
    waiting = [each for each in in_line if hostile(cleric, each) and not each.hidden and sees(scene, cleric, each)]
    return [each for each in scene.enemies(cleric) + waiting if "undead" in each.kinds]


def facing_undead(scene: Scene, cleric: Figure) -> list[Figure]:
    """The undead enemies in a cleric's range and sight that are not turned already, the weakest first."""
    found = [
        each
        for each in _undead_enemies(scene, cleric)
        if each.fit and FLEEING not in each.conditions and scene.distance(cleric, each) <= RANGE // FEET
        if sees(scene, cleric, each)
    ]
    return sorted(found, key=lambda each: (column_of(each), each.power_level, scene.distance(cleric, each)))


def _has_failed(cleric: Figure, undead: Figure) -> bool:
    return bool(cleric.tally(_FAILED) >> column_of(undead) & 1)


def turnable(scene: Scene, cleric: Figure) -> list[Figure]:
    """Those of the undead before a cleric that it may try to turn now, the weakest first."""
    undead = facing_undead(scene, cleric)
    return [each for each in undead if number_to_turn(cleric, each) != BEYOND and not _has_failed(cleric, each)]


def _dice_affected(undead: list[Figure], dice: int) -> list[Figure]:
    """The first of the undead that so many hit dice stretch to, and at least one."""
    count = 0
    for each in undead:
        dice -= each.power_level
        count += dice >= 0
    return undead[: max(1, count)]


def _need_words(number: int) -> str:
    return {DESTROYED: "destroyed with no roll", TURNED: "turned with no roll"}.get(number, f"{number} on 2d6")


def needs_to_turn(scene: Scene, cleric: Figure) -> str:
    """What a cleric needs against each kind of undead that it may try to turn now, in words."""
    by_need: dict[int, list[str]] = {}
    for each in turnable(scene, cleric):
        by_need.setdefault(number_to_turn(cleric, each), []).append(each.name)
    return " ".join([f"{kinds_counted(names)}: {_need_words(need)}." for need, names in by_need.items()])


class TurnUndead(Verb):
    name = "turn-undead"
    timing: tuple[Timing, ...] = ("melee", "magic")

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return figure.character_class == "cleric" and bool(_undead_enemies(scene, figure))

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if figure.character_class != "cleric":
            return TURNING.says("Needs a cleric")
        if turnable(scene, figure):
            return None
        undead = facing_undead(scene, figure)
        if not undead:
            return TURNING.says(f"No undead are in sight within {RANGE} ft")
        tried = any(_has_failed(figure, each) for each in undead)
        return TURNING.says(f"{figure.name} has failed against these" if tried else f"Too strong for {figure.name}")

    def spreads(self, scene: Scene, action: Action) -> bool:
        return True

    def perform(self, step: Step, action: Action) -> None:
        cleric = step[action.figure]
        undead = turnable(step.scene, cleric)
        step.spend(cleric.id, action=True)
        for each in facing_undead(step.scene, cleric):
            provoke(step, cleric.id, each.id)
        needs = sorted({number_to_turn(cleric, each) for each in undead} - {DESTROYED, TURNED})
        rolled, deed = TURNED, f"{cleric.name} tries to turn the undead"
        if needs:
            rolled = step.roll(Roll(TWO_DICE, deed, TURNING.id, cleric.id, needs[0], bands=(2, *needs)))
        working = f": {rolled} on 2d6, needed {listed([str(each) for each in needs])}" if needs else ""
        step.log("spell", f"{deed}{working}.", TURNING.id, cleric.id, at=cleric.at, public=f"{deed}.")
        cowed = [each for each in undead if rolled >= number_to_turn(cleric, each)]
        failed = cleric.tally(_FAILED)
        for each in undead[len(cowed) :]:
            failed |= 1 << column_of(each)
        if failed and (step.scene.fighting or step.scene.battle.exploring):
            step.mark(cleric.id, _FAILED, count=failed, rounds=None)
        step.hit = bool(cowed)
        if cowed:
            step.then(Action("turn-hit-dice", cleric.id, others=tuple([each.id for each in cowed])))
        else:
            step.announce("spell", "The undead are not turned.", TURNING.id, cleric.id)


TURNING.verb(TurnUndead)


@TURNING.task("turn-hit-dice")
def turn_hit_dice(step: Step, action: Action) -> None:
    """Rolls how many hit dice are affected of the undead in `others`, and drives those off or destroys them."""
    cleric, undead = step[action.figure], [each for id in action.others if (each := step.scene.get(id))]
    dice = step.roll(Roll(TWO_DICE, f"Hit dice turned by {cleric.name}", TURNING.id, cleric.id))
    step.log("spell", f"It affects up to {dice} hit dice.", TURNING.id, cleric.id, public="")
    for each in _dice_affected(undead, dice):
        use = Use(cleric.id, each.id, _DESTROYS, TURNING.id)
        if number_to_turn(cleric, each) == DESTROYED:
            slay(step, use, "crumbles to dust")
        else:
            step.apply(each.id, AppliedCondition(FLEEING, "turning", rule=TURNING.id, by=cleric.name))
            use.tell(step, "is turned")
