"""Held initiative and its four reactions."""

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import FEET, Mask, Square, around, square_name
from outflank.core.engine import hooks
from outflank.core.engine.attack import attack_for, refuse_attack, shield_usable
from outflank.core.engine.blow import STRIKE, Blow
from outflank.core.engine.hostility import hostile, opposed
from outflank.core.engine.movement import arrive, range_of, set_off, squares_beside
from outflank.core.engine.packet import Reason, Rule
from outflank.core.engine.quick import has_mark
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb, forbidden, refusal
from outflank.core.model.battle import Action, Modifier, Timing, Turn
from outflank.core.model.figure import Figure
from outflank.core.rules.base.actions import next_attack
from outflank.core.rules.base.base import ATTACK_BONUS
from outflank.core.rules.base.stances import Stance, threatened_soon
from outflank.core.rules.glory.options.packet import PACKET

HOLD = PACKET.rule(
    "options.hold",
    "Hold initiative",
    "Whoever wins initiative may wait, and can then intercept, riposte, block or parry.",
    "It must say so in its first turn, before doing anything. It then goes after its enemies in every step, with "
    "whatever its reactions have not used. It declares any stance when its move comes. With personal initiative, "
    "it waits for and reacts to only those that it beat. A hold lasts one round.",
    crib="Hold: having won initiative, act last, and may react",
    reaction=True,
)
INTERCEPT = PACKET.rule(
    "options.intercept",
    "Intercept",
    "A figure that is holding can cut off a moving enemy by engaging it.",
    "It must see that enemy, be engaged by no other, and hold a weapon that strikes next to it. It uses its move, "
    "which ends any stance, to get beside the enemy's path; both stop there. The chance comes once a round against "
    "each enemy, at the first square on the way where it is possible.",
    reaction=True,
    crib="Intercept: if held, move to stop an enemy on its way",
)
RIPOSTE = PACKET.rule(
    "options.riposte",
    "Riposte",
    "A figure that is holding can strike at +2 at an enemy that has just missed it.",
    "This uses the attack that it was holding, or the next of a monster's routine. Both blows are melee blows.",
    crib="Riposte: if held, +2 after a miss",
    reaction=True,
)
BLOCK = PACKET.rule(
    "options.block",
    "Block",
    "A figure that is holding can give up an attack to stop a blow with its shield, by rolling higher on a d20 "
    "than the attacker did.",
    "The number to beat is the attacker's d20 and modifiers, less its attack bonus. It works on melee from the "
    "front, after the hit is known and before the damage is. A figure that could not attack just then, or cannot "
    "see the blow, cannot meet it.",
    crib="Block: if held, with a shield, a d20 over the attack roll",
    reaction=True,
)
PARRY = PACKET.rule(
    "options.parry",
    "Parry",
    "As a block, but with a weapon, and the number to beat is 2 higher.",
    "It needs a melee weapon with room to be used. A figure that could block is asked about that alone, unless it "
    "never blocks.",
    crib="Parry: if held, a d20 over the attack roll + 2",
    reaction=True,
)


HOLD.condition("holding", ends_with_round=True, settable=False)


@HOLD.on(hooks.AFTER_INITIATIVE)
def offer_to_wait(step: Step) -> None:
    turns = list(step.scene.battle.turns)
    for number, turn in enumerate(turns):
        if (number == 0 or turn.only) and any(opposed(later.side, turn.side) for later in turns[number:]):
            turns[number] = replace(turn, allows=("wait", *turn.allows))
    step.set(turns=tuple(turns))


def _put_off(turns: tuple[Turn, ...], figure: Figure) -> tuple[Turn, ...]:
    """The same round, with the figure's turn in each step moved to that step's end."""
    later = list(turns)
    for turn in turns:
        if turn.includes(figure) and not turn.note:
            later[later.index(turn)] = replace(turn, skips=(*turn.skips, figure.id))
            end = max(number for number, each in enumerate(later) if each.step == turn.step)
            # Whoever held earlier beat this figure, and so still goes after it.
            while later[end].note == "held" and later[end].side != figure.side:
                end -= 1
            if later[end].note == "held":
                later[end] = replace(later[end], only=(*later[end].only, figure.id))
            else:
                allows = tuple(kind for kind in turn.allows if kind != "wait")
                later.insert(end + 1, Turn(figure.side, allows, turn.step, (figure.id,), note="held"))
    return tuple(later)


class Hold(Verb):
    name = "hold"
    cost = "free"
    timing: tuple[Timing, ...] = ("wait",)

    def label(self, scene: Scene, action: Action) -> str:
        return "Hold initiative"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return scene.fighting

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        turn = scene.turn
        if turn is None or "wait" not in turn.allows or figure.habit(HOLD.id) != "ask":
            return False
        # Once its side has begun to act, the moment to speak up has been let go.
        begun = any(turn.includes(each) and not each.spent.fresh for each in scene.figures)
        return not begun and threatened_soon(scene, figure)

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if not scene.fighting:
            return HOLD.says("Only in a fight")
        return None if figure.spent.fresh else HOLD.says("Only with the whole round still to spend")

    def perform(self, step: Step, action: Action) -> None:
        figure, turns = step[action.figure], step.scene.battle.turns
        for enemy in step.scene.enemies(figure):
            if not any(turn.includes(enemy) and not turn.note for turn in turns):
                step.mark(figure.id, "beaten by", enemy.id)
        step.condition(figure.id, "holding")
        step.set(turns=_put_off(turns, figure))
        step.announce("stance", f"{figure.name} holds, and waits for the enemy.", HOLD.id, figure.id)


HOLD.verb(Hold)


@HOLD.on(hooks.TURN_BEGINS)
def hold_by_habit(step: Step, turn: Turn) -> None:
    for figure in step.scene.figures if "wait" in turn.allows else ():
        hold = Action("hold", figure.id)
        if figure.habits and figure.habit(HOLD.id) == "always" and not refusal(step.scene, hold):
            step.then(hold)


def _held_against(figure: Figure, enemy: Figure) -> bool:
    holding = "holding" in figure.conditions and figure.able and hostile(figure, enemy)
    return holding and not figure.mark("beaten by", enemy.id)


def _cut_off(scene: Scene, holder: Figure, mover: Figure) -> Path | None:
    nearest, furthest = scene.melee_range(holder)
    if holder.spent.move or not nearest == 1 <= furthest:
        return None
    if any(enemy.id != mover.id for enemy in scene.engagers(holder)):
        return None
    if scene.distance(holder, mover) > scene.speed(holder) // FEET + 1:
        return None
    if forbidden(scene, holder, scene.rules.verbs["move"]):
        return None
    if not scene.in_sight(holder, mover) or scene.blind_to(holder, mover.squares):
        return None
    if scene.adjacent(holder, mover):
        return ()
    within = range_of(scene, holder)
    beside = (there.at for there in squares_beside(scene, holder, mover) if scene.adjacent(there, mover))
    return min((path for at in beside if (path := within.path(at))), key=len, default=None)


@INTERCEPT.on(hooks.INTERRUPT)
def chance_to_intercept(scene: Scene, mover: Figure, square: Square) -> Action | None:
    if not mover.spent.feet:
        return None
    for holder in scene.having("holding"):
        fresh = _held_against(holder, mover) and not mover.mark("passed", holder.id)
        if fresh and scene.room_for(mover, mover.at) and (path := _cut_off(scene, holder, mover)) is not None:
            return Action("intercept", holder.id, mover.id, path=path)
    return None


@INTERCEPT.task("intercept")
def intercept(step: Step, action: Action) -> None:
    assert action.target is not None
    holder, mover = step[action.figure], step[action.target]
    step.mark(mover.id, "passed", holder.id)
    question = f"{mover.name} is passing {square_name(mover.at)}. {holder.name} can spend its move to stop it there."
    if step.react(holder.id, INTERCEPT.id, question, "Intercept", "Let it pass"):
        step.announce("reaction", f"{holder.name} intercepts {mover.name}.", INTERCEPT.id, holder.id, mover.id)
        step.spend(holder.id, move=True)
        for verb in step.scene.rules.verbs.values():
            if isinstance(verb, Stance):
                step.condition(holder.id, verb.condition, on=False)
        if action.path:
            set_off(step, action, action.path)
        else:
            arrive(step, holder.id, mover.id)
        step.then(replace(action, name="cut-off"))


@INTERCEPT.task("cut-off")
def cut_off(step: Step, action: Action) -> None:
    """Marks an intercepted mover as stopped, which being engaged would not do if this figure engaged it already."""
    assert action.target is not None
    if step[action.figure] in step.scene.engagers(step[action.target]):
        step.mark(action.target, "cut off")


@INTERCEPT.on(hooks.BARRED)
def goes_no_further(scene: Scene, figure: Figure) -> Mask:
    return scene.floor.mask(around(figure.at, 1, 1)) if has_mark(figure, "cut off") else 0


@INTERCEPT.on(hooks.ARRIVES)
def has_stopped(step: Step, figure: Figure) -> None:
    step.unmark(figure.id, "cut off")


@RIPOSTE.on(hooks.AFTER_BLOW)
def chance_to_riposte(step: Step, blow: Blow) -> None:
    attack = blow.attack
    if attack.melee and blow.missed and _held_against(attack.target, attack.attacker):
        bonus = (Modifier(RIPOSTE.id, "Riposte", 2),)
        step.then(Action("riposte", attack.target.id, attack.attacker.id, modifiers=bonus))


@RIPOSTE.task("riposte")
def riposte(step: Step, action: Action) -> None:
    strike = replace(action, name=STRIKE, style="riposte")
    attack = attack_for(step.scene, strike)
    holder, enemy = attack.attacker, attack.target
    if holder.attacks_left and attack.melee and not refuse_attack(step.scene, attack):
        question = f"{enemy.name} has missed {holder.name}. Use the held attack now, at +2?"
        if step.react(holder.id, RIPOSTE.id, question, "Riposte", "Wait"):
            step.announce("reaction", f"{holder.name} ripostes.", RIPOSTE.id, holder.id, enemy.id)
            step.then(replace(strike, number=next_attack(step.scene, holder)))


def _can_meet(step: Step, blow: Blow) -> bool:
    scene, attack, defender = step.scene, blow.attack, step[blow.attack.target.id]
    if not _held_against(defender, attack.attacker) or not blow.landed or not blow.natural:
        return False
    if not attack.melee or attack.arc != "front" or not defender.attacks_left or scene.defenseless(defender):
        return False
    blind = scene.blind_to(defender, attack.attacker.squares)
    return not blind and not forbidden(scene, defender, scene.rules.verbs["attack"])


def _shield_ready(step: Step, blow: Blow) -> bool:
    # The attack's own target may be stripped of its gear, as for a grab that ignores armor.
    return shield_usable(step.scene, blow.attack.changed(target=step[blow.attack.target.id]))


def _meet(step: Step, blow: Blow, rule: Rule, harder: int) -> None:
    attacker, defender = blow.attack.attacker, blow.attack.target
    rolled = blow.natural + sum(term.value for term in blow.odds.to_hit if term.rule != ATTACK_BONUS.id)
    need = max(1, rolled + harder + 1)
    phrase = rule.title.lower()
    question = f"{attacker.name} hits {defender.name}. Give up an attack to {phrase}? It needs {need} or more."
    if need <= 20 and step.react(defender.id, rule.id, question, rule.title, "Take the blow"):
        step.spend(defender.id, attacks=1)
        blow.stopped = step.check(defender.id, rule.id, f"{defender.name} tries to {phrase}", need)


@BLOCK.on(hooks.BEFORE_DAMAGE)
def block(step: Step, blow: Blow) -> None:
    if _can_meet(step, blow) and _shield_ready(step, blow):
        _meet(step, blow, BLOCK, 0)


@PARRY.on(hooks.BEFORE_DAMAGE)
def parry(step: Step, blow: Blow) -> None:
    scene, defender = step.scene, blow.attack.target
    if not _can_meet(step, blow) or not defender.weapon:
        return
    nearest, furthest = scene.melee_range(defender)
    if not furthest or (nearest > 1 and (blow.attack.squares < nearest or scene.engagers(defender))):
        return
    blocks = BLOCK.id in scene.rules.in_force and defender.habit(BLOCK.id) != "never"
    if not (blocks and _shield_ready(step, blow)):
        _meet(step, blow, PARRY, 2)
