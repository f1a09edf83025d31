"""What figures are worth to a side, in hit points of damage that they would go on to deal.

Everything is asked of the rules in force, so a condition or a piece of gear that a new packet brings is
weighed by what it does to the odds.
"""

from functools import lru_cache
from typing import Final

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, Mode, attack_odds, damage_formula
from outflank.core.engine.hostility import opposed
from outflank.core.engine.profile import Profile
from outflank.core.engine.quick import is_able
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import forbidden
from outflank.core.model.battle import Action
from outflank.core.model.dice import Dice, chances
from outflank.core.model.figure import Figure
from outflank.core.play.bots.sketch import ACTOR, STAND_IN, alone
from outflank.core.play.odds.outcomes import quiet_step

ROUNDS_AHEAD: Final = 4
FOR_THE_KILL: Final = 0.35  # the share of a figure's worth that goes only with its last hit point
ROUTED: Final = 0.15  # the share of its worth that is left to a figure on the run
PRIZE: Final = 1.5  # the worth of a figure whose death decides the fight, beside that of its whole side
FLASK: Final = 0.9  # the worth of keeping one for later
SLOT: Final = 0.7
ITEM: Final = 0.5
Damage = tuple[tuple[int, float], ...]  # each amount, with its chance


@lru_cache(maxsize=1024)
def _damage(dice: Dice, soak: int, times: int, bonus: int) -> Damage:
    return tuple((max(1, total * times + bonus), chance) for total, chance in chances(dice, soak))


def damage_of(scene: Scene, attack: Attack) -> Damage:
    formula = damage_formula(scene, attack)
    damage = ((0, 1.0),) if formula.harmless else _damage(formula.dice, formula.soak, formula.times, formula.bonus)
    for damage_type in attack.damage_types:
        terms = [scene.resistance(attack.target, amount, damage_type) for amount, _ in damage]
        damage = tuple(
            (hp + term.value if term else hp, chance) for (hp, chance), term in zip(damage, terms, strict=True)
        )
    return damage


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
    return attack_odds(scene, attack).hits / 20 * damage


def _exposure(scene: Scene, figure: Figure) -> float:
    return attack_odds(scene, Attack(replace(STAND_IN, at=figure.at), figure)).hits / 20


class CombatValue:
    """How dangerous a figure with some profile is, and at what range."""

    def __init__(self, potency: float, ready: float, casts: bool, shoots: bool, far: int, worth: float, routed: bool) -> None:
        self.potency = potency
        self.ready = ready  # the same, or 0 if it cannot attack just now
        self.casts = casts
        self.shoots = shoots  # and has more to shoot
        self.far = far  # squares that it can come and strike, or shoot
        self.worth = worth
        self.routed = routed  # it can do nothing but run, and not just for this round


def combat_value(like: Scene, profile: Profile) -> CombatValue:
    found: CombatValue | None = profile.combat_value
    if found is None:
        scene = alone(like, profile)
        figure = scene[ACTOR]
        kind, weapon, power = scene.weapon(figure), figure.weapon, potency(scene, figure)
        casts = any(verb.suits(scene, figure) for verb in scene.rules.verbs.values() if "magic" in verb.timing)
        shoots = bool(
            kind and weapon and kind.missile and (figure.ammo if kind.missile == "strung" else weapon.count > 1)
        )
        far = kind.ranges[2] // 5 if kind and shoots else profile.speed // 5 + profile.span[1]
        routed = any("everything" in each.forbids and not each.ends_with_round for each in profile.conditions)
        readiness = (ROUTED if routed else 1.0) if figure.able else 0.5 if figure.helpless else 0.0
        worth = ROUNDS_AHEAD * (max(1.0, power) + 1.5 * casts + 0.2 * figure.oil) * readiness
        ready = potency(scene, figure, as_things_stand=True)
        found = profile.combat_value = CombatValue(power, ready, casts, shoots, -1 if routed else far, worth, routed)
    return found


def _shaken_off(before: Scene, was: Figure, after: Scene, now: Figure) -> Figure:
    """A figure as it will be once it has used its move on any remedy that has just come up, such as standing."""
    for verb in after.rules.verbs.values():
        if verb.cost == "move" and verb.aim == "nothing" and verb.suits(after, now) and not verb.suits(before, was):
            step = quiet_step(after)
            verb.perform(step, Action(verb.name, now.id))
            return step[now.id]
    return now


def _gear(figure: Figure) -> object:
    return figure.weapon, figure.off_hand, figure.shield, figure.armor, figure.kit, figure.damaged_kit


def _changed_by(before: Scene, was: Figure, after: Scene, now: Figure, own: bool, holding: bool) -> float:
    """The share of its worth that it keeps through a change of gear, conditions or neighbours."""
    regeared = _gear(was) != _gear(now)
    # A condition passes; what happens to gear lasts, though an enemy may be counted on to mend matters.
    lasts = (0.7 if own else 0.3) if regeared else 1 / ROUNDS_AHEAD
    # What ailed it already must not hide what has just been done to it.
    old = was.conditions & now.conditions
    mended = now if regeared else _shaken_off(before, was, after, now)
    usual = combat_value(before, before.profile(was)).potency
    then = potency(before, replace(was, conditions=was.conditions - old) if old else was, True)
    power = potency(after, replace(mended, conditions=mended.conditions - old) if old else mended, not holding) - then
    safety = _exposure(before, was) / _exposure(after, now) - 1
    return 1 + lasts * (power / max(1.0, then, usual) + 0.7 * max(-1, min(0.5, safety)))


def share_kept(before: Scene, was: Figure, after: Scene, own: bool, watched: bool = False) -> float:
    """The share of its worth that a figure keeps from one scene to another, wounds aside.

    If `watched`, it is weighed again even when only its neighbours have changed.
    """
    now = after[was.id]
    if not is_able(now):
        escaped = not (now.down or now.helpless) and own
        return 1 if escaped or not was.able else 0.35 if now.standing else 0
    owed = now.attacks_owed - was.attacks_owed
    kept = 1 - owed / now.routine / ROUNDS_AHEAD if owed else 1.0
    if watched and [each.id for each in before.attackers(was)] != [each.id for each in after.attackers(now)]:
        return kept * _changed_by(before, was, after, now, own, False)
    old, new = before.profile(was), after.profile(now)
    if old is new or (was.conditions == now.conditions and _gear(was) == _gear(now)):
        return kept
    holding = has_hold(after, now)
    key = share_kept, new, own, holding
    if key not in old.memo:
        one, other = alone(before, old), alone(before, new)
        old.memo[key] = _changed_by(one, one[ACTOR], other, other[ACTOR], own, holding)
    changed: float = old.memo[key]
    return kept * changed


def used_up(was: Figure, now: Figure) -> float:
    return (
        FLASK * (was.oil - now.oil)
        + SLOT * (now.slots_used - was.slots_used)
        + ITEM * (now.items is not was.items and now.items != was.items)
    )


def _prizes(scene: Scene) -> dict[int, float]:
    """By id, the worth of each figure that a goal names. To kill it is as good as to beat its whole side."""
    names, found = [goal.figure.lower() for goal in scene.battle.goals if goal.figure], {}
    for figure in scene.figures if names else ():
        if figure.name.lower() in names:
            side = [each for each in scene.figures if each.side == figure.side and each.standing]
            whole = stable_sum([combat_value(scene, scene.profile(each)).worth for each in side])
            found[figure.id] = PRIZE * max(whole, 3.0 * ROUNDS_AHEAD)
    return found


class Evaluator:
    """Weighs changes to one scene for one side."""

    def __init__(self, scene: Scene, side: str, kinship: float = 1) -> None:
        self.scene, self.side, self.kinship = scene, side, kinship
        self._prizes: dict[int, float] | None = scene.remembered(_prizes) if scene.battle.goals else None

    def is_prize(self, figure: Figure) -> bool:
        """Whether a goal hangs on the figure's life."""
        return self._prizes is not None and figure.id in self._prizes

    def worth(self, figure: Figure) -> float:
        if self._prizes is not None and figure.id in self._prizes:
            return self._prizes[figure.id]
        worth = combat_value(self.scene, self.scene.profile(figure)).worth
        return 1.15 * worth if figure.leader else worth

    def swing(self, after: Scene, watched: int | None = None) -> float:
        """How much better off the side is in another scene."""
        total, scene = 0.0, self.scene
        for was, now in zip(scene.figures, after.figures):  # noqa: B905
            if (now is not was or now.id == watched) and was.standing:
                own = not opposed(was.side, self.side)
                left = share_kept(scene, was, after, own, now.id == watched) * (1 - share_lost(was.hp, was.hp - now.hp))
                change = self.worth(was) * (left - 1) if left != 1 else 0
                total += change * self.kinship - used_up(was, now) if own else -change
        return total
