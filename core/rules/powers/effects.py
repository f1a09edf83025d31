"""The one way that a power falls on a figure: its immunities, its save, the damage, and what follows."""

from collections.abc import Callable
from typing import Final

from msgspec.structs import replace

from outflank.core.board.squares import Square
from outflank.core.engine import hooks
from outflank.core.engine.hostility import hostile
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, titled
from outflank.core.model.dice import MOST_DICE, Dice
from outflank.core.model.figure import AppliedCondition, Figure
from outflank.core.model.power import Length, Power
from outflank.core.model.power_words import changes_words, sentence
from outflank.core.model.requests import Roll
from outflank.core.rules.base import effects
from outflank.core.rules.base.base import CONDITIONS
from outflank.core.rules.powers.dispelling import dispel_figure, dispel_ground
from outflank.core.rules.powers.enchantments import give_images, give_row
from outflank.core.rules.powers.harm import drain, ruin, slay, weaken
from outflank.core.rules.powers.lasting import (
    NO_LIMIT,
    Use,
    applied_to,
    grant,
    inflict,
    name_while_it_lasts,
    other_in,
    provoke,
    put_off,
    roll_length,
    save_mark,
    use_in,
)
from outflank.core.rules.powers.packet import rows_of, rule_of
from outflank.core.rules.powers.regeneration import burn_bodies
from outflank.core.rules.powers.shoving import disarm, swap, throw
from outflank.core.rules.powers.spawning import spawn
from outflank.core.rules.powers.targets import after_resisting, area_of, caught_by, save_bonus, unaffected
from outflank.core.rules.powers.zones import LINGERING, kindle, lay

SPREAD: Final = "power-spreads"  # over the squares in `path`
AFFECT: Final = "power-affects"  # one victim; `number` is the damage
EXPIRE: Final = "power-kills-owner"
_KEEPS_ITS_DICE: Final = ("cling", "swallow", "heal", "fire")
_STANDING: Final = ("regenerate", "proof", "fly", "surprise", "first", "last", "heads", "resist")
# What the odds call giving each condition.
_DEEDS: Final = {"paralysed": "paralyses", "asleep": "puts to sleep", "held": "holds", "blind": "blinds"}


def show(
    step: Step, owner: int, power: Power, rule: str, text: str, target: int | None = None, at: Square | None = None
) -> None:
    """Logs that a power is used, which is how the players learn of it. A reminder is for the referee alone."""
    if power.does == "reminder":
        on = "" if target is None else f", on {step[target].name}"
        text = f"Reminder: {step[owner].name}’s {power.called}{on}. {sentence(power)}" if step.worded else ""
        step.log("reminder", text, rule, owner, target, at, public="", power=power)
    else:
        step.log("power", text, rule, owner, target, at, public=text, power=power)


def count_use(step: Step, owner: int, power: Power) -> None:
    """Counts one use of a figure's own row."""
    powers = list(step[owner].powers)
    if power.uses is not None and power in powers:
        powers[powers.index(power)] = replace(power, used=power.used + 1)
        step.change(owner, powers=tuple(powers))


def comes_off(step: Step, owner: int, power: Power, rule: str) -> bool:
    """Rolls for a row that acts only so many times in so many. Any other always does."""
    test = power.test
    if test is None or test.kind != "chance":
        return True
    why = f"{step[owner].name}’s {power.called}"
    return (
        step.roll(Roll(Dice(1, test.out_of), why, rule, owner, bands=(1, test.number + 1), most=test.number))
        <= test.number
    )


def dice_of(owner: Figure, power: Power) -> Dice | None:
    """The dice that a power deals or heals in this owner's hands, or None if it has none."""
    dice = power.damage
    if power.scale == "hp":
        return Dice(0, 1, owner.hp)
    if dice and power.scale == "level":
        level = min(owner.power_level, MOST_DICE // max(1, dice.count))
        return Dice(dice.count * level, dice.sides, dice.plus * level)
    return dice


def roll_amount(step: Step, use: Use) -> int:
    """Rolls a power's dice, which give 0 if it has none."""
    dice = dice_of(step[use.owner], use.power)
    return (
        max(0, step.roll(Roll(dice, f"{titled(use.power.called)} by {step[use.owner].name}", use.rule, use.owner)))
        if dice
        else 0
    )


def deal(step: Step, use: Use, amount: int, note: str = "") -> None:
    """Hurts the victim with a power's damage."""
    power = use.power
    dice = "its hit points" if power.scale == "hp" else dice_of(step[use.owner], power)
    step.hurt(
        use.victim,
        amount,
        (use.rule,),
        f" from the {power.called} ({dice}{note})",
        use.owner,
        power.element,
        power.magic,
    )


def _resisted(step: Step, use: Use, amount: int) -> int:
    """What a victim that resists the power's element takes off so much damage."""
    owner, dice = step[use.owner], dice_of(step[use.owner], use.power)
    count = owner.power_level if use.power.scale == "hp" else dice.count if dice else 0
    return amount - after_resisting(step.scene, step[use.victim], use.power.element, amount, count)


def saves(step: Step, use: Use) -> bool:
    """Rolls the victim's save, if the power allows one. A friend does not resist what is meant for friends."""
    power, victim, save = use.power, step[use.victim], use.power.save
    if save and power.does == "cure":  # the victim tries again to shake off what it has
        bonus = save_bonus(step.scene, step[use.owner], power, victim)
        return power.condition in victim.conditions and not step.save(use.victim, save.against, use.rule, bonus)
    if save is None or (power.kindly and not hostile(step[use.owner], victim)):
        return False
    earlier = victim.mark(save_mark(power)) if power.checked_once else None
    if earlier:
        return bool(earlier.count)
    passed = step.save(use.victim, save.against, use.rule, save_bonus(step.scene, step[use.owner], power, victim))
    if power.checked_once:
        step.mark(use.victim, save_mark(power), count=int(passed), rounds=None)
    return passed


def affect(step: Step, use: Use, amount: int | None = None) -> None:
    """Lets a power fall on one figure. `amount` is its damage, if that has been rolled for a whole area."""
    power = use.power
    provoke(step, use.owner, use.victim)
    if not step[use.victim].standing or power.does == "reminder":
        return
    if unaffected(step.scene, power, step[use.victim]):
        use.tell(step, "is not affected")
        return
    saved = saves(step, use)
    halved = saved and power.save is not None and power.save.half
    if (halved or not saved) and power.does not in _KEEPS_ITS_DICE and dice_of(step[use.owner], power):
        amount = roll_amount(step, use) if amount is None else amount
        less = _resisted(step, use, amount)
        note = f", less {less} resisted" * (less > 0) + f", half of {amount - less}" * halved
        deal(step, use, (amount - less) // 2 if halved else amount - less, note)
        _split(step, use)
    if saved or not step[use.victim].standing or (power.does == "damage" and not power.modify):
        return
    if power.after and power.does != "regenerate":
        step.effects += ("poisons" if power.element == "poison" else power.called,)
        put_off(step, use, power.after)
    else:
        take_effect(step, use)


def _split(step: Step, use: Use) -> None:
    """Sets off the rows by which a victim splits, when a spell or a breath has struck it as a blow might."""
    power, victim = use.power, step[use.victim]
    for row in rows_of(step.scene.rules, victim, "struck") if power.when == "action" and victim.standing else []:
        if row.does == "spawn" and row.is_set_off_by((power.element, "magic") if power.magic else (power.element,)):
            answer_attack(step, victim.id, row, use.owner)


def answer_attack(step: Step, owner: int, power: Power, attacker: int) -> None:
    """Lets a row act because its owner has been struck."""
    rule = rule_of(power).id
    if not comes_off(step, owner, power, rule):
        return
    count_use(step, owner, power)
    show(step, owner, power, rule, f"The blow sets off {step[owner].name}’s {power.called}.", attacker)
    if power.area.shape == "burst":
        step.then(Action(SPREAD, owner, path=area_of(step.scene, step[owner], power), power=power, rule=rule))
    else:
        on_itself = power.does == "spawn" or power.area.shape == "self"
        step.then(Use(owner, owner if on_itself else attacker, power, rule).queued(AFFECT, -1))
    afterwards(step, owner, power, rule)


def take_effect(step: Step, use: Use) -> None:
    """Does to the victim all that a power does besides its damage, with no save."""
    power = use.power
    if power.does in LINGERING:
        lay(step, use, step[use.victim].squares)
    elif effect := EFFECTS.get(power.does):
        effect(step, use)
    if step[use.victim].standing and (power.modify or power.does in _STANDING):
        _lay_on(step, use)


def _lay_on(step: Step, use: Use) -> None:
    """Gives the victim a standing row for a time, under the name of a condition."""
    power = use.power
    name, length = name_while_it_lasts(step.scene, power), ""
    if power.does != "condition":
        step.effects += (name,)
        length = inflict(step, use, name, NO_LIMIT if power.does in ("cling", "swallow") else None)
    row = Power(
        name=power.called, when="always", does="modify", modify=power.modify, against=power.against, during=name
    )
    if power.does in _STANDING:
        row = replace(
            row, does=power.does, amount=power.amount, by=power.by, not_by=power.not_by, element=power.element,
            after=power.after, rises=power.rises, scale="half" if power.scale == "half" else "",
        )  # fmt: skip
    grant(step, use.victim, row)
    if power.does != "condition":
        phrase = f"is {name}" if name == power.condition else f"is under the {name}"
        use.tell(step, phrase, length + (f": {changes_words(power.modify)}" if power.modify else ""))


def _give_condition(step: Step, use: Use) -> None:
    name = use.power.condition
    declared = step.scene.rules.conditions.get(name)
    step.effects += (_DEEDS.get(name) or f"leaves it {name}",)
    length = inflict(step, use, name)
    use.tell(step, declared.begins if declared and declared.begins else f"is {name}", length)


def _kill(step: Step, use: Use) -> None:
    if use.power.element == "poison":
        step.effects += ("poisons",)
    slay(step, use, f"dies of the {use.power.called}")


def _petrify(step: Step, use: Use) -> None:
    step.effects += ("petrifies",)
    step.apply(use.victim, AppliedCondition("stone", use.power.called, rule=use.rule))
    slay(step, use, "turns to stone")


def _charm(step: Step, use: Use) -> None:
    owner, victim = step[use.owner], step[use.victim]
    if hostile(owner, victim):
        step.effects += ("charms",)
        earlier = applied_to(victim, "charmed")
        length = inflict(step, use, "charmed", NO_LIMIT, earlier.side if earlier and earlier.side else victim.side)
        use.tell(step, "is charmed", length)
        step.change(use.victim, side=owner.side, last_foe=None)


def _cure(step: Step, use: Use) -> None:
    name = use.power.condition
    if name in step[use.victim].conditions:
        step.effects += ("cures",)
        step.condition(use.victim, name, on=False)
        use.tell(step, f"is no longer {name}")


def _heal(step: Step, use: Use) -> None:
    if use.power.condition in step[use.victim].conditions:
        _cure(step, use)
    else:
        effects.heal(step, use.victim, roll_amount(step, use), use.rule)


# By `Power.does`. `holds.py` adds those that it has the rest of the rules for.
EFFECTS: Final[dict[str, Callable[[Step, Use], None]]] = {
    "condition": _give_condition, "kill": _kill, "stone": _petrify, "charm": _charm, "drain": drain, "weaken": weaken,
    "ruin": ruin, "spawn": spawn, "cure": _cure, "heal": _heal, "push": throw, "pull": throw, "swap": swap,
    "disarm": disarm, "dispel": dispel_figure, "grant": give_row, "images": give_images,
}  # fmt: skip


def _weakest(step: Step, use: Use, caught: list[Figure]) -> list[Figure]:
    """Those that a power's pool of hit dice or its count of figures stretches to, the weakest first."""
    power, owner = use.power, step[use.owner]
    open_to_it = [
        each for each in caught if not unaffected(step.scene, power, each) and power.condition not in each.conditions
    ]
    found = sorted(open_to_it, key=lambda each: (each.power_level, step.scene.distance(owner, each)))
    if power.count and found:
        found = found[: max(1, step.roll(Roll(power.count, f"Figures for the {power.called}", use.rule, use.owner)))]
    if power.pool and found:
        left = step.roll(Roll(power.pool, f"Hit dice for the {power.called}", use.rule, use.owner))
        left *= owner.power_level if power.pool_a_level else 1
        text = f"The {power.called} affects up to {left} hit dice."
        step.log("spell", text, use.rule, use.owner, public="")
        within_pool = []
        for figure in found:
            left -= figure.power_level
            if left >= 0:
                within_pool.append(figure)
        return within_pool
    return found


@CONDITIONS.task(SPREAD)
def spread(step: Step, action: Action) -> None:
    """Finds a power's victims, rolls the dice that they share, and queues a step for each."""
    use = use_in(action)
    power = use.power
    if power.does in LINGERING:
        lay(step, use, action.path)
        return
    if power.does == "dispel":
        dispel_ground(step, use, action.path)
    elif power.element == "fire":
        kindle(step, action.path)
    burn_bodies(step, action.path, power.element)
    victims = caught_by(step.scene, step[use.owner], power, action.path)
    for victim in victims:
        provoke(step, use.owner, victim.id)
    if power.pool or (power.count and power.does != "images"):
        victims = _weakest(step, use, victims)
    if not victims and power.does != "dispel":
        step.log("spell", "Nobody is affected by it.", use.rule, public="")
    shared = power.does not in _KEEPS_ITS_DICE and power.does != "reminder"
    amount = roll_amount(step, use) if victims and shared else 0
    if power.magic and power.lasts and power.lasts.dice.count and len(victims) > 1:  # a spell has one length
        count = roll_length(step, use, power.lasts, f"that the {power.called} lasts")
        power = replace(power, lasts=Length(Dice(0, 1, count), power.lasts.unit))
    for victim in victims:
        step.then(Use(use.owner, victim.id, power, use.rule).queued(AFFECT, amount))


@CONDITIONS.task(AFFECT)
def affect_one(step: Step, action: Action) -> None:
    """Lets a power fall on one victim. A `number` below 0 says that its damage is still to be rolled."""
    affect(step, use_in(action), action.number if action.number >= 0 else None)


@CONDITIONS.task(EXPIRE)
def expire(step: Step, action: Action) -> None:
    use = use_in(action)
    if step[use.victim].standing:
        slay(step, use, "is no more")


def afterwards(step: Step, owner: int, power: Power, rule: str) -> None:
    """Queues the owner's death, for a power that is its end."""
    if power.dies and power.does != "reminder":
        step.then(Use(owner, owner, power, rule).queued(EXPIRE))


@CONDITIONS.on(hooks.RUNS_OUT)
def take_late_effect(step: Step, figure: Figure, applied: AppliedCondition) -> None:
    """Carries out the rows that were waiting for a condition to run out, such as a slow poison's."""
    for row in figure.powers:
        if row.when == "ends" and row.during == applied.name and step[figure.id].standing:
            owner = other_in(step.scene, figure, applied.name) or figure
            take_effect(step, Use(owner.id, figure.id, row, applied.rule or CONDITIONS.id))
