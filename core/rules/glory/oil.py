"""What Price Glory, from packet 14: flaming oil."""

from collections.abc import Callable, Iterable
from typing import Final

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.splash import BLOCK, Splash
from outflank.core.board.squares import (
    NOWHERE,
    Mask,
    Square,
    around,
    bearing,
    centre,
    distance,
    footprint,
    shifted,
    square_name,
)
from outflank.core.engine import hooks
from outflank.core.engine.attack import total
from outflank.core.engine.blow import roll_working
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import ThrowRoll, Verb
from outflank.core.model.battle import Action, Fire, Modifier, Timing
from outflank.core.model.dice import D6, D20, Dice
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.base import base, grid
from outflank.core.rules.glory import tactics
from outflank.core.rules.powers.targets import after_resisting
from outflank.core.rules.sources import GLORY

NEAREST: Final = 10
FURTHEST: Final = 50
SCATTER_SQUARES = 2
ROUNDS_ALIGHT = 3
# By face of the d6: the word for it, and eighths of a turn clockwise from the line of the throw.
SCATTER_WAYS = (("short", 4), ("short", 4), ("left", -2), ("right", 2), ("long", 0), ("long", 0))
_MISSED_FLASK: hooks.Slot[Callable[[Step, int, Splash, int], tuple[Splash, str]]] = hooks.Slot(
    "Gives where a missed flask lands, and the word for the way that it went."
)

PACKET = Packet("oil", "Flaming oil", GLORY, gist="A flask sets a 10 ft block alight, and a miss lands somewhere else.")

THROW = PACKET.rule(
    "oil.throw",
    "Throwing oil",
    "A lit flask can be thrown from 10 to 50 ft. It lands true on a hit against AC 9 within 20 ft, AC 7 "
    "within 30 ft, or AC 5 further out.",
    "The target is a 2×2 block with a square in sight, measured to its nearest square. Attack bonus, DEX "
    "and blindness are the only modifiers. A 20 always hits and a 1 never does.",
    crib="Oil: hit AC 9 within 20 ft, AC 7 within 30, AC 5 within 50",
)
SCATTER = PACKET.rule(
    "oil.scatter",
    "Scatter",
    "After a miss, a d6 puts the flask 10 ft away: 1 or 2 short, 3 left, 4 right, 5 or 6 long.",
    "Directions are the thrower's, along the nearest of the eight facings. The block slides two squares, one "
    "at a time and as one body, and a wall or the edge of the map stops it. It can come back on the thrower.",
    crib="Missed oil: 10 ft off; 1–2 short, 3 left, 4 right, 5–6 long",
)
SPLASH = PACKET.rule(
    "oil.splash",
    "Splash",
    "The flask deals 2d6 to all who stand in its 10 ft block.",
    "One roll serves for everyone, once each, with no save and no help from armor. The flask breaks in the "
    "nearest square of the block that the thrower can see, and squares walled off from there stay dry.",
    crib="Burning oil: 2d6 in a 2×2 block, then 2, then 1",
)
BURN = PACKET.rule(
    "oil.burn",
    "Burning oil",
    "The oil goes on burning, for 2 damage in its second round and 1 in its third.",
    "Those it splashed take that at the end of each of those rounds, wherever they are. Others take 2, or 1 "
    "in the third round, for entering the fire or ending a round in it. No flask hurts anyone twice in a round. "
    "Fires go out if this packet is dropped.",
)


def _aimed(scene: Scene, thrower: Figure, at: Square) -> Splash | None:
    x, y = thrower.centre
    nearest, least = None, 0.0
    for each in footprint(at, BLOCK):
        dx, dy = each[0] + 0.5 - x, each[1] + 0.5 - y
        if scene.floor.open(each) and scene.floor.in_sight(thrower.at, thrower.size, each, 1):
            if nearest is None or dx * dx + dy * dy < least:
                nearest, least = each, dx * dx + dy * dy
    return None if nearest is None else Splash(at, nearest)


def _blind(scene: Scene, thrower: Figure, at: Square) -> bool:
    return scene.blind_to(thrower, footprint(at, BLOCK))


class ThrowOil(Verb):
    name = "oil"
    aim = "block"
    block = BLOCK
    furthest = FURTHEST // 5
    timing: tuple[Timing, ...] = ("missile",)
    hostile = True

    def label(self, scene: Scene, action: Action) -> str:
        return "Throw oil"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return figure.oil > 0

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        return (Action(self.name, figure.id, at=at) for at in around(figure.at, figure.size, FURTHEST // 5, BLOCK))

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if figure.oil <= 0:
            return THROW.says(f"{figure.name} has no oil")
        return grid.engaged_refusal(scene, figure, "throw")

    def impossible(self, scene: Scene, action: Action) -> Reason | None:
        assert action.at is not None
        if not scene.battle.map.holds(action.at, BLOCK):
            return THROW.says("The block is not all on the map")
        seen = _aimed(scene, scene[action.figure], action.at)
        return None if seen else Reason("grid.walls", "That block is out of sight")

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        assert action.at is not None
        thrower = scene[action.figure]
        feet = scene.range_to(thrower, action.at, BLOCK)
        if not NEAREST <= feet <= FURTHEST and scene.battle.map.holds(action.at, BLOCK):
            too = "Too close" if feet < NEAREST else "Too far"
            return THROW.says(f"{too}: {feet} ft, and oil is thrown {NEAREST} to {FURTHEST} ft")
        if reason := self.impossible(scene, action):
            return reason
        if tactics.BLIND.id not in scene.rules.in_force and _blind(scene, thrower, action.at):
            return base.HELPLESS.says(f"{thrower.name} cannot see to throw")
        return None

    def throw_roll(self, scene: Scene, action: Action) -> ThrowRoll:
        assert action.at is not None
        thrower = scene[action.figure]
        feet = scene.range_to(thrower, action.at, BLOCK)
        ac = 9 if feet <= 20 else 7 if feet <= 30 else 5
        blind = tactics.BLIND.modifier(-4) if _blind(scene, thrower, action.at) else None
        terms = (base.attack_bonus_of(scene, thrower), base.ability(thrower, "dex"), blind, *action.modifiers)
        to_hit = tuple(term for term in terms if term)
        band = Modifier(THROW.id, f"{feet} ft: AC {ac}", 19 - ac)
        return ThrowRoll(band, to_hit, max(2, min(20, band.value - total(to_hit))))

    def _let_fly(self, step: Step, action: Action) -> tuple[Scene, Splash, ThrowRoll, int]:
        assert action.at is not None
        thrower = step[action.figure]
        splash, throw_roll = _aimed(step.scene, thrower, action.at), self.throw_roll(step.scene, action)
        assert splash is not None
        heading = bearing(thrower.centre, centre(action.at, BLOCK))
        step.change(thrower.id, oil=thrower.oil - 1, facing=heading)
        step.spend(thrower.id, action=True)
        return step.scene, splash, throw_roll, heading

    def perform(self, step: Step, action: Action) -> None:
        assert action.at is not None
        scene, thrower = step.scene, step[action.figure]
        # Odds and bots run this step once for each fall of the dice, from the same scene.
        thrown: tuple[Scene, Splash, ThrowRoll, int] | None = scene.memo.get(action)
        if thrown is None:
            thrown = scene.memo[action] = self._let_fly(step, action)
        step.scene, splash, throw_roll, heading = thrown
        why = f"{thrower.name} throws oil"
        natural = step.roll(Roll(D20, why, THROW.id, thrower.id, throw_roll.need, bands=(1, throw_roll.need)))
        step.hit = natural >= throw_roll.need
        if step.narrating:
            text = f"{why} at {_block_name(action.at)} and {'hits' if step.hit else 'misses'}"
            text += f": {roll_working(natural, throw_roll.to_hit, throw_roll.defence.value)}."
            cited = (THROW.id, *(term.rule for term in throw_roll.to_hit))
            step.log(
                "hit" if step.hit else "miss",
                text,
                cited,
                thrower.id,
                amount=natural,
                hits_in_20=21 - throw_roll.need,
                public="",
            )
        splash, way = (splash, "") if step.hit else scene.rules.one(_MISSED_FLASK)(step, thrower.id, splash, heading)
        step.then(Action("splash", thrower.id, at=splash.at, path=splash.wet(scene.floor), style=way))


THROW.verb(ThrowOil)


@SCATTER.on(_MISSED_FLASK)
def scatter(step: Step, thrower: int, aimed: Splash, heading: int) -> tuple[Splash, str]:
    face = step.roll(Roll(D6, "Scatter", SCATTER.id, thrower, bands=(1, 3, 4, 5)))
    way, turn = SCATTER_WAYS[face - 1]
    landed, stop = aimed.slid(step.scene.floor, heading + turn, SCATTER_SQUARES), ""
    if not step.narrating:
        return landed, way
    if distance(landed.at, 1, aimed.at, 1) < SCATTER_SQUARES:
        on_map = step.scene.battle.map.holds(shifted(landed.at, heading + turn), BLOCK)
        stop = ", stops at a wall" if on_map else ", stops at the map’s edge"
    text = f"The flask goes {way} ({face} on 1d6){stop} and lands on {_block_name(landed.at)}."
    step.log(
        "scatter",
        text,
        SCATTER.id,
        thrower,
        at=landed.at,
        public=f"The flask goes {way}{stop} and lands on {_block_name(landed.at)}.",
        named=(),
    )
    return landed, way


def _block_name(at: Square) -> str:
    return f"{square_name(at)}–{square_name((at[0] + BLOCK - 1, at[1] + BLOCK - 1))}"


@SPLASH.task("splash")
def splash(step: Step, action: Action) -> None:
    assert action.at is not None
    victims = tuple(each.id for each in step.scene.standing_in(action.path) if "swallowed" not in each.conditions)
    fire = Fire(action.at, action.path, ROUNDS_ALIGHT, splashed=victims, scorched=victims)
    step.set(fires=(*step.scene.battle.fires, fire))
    if not victims:
        text = f"The oil burns on {_block_name(action.at)}, and splashes nobody." if step.worded else ""
        step.announce("fire", text, SPLASH.id, at=action.at)
        return
    amount = step.roll(Roll(Dice(2, 6), "Oil damage", SPLASH.id, action.figure))
    for victim in victims:
        taken = after_resisting(step.scene, step[victim], "fire", amount, 2)
        step.hurt(victim, taken, (SPLASH.id,), " from the oil (2d6)", action.figure, "fire")


def _heat(fire: Fire) -> int:
    return min(2, fire.rounds_left)


def _would_burn(fire: Fire, figure: Figure) -> bool:
    return figure.id not in fire.splashed and figure.id not in fire.scorched and "swallowed" not in figure.conditions


def _touches(fire: Fire, at: Square, size: int) -> bool:
    return at in fire.squares if size == 1 else any(square in fire.squares for square in footprint(at, size))


def _in_fire(fire: Fire, figure: Figure) -> bool:
    return _touches(fire, figure.at, figure.size)


@BURN.on(hooks.HAZARDS)
def flames(scene: Scene, figure: Figure) -> Mask:
    burning = [at for fire in scene.battle.fires if _would_burn(fire, figure) for at in fire.squares]
    return scene.floor.overlapping(scene.floor.mask(burning), figure.size) if burning else NOWHERE


@BURN.on(hooks.MOVE_WARNING)
def warn_of_fire(scene: Scene, figure: Figure, path: Path) -> Reason | None:
    heat = sum(
        _heat(fire)
        for fire in scene.battle.fires
        if _would_burn(fire, figure) and any(_touches(fire, at, figure.size) for at in path)
    )
    return BURN.says(f"Through fire: {heat} damage") if heat else None


@BURN.on(hooks.ENTERS)
def step_into_fire(step: Step, figure: Figure) -> None:
    for number, fire in enumerate(step.scene.battle.fires):
        if _in_fire(fire, figure) and _would_burn(fire, figure) and step[figure.id].standing:
            fires = list(step.scene.battle.fires)
            fires[number] = replace(fire, scorched=(*fire.scorched, figure.id))
            step.set(fires=tuple(fires))
            step.hurt(
                figure.id, _heat(fire), (BURN.id,), f" in the fire at {square_name(figure.at)}", damage_type="fire"
            )


@BURN.on(hooks.ROUND_ENDS)
def burn_on(step: Step) -> None:
    fires = step.scene.battle.fires
    for fire in fires:
        for figure in step.scene.figures:
            alight = figure.id in fire.splashed or _in_fire(fire, figure)
            if alight and figure.standing and figure.id not in fire.scorched and "swallowed" not in figure.conditions:
                step.hurt(figure.id, _heat(fire), (BURN.id,), " from burning oil", damage_type="fire")
        if fire.rounds_left == 1:
            step.announce("fire", f"The fire on {_block_name(fire.at)} goes out.", BURN.id, at=fire.at)
    if fires:
        left = [replace(fire, rounds_left=fire.rounds_left - 1, scorched=()) for fire in fires if fire.rounds_left > 1]
        step.set(fires=tuple(left))


@BURN.on(hooks.DROPPED)
def put_out_fires(step: Step) -> None:
    step.set(fires=())


@BURN.on(hooks.TAG)
def burning_tag(scene: Scene, figure: Figure) -> Reason | None:
    return BURN.says("burning") if any(figure.id in fire.splashed for fire in scene.battle.fires) else None
