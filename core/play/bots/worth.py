"""What figures and blows are worth to a side, in hit points of damage that they would go on to deal.

Everything is asked of the rules in force, so a condition or a piece of gear that a new packet brings is
weighed by what it does to the odds.
"""

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, Grade, Mode, harm_of, reckon
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import forbidden
from outflank.core.model.battle import Action
from outflank.core.model.dice import totals
from outflank.core.model.figure import Figure
from outflank.core.play.outcomes import quiet_step

ROUNDS_AHEAD = 4
FOR_THE_KILL = 0.35  # the share of a figure's worth that goes only with its last hit point
FLASK, SLOT, ITEM = 0.9, 0.7, 0.5  # the worth of keeping one for later
_STAND_IN = Figure(id=-1, name="", side="", at=(0, 0), hp=99, max_hp=99, ac=5, thac0=18)


def _damage(scene: Scene, attack: Attack) -> list[tuple[int, float]]:
    harm = harm_of(scene, attack)
    out_of = harm.dice.sides**harm.dice.count
    return [(max(1, total * harm.times + harm.bonus), ways / out_of) for total, ways in totals(harm.dice, harm.soak)]


def potency(scene: Scene, figure: Figure, as_things_stand: bool = False) -> float:
    """Its average damage in a round against a common enemy."""
    kind = scene.weapon(figure)
    mode: Mode = "shot" if kind and kind.missile == "strung" else "melee"
    apart = 2 if mode == "shot" else scene.melee_range(figure)[0]
    attack = Attack(figure, replace(_STAND_IN, at=figure.at), mode, "front", apart, figure.weapon, kind)
    wrestling = any(tie(scene, figure) is not None for tie in scene.rules[hooks.TIE])
    if (
        as_things_stand
        and not wrestling
        and (
            forbidden(scene, figure, scene.rules.verbs["attack"])
            or any(forbid(scene, attack) for forbid in scene.rules[hooks.FORBID_ATTACK])
        )
    ):
        return 0
    blows = (replace(attack, number=number) for number in range(figure.routine))
    damage = sum(amount * chance for blow in blows for amount, chance in _damage(scene, blow))
    return reckon(scene, attack).hits / 20 * damage


def casts(scene: Scene, figure: Figure) -> bool:
    return any(verb.suits(scene, figure) for verb in scene.rules.verbs.values() if "magic" in verb.timing)


def exposure(scene: Scene, figure: Figure) -> float:
    return reckon(scene, Attack(replace(_STAND_IN, at=figure.at), figure)).hits / 20


def _shaken_off(before: Scene, was: Figure, after: Scene, now: Figure) -> Figure:
    """As it will be once it has used its move on any remedy that has just come up, such as standing."""
    for verb in after.rules.verbs.values():
        if verb.cost == "move" and verb.aim == "nothing" and verb.suits(after, now) and not verb.suits(before, was):
            step = quiet_step(after)
            verb.perform(step, Action(verb.name, now.id))
            return step[now.id]
    return now


def _gear(figure: Figure) -> object:
    return figure.weapon, figure.off_hand, figure.shield, figure.armor, figure.kit, figure.damaged_kit


class Scales:
    """Weighs changes to one scene for one side."""

    def __init__(self, scene: Scene, side: str, kinship: float = 1) -> None:
        self.scene, self.side, self._kinship = scene, side, kinship
        self._prizes = {goal.figure.lower() for goal in scene.battle.goals if goal.figure}
        self._worth: dict[int, float] = {}

    def worth(self, id: int) -> float:
        if id not in self._worth:
            figure = self.scene[id]
            spells = casts(self.scene, figure)
            power = max(1.0, self.scene.remembered(potency, figure)) + 1.5 * spells + 0.2 * figure.oil
            prize = 4 if figure.name.lower() in self._prizes else 1.15 if figure.leader else 1
            standing_idle = 1 if figure.able else 0.5 if figure.status == "defenseless" else 0
            self._worth[id] = ROUNDS_AHEAD * power * prize * standing_idle
        return self._worth[id]

    @staticmethod
    def _share(hp: int, lost: int) -> float:
        return 1 if lost >= hp else (1 - FOR_THE_KILL) * lost / max(hp, hp - lost)

    def blow(self, scene: Scene, attack: Attack) -> float:
        """The worth that an attacker's whole routine is likely to take from its target: a quick guess."""
        hp, damage, reckoning = attack.target.hp, _damage(scene, attack), reckon(scene, attack)
        share = reckoning.hits * sum(self._share(hp, amount) * chance for amount, chance in damage)
        share += reckoning.ladder.grades.count(Grade.GLANCE) * self._share(hp, min(damage[0][0], hp - 1))
        return min(1.0, attack.attacker.routine * share / 20) * self.worth(attack.target.id)

    def swing(self, after: Scene, watched: int | None = None) -> float:
        """How much better off the side is. `watched` is weighed again even if only its neighbours changed."""
        total = 0.0
        for was, now in zip(self.scene.battle.figures, after.battle.figures, strict=True):
            if (now is not was or now.id == watched) and was.standing:
                change = self.worth(was.id) * (self._left(was, now, after, now.id == watched) - 1)
                if was.side == self.side:
                    used = (
                        FLASK * (was.oil - now.oil)
                        + SLOT * (now.slots_used - was.slots_used)
                        + ITEM * (now.items != was.items)
                    )
                    total += change * self._kinship - used
                else:
                    total -= change
        return total

    def _left(self, was: Figure, now: Figure, after: Scene, watched: bool) -> float:
        """The share of its worth that it keeps."""
        left = 1 - self._share(was.hp, was.hp - now.hp)
        if not now.able:
            escaped = now.status not in ("down", "defenseless") and was.side == self.side
            return left * (1 if escaped or not was.able else 0.35 if now.standing else 0)
        regeared = _gear(was) != _gear(now)
        if regeared or watched or was.conditions != now.conditions:
            # A condition passes; what happens to gear lasts, though an enemy may be counted on to mend matters.
            lasts = (0.7 if was.side == self.side else 0.3) if regeared else 1 / ROUNDS_AHEAD
            # What ailed it already must not hide what has just been done to it.
            old = was.conditions & now.conditions
            mended = now if regeared else _shaken_off(self.scene, was, after, now)
            before = self.scene.remembered(potency, replace(was, conditions=was.conditions - old), True)
            power = potency(after, replace(mended, conditions=mended.conditions - old), True) - before
            power /= max(1.0, before, self.scene.remembered(potency, was))
            safety = self.scene.remembered(exposure, was) / exposure(after, now) - 1
            left *= 1 + lasts * (power + 0.7 * max(-1, min(0.5, safety)))
        return left * (1 - (now.attacks_owed - was.attacks_owed) / now.routine / ROUNDS_AHEAD)
