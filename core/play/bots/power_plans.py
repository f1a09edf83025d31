"""What the skilled bot might do with a power, a spell or a charged item."""

from typing import Final

from msgspec.structs import replace

from outflank.core.board.squares import FEET, STEPS, Square
from outflank.core.engine.hostility import hostile
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import aimed_well
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.play.bots.menace import harm_of, mean, reach_of
from outflank.core.play.bots.situation import Situation
from outflank.core.play.bots.trials import power_loss
from outflank.core.play.bots.worth import ROUNDS_AHEAD
from outflank.core.rules.powers.targets import area_of, caught_by, unaffected
from outflank.core.rules.powers.verbs import PowerVerb

MOST_AIMED_AT: Final = 6  # of the nearest enemies
MOST_FRIENDS: Final = 2


class Prospect:
    """One use of a row, with a quick guess at its value. The guess is None if only trying it can tell."""

    def __init__(self, verb: PowerVerb, action: Action, power: Power, guess: float | None) -> None:
        self.verb = verb
        self.action = action
        self.power = power
        self.guess = guess


def _likely_victims(view: Scene, power: Power, caught: list[Figure]) -> list[Figure]:
    """Those whom a row's average pool of hit dice, or count of figures, would stretch to."""
    if not (power.pool or power.count):
        return caught
    ranks = sorted([(each.power_level, each.id) for each in caught if not unaffected(view, power, each)])
    left, found = mean(power.pool) if power.pool else 999.0, []
    for level, id in ranks[: round(mean(power.count))] if power.count else ranks:
        left -= level
        if left >= 0:
            found.append(view[id])
    return found


def _guess(now: Situation, power: Power, caught: list[Figure]) -> float:
    view, figure, value = now.view, now.figure, 0.0
    for victim in _likely_victims(view, power, [each for each in caught if not each.waiting]):
        loss = power_loss(view, now.profile, figure.hp, power, view.profile(victim))[victim.hp]
        value += loss * now.evaluator.worth(victim) * (1.0 if hostile(figure, victim) else -now.temperament.kinship)
    return value


def _aims(now: Situation, power: Power) -> list[Square]:
    """Squares to aim at: enemies, the points between two of them, and for a burst, points that spare their foes."""
    view, figure = now.view, now.figure
    foes = [each for each in now.foes[:MOST_AIMED_AT] if view.distance(figure, each) <= reach_of(power)]
    aims = [each.at for each in foes]
    aims += [((a.at[0] + b.at[0]) // 2, (a.at[1] + b.at[1]) // 2) for a in foes for b in foes if a.id < b.id]
    if power.area.shape in ("burst", "cube"):
        off = max(1, power.area.length // FEET // (1 if power.area.shape == "burst" else 2))
        aims += [(each.at[0] + off * dx, each.at[1] + off * dy) for each in foes[:2] for dx, dy in STEPS]
    return [at for at in dict.fromkeys(aims) if view.battle.map.holds(at)]


def _best_aim(now: Situation, stage: Scene, verb: PowerVerb, choice: Action, power: Power) -> list[Prospect]:
    figure = stage[now.figure.id]
    best: Prospect | None = None
    most = 0.0
    for at in _aims(now, power):
        value = _guess(now, power, caught_by(stage, figure, power, area_of(stage, figure, power, at)))
        if value > most and aimed_well(stage, figure, verb, action := replace(choice, at=at)):
            best, most = Prospect(verb, action, power, value), value
    return [best] if best else []


def _best_victim(now: Situation, stage: Scene, verb: PowerVerb, choice: Action, power: Power) -> list[Prospect]:
    figure = stage[now.figure.id]
    best: Prospect | None = None
    most = 0.0
    for foe in now.foes[: 2 * MOST_AIMED_AT]:
        value = _guess(now, power, [foe]) * power.times * (1.0 if power.to_hit is None else 0.5)
        if value > most and aimed_well(stage, figure, verb, action := replace(choice, target=foe.id)):
            best, most = Prospect(verb, action, power, value), value
    return [best] if best else []


def _for_friends(now: Situation, stage: Scene, verb: PowerVerb, choice: Action, power: Power) -> list[Prospect]:
    """Uses of a kindly row: on those who most need healing, or else on those nearest to the enemy."""
    figure, ranks = stage[now.figure.id], []
    for friend in (figure, *stage.near(figure, reach_of(power))):
        if not hostile(figure, friend):
            if power.does not in ("heal", "cure"):
                ranks.append((float(stage.distance(friend, now.foes[0])), friend.id))
            elif power.condition in friend.conditions:
                ranks.append((0.0, friend.id))
            elif power.does == "heal" and friend.hp < friend.max_hp:
                ranks.append((friend.hp / friend.max_hp, friend.id))
    found: list[Prospect] = []
    for _, id in sorted(ranks):
        action = replace(choice, target=id) if verb.aim == "figure" else replace(choice, at=stage[id].at)
        if len(found) < MOST_FRIENDS and aimed_well(stage, figure, verb, action):
            found.append(Prospect(verb, action, power, None))
    return found


def _on_the_ground(now: Situation, stage: Scene, verb: PowerVerb, choice: Action, power: Power) -> list[Prospect]:
    """Uses of a row that harms nobody at once, such as a fog or a wall: on an enemy, and half way to it."""
    figure, view = stage[now.figure.id], now.view
    shooters = [each.figure for each in now.threats.near if each.shoots]
    foe = (shooters or now.foes)[0]
    between = (figure.at[0] + foe.at[0]) // 2, (figure.at[1] + foe.at[1]) // 2
    actions = [replace(choice, at=at) for at in ((foe.at, between) if view.distance(figure, foe) > 3 else (foe.at,))]
    return [Prospect(verb, each, power, None) for each in actions if aimed_well(stage, figure, verb, each)]


def _reinforcements(power: Power) -> float:
    """The worth of the creatures that a row brings."""
    damage = 0.0
    for dice in power.creature.attacks if power.creature else ():
        damage += 0.4 * mean(dice)
    return max(1.0, mean(power.count)) * ROUNDS_AHEAD * max(1.0, damage) * (0.4 if power.after else 1.0)


def prospects(now: Situation, stage: Scene, verb: PowerVerb) -> list[Prospect]:
    """The likeliest uses of each of a verb's rows. `stage` is the view, or the view with the turn lent."""
    figure, found = stage[now.figure.id], []
    for choice in verb.choices(stage, figure) if now.foes else ():
        power = verb.row(stage, choice)
        if power is None or power.does == "reminder" or verb.unavailable(stage, choice) or not now.may_use(power):
            continue
        harmful = not power.kindly and harm_of(stage, figure, power) > 0
        if verb.aim == "nothing":
            if aimed_well(stage, figure, verb, choice):
                caught = caught_by(stage, figure, power, area_of(stage, figure, power)) if harmful else []
                guess = _reinforcements(power) if power.does == "spawn" else _guess(now, power, caught)
                found.append(Prospect(verb, choice, power, guess if harmful or power.does == "spawn" else None))
        elif power.kindly:
            found += _for_friends(now, stage, verb, choice, power)
        elif harmful:
            found += (_best_victim if verb.aim == "figure" else _best_aim)(now, stage, verb, choice, power)
        elif verb.aim != "figure":
            found += _on_the_ground(now, stage, verb, choice, power)
        elif aimed_well(stage, figure, verb, action := replace(choice, target=now.foes[0].id)):
            found.append(Prospect(verb, action, power, None))
    return found
