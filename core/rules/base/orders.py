"""Turn orders."""

from functools import lru_cache

from outflank.core.engine import hooks
from outflank.core.engine.packet import Packet
from outflank.core.engine.step import Step
from outflank.core.model.battle import Turn, titled
from outflank.core.model.dice import D6, signed
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.sources import ALL_OURS, BX, EVADE, GLORY

BY_SIDES = Packet("order.sides", "Side initiative", BX, role="order")
TIES = BY_SIDES.setting(
    "order.ties", "Tied initiative", "reroll", "party", means=("is rolled again", "goes to the party")
)
SIDES = BY_SIDES.rule(
    "order.sides",
    "Side initiative",
    "Every side rolls a d6, and they act from the highest down. Ties are rolled again, or go to the party.",
    "Initiative is rolled each round, and a side's figures act in whatever order it likes. The party is the "
    "side of that name, or else the first on the roster. Whatever a rule leaves for a later step is done "
    "at once.",
    crib="Initiative: a d6 for each side; the highest goes first",
)

BY_STEPS = Packet("order.steps", "Four-step round", GLORY, role="order", settings=[TIES])
STEPS = BY_STEPS.rule(
    "order.steps",
    "Four-step round",
    "The round runs through Missiles, Movement, Melee and Magic. Sides roll a d6 for initiative, and take "
    "each step from the highest down. Sides that lost declare their stances before anyone moves; the winner "
    "declares its own as it moves. Anyone with nothing to do is passed over.",
    f"{ALL_OURS} It follows the author's other posts.",
    steps=("Missiles", "Movement", "Melee", "Magic"),
    crib="Initiative: a d6 for each side; the highest goes first in every step",
)

BY_FIGURES = Packet("order.personal", "Personal initiative", EVADE, role="order")
PERSONAL = BY_FIGURES.rule(
    "order.personal",
    "Personal initiative",
    "Every figure rolls a d6 and adds its DEX modifier.",
    "It is rolled each round, and the highest acts first. The better DEX breaks a tie, then the roster's order.",
    crib="Initiative: d6 + DEX for each figure; the highest goes first",
)


def _roll_for_sides(step: Step, rule: str) -> list[str]:
    sides = list(step.scene.sides_in_fight)
    favoured = None
    if step.scene.rules.settings[TIES.id] == "party":
        favoured = next((side for side in sides if side.lower() == "party"), step.scene.battle.sides[0])
    rolls: dict[str, list[int]] = {side: [] for side in sides}
    tied = sides
    while tied:
        for side in tied:
            again = f", again after a tie on {rolls[side][-1]}" if rolls[side] else ""
            rolls[side].append(step.roll(Roll(D6, f"Initiative for {titled(side)}{again}", rule, side=side)))
        rivals = [side for side in tied if side != favoured]
        tied = [a for a in rivals if any(a != b and rolls[a] == rolls[b] for b in rivals)]
    order = sorted(sides, key=lambda side: (rolls[side][0], side == favoured, rolls[side]), reverse=True)
    throw = -1 if len(sides) == 2 else 0  # among more, a tie-break says nothing of those who were not in it
    initiative = tuple([(side, rolls[side][throw]) for side in order])
    step.log(
        "round",
        _initiative_text(step.scene.battle.round, order, rolls, favoured) if step.worded else "",
        rule,
        public="",
        initiative=initiative,
    )
    return order


def _initiative_text(round: int, order: list[str], rolls: dict[str, list[int]], favoured: str | None) -> str:
    results = ", ".join(f"{titled(side)} {' then '.join(map(str, rolls[side]))}" for side in order)
    text = f"Round {round}. Initiative: {results}."
    if (
        favoured
        and favoured in rolls
        and any(rolls[side][0] == rolls[favoured][0] for side in order if side != favoured)
    ):
        text += f" A tie goes to {titled(favoured)}."
    return text + " A tie was rolled again." * any(len(each) > 1 for each in rolls.values())


@SIDES.on(hooks.TURN_ORDER)
def side_by_side(step: Step) -> tuple[Turn, ...]:
    return tuple(Turn(side) for side in _roll_for_sides(step, SIDES.id))


@STEPS.on(hooks.TURN_ORDER)
def step_by_step(step: Step) -> tuple[Turn, ...]:
    return _steps_for(tuple(_roll_for_sides(step, STEPS.id)))


@lru_cache(maxsize=64)
def _steps_for(order: tuple[str, ...]) -> tuple[Turn, ...]:
    winner, losers = order[0], order[1:]
    return (
        *(Turn(side, ("missile",), "Missiles") for side in order),
        *(Turn(side, ("stance",), "Movement") for side in losers),
        Turn(winner, ("stance", "move"), "Movement"),
        *(Turn(side, ("move",), "Movement") for side in losers),
        *(Turn(side, ("melee",), "Melee") for side in order),
        *(Turn(side, ("magic",), "Magic") for side in order),
    )


@PERSONAL.on(hooks.TURN_ORDER)
def figure_by_figure(step: Step) -> tuple[Turn, ...]:
    scene = step.scene
    rolled: list[tuple[int, Figure]] = []
    notes, cited = {}, [PERSONAL.id]
    for figure in scene.figures:
        if figure.standing:
            die = step.roll(Roll(D6, f"Initiative for {figure.name}", PERSONAL.id, figure.id))
            terms = [term for rule in scene.rules[hooks.INITIATIVE] if (term := rule(step, figure))]
            bonus = figure.bonus("dex") + sum(term.value for term in terms)
            rolled.append((die + bonus, figure))
            notes[figure.id] = f" ({die}{signed(bonus)})" if bonus else ""
            cited += [term.rule for term in terms]
    rolled.sort(key=lambda entry: (-entry[0], -(10 if entry[1].monster else entry[1].score("dex"))))
    results = ", ".join(f"{figure.name} on {score}{notes[figure.id]}" for score, figure in rolled)
    step.log("round", f"Round {scene.battle.round}. Initiative: {results}.", tuple(cited), public="", initiative=())
    return tuple(Turn(figure.side, only=(figure.id,)) for _, figure in rolled)
