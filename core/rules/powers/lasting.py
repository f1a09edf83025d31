"""What a power leaves on a figure: a condition for a rolled time, with any rows that come with it."""

from msgspec.structs import replace

from outflank.core.board.squares import FEET
from outflank.core.engine import hooks
from outflank.core.engine.hostility import hostile
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.figure import LONGEST_CONDITION, AppliedCondition, Figure
from outflank.core.model.power import ROUNDS, Length, Power
from outflank.core.model.requests import Roll
from outflank.core.rules.base.base import CONDITIONS
from outflank.core.rules.base.countdown import run_out

NO_LIMIT = 0  # for `AppliedCondition.within`
PROVOKED = "provoked"  # the mark of a waiting figure that an enemy's power has fallen on


class Use:
    """One power of one figure's, as it falls on a victim."""

    def __init__(self, owner: int, victim: int, power: Power, rule: str) -> None:
        self.owner, self.victim, self.power = owner, victim, power
        self.rule = rule  # the id that the log cites

    def queued(self, task: str, number: int = 0) -> Action:
        """The action that carries this use on in a later step."""
        return Action(task, self.owner, self.victim, number=number, power=self.power, rule=self.rule)

    def tell(self, step: Step, phrase: str, secret: str = "") -> None:
        """Logs what becomes of the victim. The players do not hear the `secret` end of the line."""
        name, owner, victim = step[self.victim].name, self.owner, self.victim
        text, public = f"{name} {phrase}{secret}.", f"{name} {phrase}."
        step.log("condition", text, self.rule, owner, victim, public=public, named=(victim,))


def use_in(action: Action) -> Use:
    """The use that a queued action stands for."""
    assert action.power is not None
    return Use(action.figure, action.figure if action.target is None else action.target, action.power, action.rule)


def provoke(step: Step, owner: int, victim: int) -> None:
    """Notes that a power has fallen on a waiting enemy, whose group is to wake once the action is over."""
    if step.narrating and step[victim].waiting and hostile(step[owner], step[victim]):
        step.mark(victim, PROVOKED, rounds=None)


def _as_condition(scene: Scene, words: str) -> str:
    """Some words as the name of a condition that has no effect of its own."""
    return f"{words} effect" if words.lower() in scene.rules.conditions else words[:LONGEST_CONDITION].strip()


def name_while_it_lasts(scene: Scene, power: Power) -> str:
    """The name of the condition under which a power leaves rows on its victim."""
    return (power.does not in ("heal", "cure") and power.condition) or _as_condition(scene, power.called)


def save_mark(power: Power) -> str:
    """The name of the mark that keeps a figure's one save of the fight against a power."""
    return f"saved against {power.called[:LONGEST_CONDITION].strip()}"


def roll_length(step: Step, use: Use, length: Length, why: str) -> int:
    """Rolls a stretch of time, in its own unit. Exact odds need not tell one length from another."""
    rolled = step.roll(Roll(length.dice, f"{length.unit.title()} {why}", use.rule, use.owner, bands=(1,)))
    return max(1, rolled + length.per_level * step[use.owner].power_level)


def applied_to(figure: Figure, name: str) -> AppliedCondition | None:
    """Where a figure's condition came from, or None if it lacks it or it has no source."""
    return next((each for each in figure.applied if each.name == name), None)


def rule_behind(figure: Figure, name: str) -> str:
    """The id of the rule that laid a condition on a figure, or of the rule of conditions if none did."""
    applied = applied_to(figure, name)
    return applied.rule if applied and applied.rule else CONDITIONS.id


def other_in(scene: Scene, figure: Figure, name: str) -> Figure | None:
    """The other figure that a condition concerns, such as the charmer of one that is charmed."""
    applied = applied_to(figure, name) if name in figure.conditions else None
    return next((each for each in scene.battle.figures if each.name == applied.by), None) if applied else None


def grant(step: Step, id: int, row: Power) -> None:
    """Adds a row that comes with a condition, in place of any like it that came with the same one."""
    kind = row.during, row.when, row.does
    kept = [each for each in step[id].powers if (each.during, each.when, each.does) != kind]
    step.change(id, powers=(*kept, row))


def inflict(step: Step, use: Use, name: str, within: int | None = None, side: str = "") -> str:
    """Gives the victim a condition for as long as the power lasts, and returns words for that length.

    If it has the condition already, it keeps whichever lasts the longer.
    """
    power, victim, rounds, words = use.power, step[use.victim], None, ""
    if power.lasts:
        count = roll_length(step, use, power.lasts, f"that {victim.name} is {name}")
        rounds, words = count * ROUNDS[power.lasts.unit], f" for {count} {power.lasts.unit}"
        words = words.removesuffix("s") if count == 1 else words
    if power.while_near:
        within = power.area.length or power.range or (NO_LIMIT if power.area.shape == "sight" else FEET)
    had = applied_to(victim, name)
    for_good = name in victim.conditions and (had is None or (had.rounds is None and had.within is None))
    if not side and (for_good or (had and had.rounds and rounds and had.rounds >= rounds)):
        return ""
    in_turns = power.lasts is not None and power.lasts.unit != "rounds"
    by = step[use.owner].name if within is not None or name == "fleeing" else ""
    level = step[use.owner].power_level if power.magic and name != "prone" else 0
    step.apply(use.victim, AppliedCondition(name, power.called, rounds, in_turns, use.rule, by, within, side, level))
    return words


def _name_while_waiting(scene: Scene, power: Power) -> str:
    """The condition of a figure that a power has yet to act on. It must not be the one that the power will give."""
    if power.element == "poison" or power.does == "spawn":
        return "calling" if power.does == "spawn" else "poisoned"
    return _as_condition(scene, f"awaiting {power.called}" if power.name in ("", power.condition) else power.name)


def put_off(step: Step, use: Use, length: Length) -> None:
    """Gives the victim a condition at whose end the power takes effect, unless it has one that ends sooner."""
    power, victim, name = use.power, step[use.victim], _name_while_waiting(step.scene, use.power)
    count = roll_length(step, use, length, f"before the {power.called} takes effect")
    rounds, had = count * ROUNDS[length.unit], applied_to(victim, name)
    if not (had and had.rounds and had.rounds <= rounds):
        waiting = AppliedCondition(name, power.called, rounds, length.unit != "rounds", use.rule, step[use.owner].name)
        step.apply(use.victim, waiting)
        row = Power(
            name=power.called, when="ends", does="modify" if power.does == "damage" else power.does, during=name,
            condition=power.condition, element=power.element, magic=power.magic, modify=power.modify,
            against=power.against, amount=power.amount, stuff=power.stuff, by=power.by, not_by=power.not_by,
            creature=power.creature, grants=power.grants, lasts=power.lasts,
            count=power.count if power.does in ("spawn", "images") else None,
        )  # fmt: skip
        grant(step, use.victim, replace(row, damage=power.damage) if power.does == "heal" else row)
    use.tell(step, f"is {name}", f": it takes effect in {count} {length.unit.removesuffix('s' * (count == 1))}")


@CONDITIONS.on(hooks.AFTER_ACTION)
def release_after_action(step: Step, actor: int) -> None:
    release(step)


@CONDITIONS.on(hooks.TIME_PASSES)
def release(step: Step) -> None:
    """Ends each condition that depends on another figure, once that one has fallen or is too far off."""
    for figure in step.scene.figures:
        for applied in figure.applied:
            if applied.within is not None:
                other = other_in(step.scene, figure, applied.name)
                near = other and other.standing and not 0 < applied.within < FEET * step.scene.distance(figure, other)
                if not near:
                    run_out(step, figure.id, applied)
