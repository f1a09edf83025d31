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
from outflank.core.engine.step import resisted
from outflank.core.engine.verbs import forbidden
from outflank.core.model.battle import Action
from outflank.core.model.dice import Dice, chances
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.play.bots.menace import best_action_harm, curable, hostile_rows, unbidden_harm
from outflank.core.play.bots.sketch import ACTOR, STAND_IN, alone
from outflank.core.play.odds.outcomes import quiet_step
from outflank.core.rules.powers.packet import trait_of
from outflank.core.rules.powers.proof import proof_against
from outflank.core.rules.powers.regeneration import BURNT, MENDING
from outflank.core.rules.powers.verbs import PowerVerb

ROUNDS_AHEAD: Final = 4
FOR_THE_KILL: Final = 0.35  # the share of a figure's worth that goes only with its last hit point
ROUTED: Final = 0.15  # the share of its worth that is left to a figure on the run
PRIZE: Final = 1.5  # the worth of a figure whose death decides the fight, beside that of its whole side
UNBURNT: Final = 0.65  # the weight of a wound that will grow back, beside one that will not
OUT_COLD: Final = 0.1  # of its worth, what is left to a figure that is helpless for the rest of the fight
DOOMED: Final = 0.6  # and to one that fights on with a poison that will kill it
WITHIN_CALL: Final = 6  # squares, within which a friend may come and wake a sleeper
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


def _exposure(scene: Scene, figure: Figure) -> float:
    doubled = figure.powers and trait_of(scene.rules, figure, "images")
    return attack_odds(scene, Attack(replace(STAND_IN, at=figure.at), figure)).hits / (40 if doubled else 20)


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


def _rounds_of_news(was: Figure, now: Figure) -> int:
    """For how many of the rounds ahead the longest of a figure's new conditions will last."""
    rounds = 1
    for each in now.applied:
        if each.name not in was.conditions:
            rounds = max(rounds, each.rounds - 1 if each.rounds else ROUNDS_AHEAD)
    return min(ROUNDS_AHEAD, rounds)


def _changed_by(
    before: Scene, was: Figure, after: Scene, now: Figure, own: bool, holding: bool, rounds: int = 1
) -> float:
    """The share of its worth that it keeps through a change of gear, neighbours, or conditions for some rounds."""
    regeared = _gear(was) != _gear(now)
    # A condition passes; what happens to gear lasts, though an enemy may be counted on to mend matters.
    lasts = (0.7 if own else 0.3) if regeared else rounds / ROUNDS_AHEAD
    if own and was.weapon and not (now.weapon or now.spare):
        lasts = 1.0
    # What ailed it already must not hide what has just been done to it.
    old = was.conditions & now.conditions
    mended = now if regeared else _shaken_off(before, was, after, now)
    usual = combat_value(before, before.profile(was)).potency
    then = potency(before, replace(was, conditions=was.conditions - old) if old else was, True)
    power = potency(after, replace(mended, conditions=mended.conditions - old) if old else mended, not holding) - then
    safety = _exposure(before, was) / _exposure(after, now) - 1
    return 1 + lasts * (power / max(1.0, then, usual) + 0.7 * max(-1, min(0.5, safety)))


def _share_when_out(after: Scene, was: Figure, now: Figure, own: bool) -> float:
    """The share of its worth that a figure keeps if it can no longer fight."""
    if now.escaped and not own:
        return 3.0  # it has met its goal
    if not was.able or (own and not (now.down or now.helpless)):
        return 1.0
    if now.helpless and not after.comes_round(now):
        return OUT_COLD
    return 0.35 if now.standing else 0.0


def share_kept(before: Scene, was: Figure, after: Scene, own: bool, watched: bool = False) -> float:
    """The share of its worth that a figure keeps from one scene to another, wounds aside.

    If `watched`, it is weighed again even when only its neighbours have changed.
    """
    now = after[was.id]
    if not is_able(now):
        return _share_when_out(after, was, now, own)
    if now.side != was.side:
        return -0.5
    if now.powers and now.doomed and not was.doomed:
        return DOOMED
    owed = now.attacks_owed - was.attacks_owed
    kept = 1 - owed / now.routine / ROUNDS_AHEAD if owed else 1.0
    if watched and [each.id for each in before.attackers(was)] != [each.id for each in after.attackers(now)]:
        return kept * _changed_by(before, was, after, now, own, False)
    old, new = before.profile(was), after.profile(now)
    if old is new or (was.conditions == now.conditions and _gear(was) == _gear(now)):
        return kept
    holding = has_hold(after, now)
    rounds = _rounds_of_news(was, now)
    if combat_value(after, new).routed and not combat_value(before, old).routed:
        return ROUTED if "broken" in now.conditions else 1 - (1 - ROUTED) * rounds / ROUNDS_AHEAD
    key = share_kept, new, own, holding, rounds
    if key not in old.memo:
        one, other = alone(before, old), alone(before, new)
        old.memo[key] = _changed_by(one, one[ACTOR], other, other[ACTOR], own, holding, rounds)
    changed: float = old.memo[key]
    return kept * changed


def used_up(was: Figure, now: Figure) -> float:
    return (
        FLASK * (was.oil - now.oil)
        + SLOT * (now.slots_used - was.slots_used + len(now.spells_cast) - len(was.spells_cast))
        + SLOT * (now.powers is not was.powers and len(now.powers) == len(was.powers) and now.powers != was.powers)
        + ITEM * (now.items is not was.items and now.items != was.items)
    )


def _prizes(scene: Scene) -> dict[int, float]:
    """By id, the worth of each figure that a goal names. To kill it is as good as to beat its whole side."""
    names, found = [goal.figure.lower() for goal in scene.battle.goals if goal.figure], {}
    for figure in scene.figures if names else ():
        if figure.name.lower() in names:
            side = [each for each in scene.figures if each.side == figure.side and each.standing]
            whole = stable_sum([combat_value(scene, scene.profile(each)).worth for each in side])
            # A figure that has only to outlast some rounds leaves no time to deal with its friends first.
            hurry = 2 if any(goal.side == figure.side and goal.rounds for goal in scene.battle.goals) else 1
            found[figure.id] = PRIZE * hurry * max(whole, 3.0 * ROUNDS_AHEAD)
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
        return self.fighting_worth(figure)

    def fighting_worth(self, figure: Figure) -> float:
        """A figure's worth, leaving aside any goal that hangs on its life."""
        worth = combat_value(self.scene, self.scene.profile(figure)).worth
        if figure.conditions and figure.helpless and opposed(figure.side, self.side):
            worth *= self._may_rejoin(figure)
        return 1.15 * worth if figure.leader else worth

    def _may_rejoin(self, figure: Figure) -> float:
        """How likely a helpless enemy is to fight again: by coming round, or by being woken."""
        scene = self.scene
        if scene.comes_round(figure):
            return 1.0
        friends = any(each.able and each.side == figure.side for each in scene.near(figure, WITHIN_CALL))
        return 0.5 if friends and "asleep" in figure.conditions else OUT_COLD * 0.1

    def swing(self, after: Scene, watched: int | None = None) -> float:
        """How much better off the side is in another scene."""
        total, scene, figures = 0.0, self.scene, after.figures
        for place, was in enumerate(scene.figures):
            now = figures[place] if len(figures) == len(scene.figures) else after[was.id]
            if now is not was or now.id == watched:
                change = self._change(was, after, now, now.id == watched)
                total += -change if opposed(was.side, self.side) else change * self.kinship - used_up(was, now)
        for new in figures[len(scene.figures) :]:
            worth = combat_value(after, after.profile(new)).worth
            total += -worth if opposed(new.side, self.side) else worth
        return total

    def _change(self, was: Figure, after: Scene, now: Figure, watched: bool) -> float:
        """How much more a figure is worth in another scene."""
        scene = self.scene
        if not was.standing:
            burnt = MENDING in was.conditions and MENDING not in now.conditions
            return -0.5 * combat_value(scene, scene.profile(was)).whole if burnt else 0.0
        if was.conditions and was.helpless and now.able:
            return combat_value(after, after.profile(now)).worth * (1 - OUT_COLD)
        kept = share_kept(scene, was, after, not opposed(was.side, self.side), watched)
        unhurt = 1 - share_lost(was.hp, lasting_loss(scene, was, now))
        if kept * unhurt == 1:
            return 0.0
        if self.is_prize(was) and now.able and now.side == was.side:  # only its wounds bring the goal nearer
            return self.worth(was) * (unhurt - 1) + self.fighting_worth(was) * unhurt * (kept - 1)
        return self.worth(was) * (kept * unhurt - 1)
