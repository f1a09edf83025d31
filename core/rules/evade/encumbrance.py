"""Encumbrance, in stone."""

from math import ceil, floor

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.profile import Traits
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Modifier
from outflank.core.model.dice import signed
from outflank.core.model.figure import Figure
from outflank.core.rules.sources import EVADE

CN_A_STONE = 150
COINS_A_STONE = 1500
SHIELD_WEIGHT = {"small": 150, "large": 300}
# The share of STR that each band holds, and its squares a round.
_BANDS = ((0.25, 8), (0.5, 6), (0.75, 4), (1, 2), (2, 1))

PACKET = Packet("encumbrance", "Encumbrance", EVADE, gist="A heavy load costs speed, initiative and evade.")

BANDS = PACKET.rule(
    "encumbrance.bands",
    "Load",
    "Compare the stone carried with the STR score. Up to a quarter of it is free. Up to a half costs 1, up to "
    "three quarters 2, up to all of it 3 and up to double 4, taken off personal initiative and evade. Speed falls "
    "with it: 120, 90, 60, 30 and 10 ft.",
    "In a fight that is 8, 6, 4, 2 and 1 squares a round, and none past double STR. That takes the place of the "
    "speed that armor sets, but not of a stated move or a mount's. Under another core the penalty comes off "
    "defence. Monsters carry what they like.",
    crib="Load: over ¼, ½, ¾ or all of STR is −1 to −4 defence, and slower",
)
STONE = PACKET.rule(
    "encumbrance.stone",
    "Stone",
    "One stone is 15 lb, which is 150 cn of gear or 1,500 small coins. The limits are rounded to half a stone.",
    "A limit halfway between is rounded up, and a load right on a limit is in the easier band. Weapons, armor, "
    "shields and coins are summed; anything else is entered as baggage.",
)


@STONE.on(hooks.LOAD)
def stone(traits: Traits) -> float:
    rules = traits.rules
    weapons = (weapon for weapon in (traits.weapon, traits.off_hand, *traits.spare) if weapon)
    cn = sum(rules.weapons[weapon.kind].weight * weapon.count for weapon in weapons) + traits.baggage
    cn += rules.armors[traits.armor.kind].weight + (SHIELD_WEIGHT[traits.shield.kind] if traits.shield else 0)
    return (cn * (COINS_A_STONE // CN_A_STONE) + traits.coins) / COINS_A_STONE


def _load(traits: Traits) -> float:
    return sum(weigh(traits) for weigh in traits.rules[hooks.LOAD]) if traits.load is None else traits.load


def _band(traits: Traits) -> tuple[int, int]:
    """The penalty and the squares a round that a figure's load gives it."""
    load, strength = _load(traits), traits.scores["str"]
    for penalty, (share, squares) in enumerate(_BANDS):
        if load <= floor(strength * share * 2 + 0.5) / 2:
            return -penalty, squares
    return -4, 0


def _penalty(scene: Scene, figure: Figure) -> Modifier | None:
    return None if figure.monster else BANDS.modifier(_band(scene.profile(figure).traits)[0])


@BANDS.on(hooks.DEFENCE)
def laden(scene: Scene, attack: Attack) -> Modifier | None:
    return _penalty(scene, attack.target) if attack.target.ac is None else None


@BANDS.on(hooks.INITIATIVE)
def slow_off_the_mark(step: Step, figure: Figure) -> Modifier | None:
    return _penalty(step.scene, figure)


@BANDS.on(hooks.SPEED_ON_FOOT)
def speed(traits: Traits) -> int:
    return traits.rules[hooks.SPEED_ON_FOOT][-2](traits) if traits.monster else 5 * _band(traits)[1]


@STONE.on(hooks.FACT)
def load_fact(scene: Scene, figure: Figure) -> Reason | None:
    if figure.monster:
        return None
    traits = scene.profile(figure).traits
    penalty = _band(traits)[0]
    # Rounded up, so that a load just past a limit never reads as on it.
    load = ceil(round(_load(traits) * 10, 6)) / 10
    return STONE.says(f"Load {load:g} stone" + (f" ({signed(penalty)})" if penalty else ""))
