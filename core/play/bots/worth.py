"""What figures are worth to a side, in hit points of damage that they would go on to deal.

Everything is asked of the rules in force, so a condition or a piece of gear that a new packet brings is
weighed by what it does to the odds.
"""

from functools import lru_cache
from typing import Final

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, Mode, attack_odds, damage_formula
from outflank.core.engine.profile import Profile
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import resisted
from outflank.core.engine.verbs import forbidden
from outflank.core.model.dice import Dice, chances
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.play.bots.menace import best_action_harm, curable, hostile_rows, unbidden_harm
from outflank.core.play.bots.sketch import ACTOR, STAND_IN, alone
from outflank.core.rules.powers.packet import trait_of
from outflank.core.rules.powers.proof import proof_against
from outflank.core.rules.powers.regeneration import BURNT
from outflank.core.rules.powers.verbs import PowerVerb

ROUNDS_AHEAD: Final = 4
FOR_THE_KILL: Final = 0.35  # the share of a figure's worth that goes only with its last hit point
ROUTED: Final = 0.15  # the share of its worth that is left to a figure on the run
UNBURNT: Final = 0.65  # the weight of a wound that will grow back, beside one that will not
Damage = tuple[tuple[int, float], ...]  # each amount, with its chance


@lru_cache(maxsize=1024)
def _damage(dice: Dice, soak: int, times: int, bonus: int) -> Damage:
    return tuple((max(1, total * times + bonus), chance) for total, chance in chances(dice, soak))


def damage_of(scene: Scene, attack: Attack) -> Damage:
    formula = damage_formula(scene, attack)
    damage = ((0, 1.0),) if formula.harmless else _damage(formula.dice, formula.soak, formula.times, formula.bonus)
    return felt(scene, attack, damage)


def felt(scene: Scene, attack: Attack, damage: Damage) -> Damage:
    """What is left of an attack's damage after its target's immunities, and of what it would grow back."""
    target = attack.target
    if not (target.powers or target.immune or target.resistant or target.vulnerable):
        return damage
    if proof_against(scene, attack):
        return ((0, 1.0),)
    types, weaknesses, found = attack.damage_types, _weaknesses(scene, target), []
    for amount, chance in damage:
        amount += sum(term.value for term in resisted(scene, target, amount, types))
        grows_back = weaknesses and not any(each in types for each in weaknesses)
        found.append((round(amount * UNBURNT) if grows_back else amount, chance))
    return tuple(found)


def _weaknesses(scene: Scene, figure: Figure) -> tuple[str, ...]:
    """The types of damage that a figure cannot regenerate, if it regenerates the rest."""
    power = trait_of(scene.rules, figure, "regenerate") if figure.powers else None
    return power.not_by if power else ()


def lasting_loss(scene: Scene, was: Figure, now: Figure) -> int:
    """The hit points that a figure has lost, counting those that will grow back for less."""
    lost = was.hp - now.hp
    if lost > 0 and now.hp > 0 and was.powers and _weaknesses(scene, was):
        burnt = now.tally(BURNT) - was.tally(BURNT)
        return burnt + round((lost - burnt) * UNBURNT)
    return lost


def stable_sum(amounts: list[float]) -> float:
    """Adds floats in order. `sum` rounds differently from Python 3.12 on, which would change a seed's fight."""
    total = 0.0
    for amount in amounts:
        total += amount
    return total


def share_lost(hp: int, lost: int) -> float:
    """The share of a figure's worth that goes with some of its hit points. A negative loss is healing."""
    return 1 if lost >= hp else (1 - FOR_THE_KILL) * lost / (hp if lost >= 0 else hp - lost)


class LossByHitPoints:
    """By a figure's hit points, the share of its worth that it is likely to lose. Each is worked out once."""

    def __init__(self) -> None:
        self._known: dict[int, float] = {}
        # The last two answers, which are far quicker to reach.
        self._hp, self._share, self._hp_before, self._share_before = -1, 0.0, -1, 0.0

    def __getitem__(self, hp: int) -> float:
        if hp == self._hp:
            return self._share
        found = self._share_before if hp == self._hp_before else self._known.get(hp)
        if found is None:
            found = self._known[hp] = self.share(hp)
        self._hp_before, self._share_before, self._hp, self._share = self._hp, self._share, hp, found
        return found

    def share(self, hp: int) -> float:
        raise NotImplementedError


def has_hold(scene: Scene, figure: Figure) -> bool:
    return bool(figure.marks) and any(tie(scene, figure) is not None for tie in scene.rules[hooks.TIE])


def potency(scene: Scene, figure: Figure, as_things_stand: bool = False) -> float:
    """A figure's average damage in a round against a common enemy."""
    kind = scene.weapon(figure)
    mode: Mode = "shot" if kind and kind.missile == "strung" else "melee"
    apart = 2 if mode == "shot" else scene.melee_range(figure)[0]
    attack = Attack(figure, replace(STAND_IN, at=figure.at), mode, "front", apart, figure.weapon, kind)
    if as_things_stand and not has_hold(scene, figure):
        if forbidden(scene, figure, scene.rules.verbs["attack"]):
            return 0
        if any(forbid(scene, attack) for forbid in scene.rules[hooks.FORBID_ATTACK]):
            return 0
    blows = (attack.changed(number=number) for number in range(figure.routine))
    damage = stable_sum([amount * chance for blow in blows for amount, chance in damage_of(scene, blow)])
    hits = attack_odds(scene, attack).hits
    return hits / 20 * damage + (unbidden_harm(scene, figure, hits) if figure.powers else 0.0)


class CombatValue:
    """How dangerous a figure with some profile is, and at what range."""

    def __init__(self, scene: Scene, profile: Profile) -> None:
        """`scene` is a sketch of that figure alone."""
        figure = scene[ACTOR]
        kind, weapon = scene.weapon(figure), figure.weapon
        self.potency = potency(scene, figure)
        self.ready = potency(scene, figure, as_things_stand=True)  # 0 if it cannot attack just now
        self.rows: list[Power] = hostile_rows(scene, figure)
        self.cures = curable(scene, figure)  # the conditions that it can rid a friend of
        self.bolts = any(
            verb.hostile and "magic" in verb.timing and not isinstance(verb, PowerVerb) and verb.suits(scene, figure)
            for verb in scene.rules.verbs.values()
        )
        blast = best_action_harm(scene, figure, self.rows)
        # Whether it does best by keeping back and using its powers.
        self.casts = self.bolts or blast > 3 * max(1.0, self.potency)
        self.shoots = bool(  # and has more to shoot
            kind and weapon and kind.missile and (figure.ammo if kind.missile == "strung" else weapon.count > 1)
        )
        # Whether it can do nothing but run, and not just for this round.
        self.routed = any("everything" in each.forbids and not each.ends_with_round for each in profile.conditions)
        # The squares that it can come and strike, or shoot.
        self.far = kind.ranges[2] // 5 if kind and self.shoots else profile.speed // 5 + profile.span[1]
        if self.routed:
            self.far = -1
        usual = max(1.0, self.potency)
        self.whole = ROUNDS_AHEAD * (usual + 1.5 * self.bolts + 0.2 * figure.oil) + max(0.0, blast - usual)
        self.worth = self.whole * ((ROUTED if self.routed else 1.0) if figure.able else 0.5 if figure.helpless else 0.0)


def combat_value(like: Scene, profile: Profile) -> CombatValue:
    found: CombatValue | None = profile.combat_value
    if found is None:
        found = profile.combat_value = CombatValue(alone(like, profile), profile)
    return found
