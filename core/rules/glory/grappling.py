"""What Price Glory, packet 15: grappling. Each attacker carries a mark naming the figure that it holds."""

from msgspec.structs import replace

from outflank.core.board.squares import FACINGS, shifted, square_name
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, attack_for
from outflank.core.engine.blow import FREE_STRIKE, Blow
from outflank.core.engine.movement import can_shift, displace
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.profile import Traits
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step, resisted
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.dice import D6, Dice, signed
from outflank.core.model.figure import DEFENSELESS, Figure
from outflank.core.model.gear import Armor, WeaponKind
from outflank.core.model.requests import Choice, Roll
from outflank.core.rules.base.grid import in_hand
from outflank.core.rules.base.styles import ADJACENT, Style
from outflank.core.rules.sources import GLORY

STRONG = 15
GOOD_HOLD = 10

PACKET = Packet(
    "grappling", "Grappling", GLORY, gist="Grab an enemy and wrestle on 2d6, where armor is no help and numbers are."
)
ENTRY = PACKET.setting(
    "grappling.entry",
    "A grab must hit the target as if",
    "armored",
    "unarmored",
    means=("it wore its armor, as for any blow", "it had no armor or shield"),
)
SUBDUE = PACKET.setting(
    "grappling.subdue",
    "Grapples subdue instead of killing",
    "off",
    "on",
    means=("no: wrestling can kill", "yes: the loser is left unconscious at 1 hp"),
)

ATTEMPT = PACKET.rule(
    "grappling.attempt",
    "Grapple",
    "To take hold, a figure with bare hands or a dagger must hit, for no damage. The defender has a free attack "
    "at +2, and foils the attempt if it hits.",
    "The free attack is made first, does its damage and turns the defender round. There is none for someone who is "
    "already held, or whose weapon cannot strike so close. The grab gains nothing from a dagger, and is against the "
    "usual defence, unless the setting ignores armor and shield. A figure that is holding another, or is out of the "
    "fight, cannot be grabbed.",
    crib="Grapple: survive a free attack at +2, then hit",
)
CONTEST = PACKET.rule(
    "grappling.contest",
    "Wrestling",
    "Both roll 2d6, and armor is no help. Add 1 for each of STR, DEX and CON at 15 or more; 1 at level or HD 3, "
    "2 at 6 or 3 at 10; 1 for a dagger, and its plus; and 1 for being a monster.",
    "They roll when a hold is taken, then once a round when the first attacker acts (or as the round ends), and "
    "it uses everyone's action. Nobody is in two contests in a round, so a newcomer to a grapple that has had its "
    "contest waits for the next. Pluses on HD do not count. Grapplers stay put, with no shield and no weapon but "
    "a dagger, and make no other attack. Others attack them normally. A hold ends when either is out of the fight "
    "or they are forced apart.",
    crib="Wrestle: 2d6 each; the higher deals 1d6, up to +2",
)
DAMAGE = PACKET.rule(
    "grappling.damage",
    "Wrestling damage",
    "The winner deals 1d6, plus 1 each for a total of 10 or more, STR 15 or more and a dagger, but never more "
    "than +2. A loser who still made 10 deals 1 back. It can be fatal.",
    "A magic dagger adds no more than a plain one. In a tie there is no 1d6, and each side that made 10 deals 1. "
    "With the subdue setting, a victim is left unconscious at 1 hp.",
)
ESCAPE = PACKET.rule(
    "grappling.escape",
    "Breaking off",
    "The winner may let go if its dice alone show 10 or more. Anyone may on a 12.",
    "This comes after the damage, draws no free attack, and allows a step of one square.",
    reaction=True,
)
PILE_ON = PACKET.rule(
    "grappling.pile-on",
    "Pile on",
    "As many as four man-sized figures can grapple one. They all roll, adding 1, 2 or 3 when there are two, three "
    "or four of them, and their best total is used.",
    "Only the one with the best total deals damage or counts as a winner. "
    "If the one wins, it chooses whom to hurt, and breaking off frees it from them all. A larger target has room "
    "for four more for each size, and a large grappler takes a place for each of its squares.",
    crib="Pile on: up to four, each at +1 for every other; best counts",
)


CONTEST.condition("grappling", forbids=("everything",), allows=("wrestle",), no_shield=True, settable=False)


def held_by(scene: Scene, figure: Figure) -> list[Figure]:
    return [other for other in scene.near(figure, 1) if other.mark("grapples", figure.id)]


def _strong(figure: Figure, ability: str) -> bool:
    return not figure.monster and figure.score(ability) >= STRONG


def wrestling_bonus(scene: Scene, figure: Figure) -> int:
    level, dagger = figure.hd.count if figure.monster else figure.level, in_hand(scene.rules, figure, "dagger")
    abilities = sum(_strong(figure, ability) for ability in ("str", "dex", "con"))
    return abilities + sum(level >= step for step in (3, 6, 10)) + (1 + dagger.plus if dagger else 0) + figure.monster


@CONTEST.on(hooks.FACT)
def bonus_fact(scene: Scene, figure: Figure) -> Reason | None:
    bonus = wrestling_bonus(scene, figure)
    return CONTEST.says(f"{signed(bonus)} in a grapple") if bonus else None


class Grapple(Style):
    name = "grapple"
    exact: int | None = 0
    armed = False

    def about(self, scene: Scene, action: Action) -> str:
        return "Unless it is already held, the defender strikes first at +2, and a hit foils the grab."

    def shape(self, scene: Scene, attack: Attack) -> Attack:
        attack, target = super().shape(scene, attack), attack.target
        if scene.rules.settings[ENTRY.id] == "armored":
            return attack
        # What it wears is no help, but still weighs it down.
        load = next((weigh(scene.profile(target).traits) for weigh in scene.rules[hooks.LOAD]), target.load)
        ac = None if target.ac is None else max(9, target.ac)
        return attack.changed(target=replace(target, armor=Armor(), kit=(), shield=None, ac=ac, load=load))

    def unfit(self, scene: Scene, attack: Attack) -> str:
        attacker, target = attack.attacker, attack.target
        kind, pile = scene.weapon(attacker), held_by(scene, target)
        if kind and kind.family != "dagger":
            return "Needs bare hands or a dagger"
        if not target.able:
            return f"{target.name} is {target.status}"
        if target.mark("grapples"):
            return f"{target.name} is holding someone"
        places = 4 * target.size if PILE_ON.id in scene.rules.in_force else 0
        return "No room in the pile" if pile and sum(each.size**2 for each in (*pile, attacker)) > places else ""

    def perform(self, step: Step, action: Action) -> None:
        assert action.target is not None
        attacker, target = step[action.figure], step[action.target]
        step.spend(attacker.id, action=True)
        step.face(attacker.id, target.id)
        step.unmark(attacker.id, "warded off")
        step.announce("move", f"{attacker.name} tries to grapple {target.name}.", ATTEMPT.id, attacker.id, target.id)
        bonus = (Modifier(ATTEMPT.id, "Against a grappler", 2),)
        ward = Action(FREE_STRIKE, target.id, attacker.id, style="ward", modifiers=bonus)
        if attack_for(step.scene, ward).melee:
            step.then(ward)
        step.then(replace(action, name="grab"))

    def follow(self, step: Step, blow: Blow) -> None:
        attacker, target = blow.attack.attacker, blow.attack.target
        if blow.landed:
            step.mark(attacker.id, "grapples", target.id, rounds=None)
            step.condition(attacker.id, "grappling")
            step.condition(target.id, "grappling")
            step.effects += ("takes hold",)
            step.announce(
                "condition", f"{attacker.name} has hold of {target.name}.", ATTEMPT.id, attacker.id, target.id
            )
            if not (step[attacker.id].mark("wrestled") or step[target.id].mark("wrestled")):
                step.then(Action("contest", attacker.id, target.id))


ATTEMPT.verb(Grapple)


@ATTEMPT.on(hooks.AFTER_BLOW)
def ward_off(step: Step, blow: Blow) -> None:
    if blow.attack.style == "ward" and blow.landed:
        grappler = blow.attack.target
        step.mark(grappler.id, "warded off")
        step.announce("reaction", f"The blow foils the grab by {grappler.name}.", ATTEMPT.id, target=grappler.id)


@ATTEMPT.task("grab")
def grab(step: Step, action: Action) -> None:
    if not step[action.figure].mark("warded off"):
        step.then(replace(action, name=FREE_STRIKE, style="grapple"))


class Wrestle(Verb):
    name = "wrestle"
    gist = "2d6 against 2d6"
    aim = "figure"
    cost = "free"  # the contest spends everyone's action itself

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return figure.mark("grapples") is not None

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        assert action.target is not None
        figure, target = scene[action.figure], scene[action.target]
        if not target.standing:
            return CONTEST.says(f"{target.name} is out of the fight")
        if not scene.fighting:
            return None  # in set-up, any two can be tried as if they grappled
        if not figure.mark("grapples", target.id):
            return CONTEST.says(f"{figure.name} has no hold on {target.name}")
        return CONTEST.says("They have wrestled this round") if target.mark("wrestled") else None

    def perform(self, step: Step, action: Action) -> None:
        step.then(replace(action, name="contest"))


CONTEST.verb(Wrestle)


def _pile(scene: Scene, action: Action) -> list[Figure]:
    assert action.target is not None
    pile = [each for each in held_by(scene, scene[action.target]) if each.able]
    return pile if scene[action.figure] in pile else [scene[action.figure]]


def _wrestling_roll(step: Step, figure: Figure, bonus: int, rules: tuple[str, ...]) -> tuple[int, int]:
    natural = step.roll(Roll(Dice(2, 6), f"{figure.name} wrestles", CONTEST.id, figure.id))
    working = f" {'+' if bonus > 0 else '−'} {abs(bonus)} = {natural + bonus}" if bonus else ""
    step.log(
        "wrestle",
        f"{figure.name} wrestles: {natural} on 2d6{working}.",
        rules,
        figure.id,
        public=f"{figure.name} wrestles.",
    )
    if natural == 12:
        step.mark(figure.id, "may let go")
    return natural, natural + bonus


def _pile_bonus(scene: Scene, figure: Figure, pile: int) -> int:
    return wrestling_bonus(scene, figure) + min(3, pile - 1)


@CONTEST.task("contest")
def contest(step: Step, action: Action) -> None:
    assert action.target is not None
    pile = tuple(each.id for each in _pile(step.scene, action))
    for id in (*pile, action.target):
        step.mark(id, "wrestled")
        step.spend(id, action=True)
    step.then(Action("pile-rolls", action.figure, action.target, others=pile), Action("loosen", action.target))


@CONTEST.task("pile-rolls")
def pile_rolls(step: Step, action: Action) -> None:
    """Rolls for one attacker of a pile, one to a step so that exact odds can merge.

    `others` have yet to roll, and `at` is the best id and total so far.
    """
    pile, figure = len(_pile(step.scene, action)), step[action.others[0]]
    rules = (CONTEST.id, PILE_ON.id) if pile > 1 else (CONTEST.id,)
    _, total = _wrestling_roll(step, figure, _pile_bonus(step.scene, figure, pile), rules)
    best = (figure.id, total) if action.at is None or total > action.at[1] else action.at
    rest = action.others[1:]
    step.then(replace(action, name="pile-rolls" if rest else "defender-rolls", others=rest, at=best))


@CONTEST.task("defender-rolls")
def defender_rolls(step: Step, action: Action) -> None:
    assert action.at is not None and action.target is not None
    scene, pile = step.scene, _pile(step.scene, action)
    (attacker, attacking), defender = (step[action.at[0]], action.at[1]), step[action.target]
    natural, defending = _wrestling_roll(step, defender, wrestling_bonus(scene, defender), (CONTEST.id,))
    step.hit = attacking > defending
    naturals = {defender.id: natural, attacker.id: attacking - _pile_bonus(scene, attacker, len(pile))}
    if attacking == defending:
        step.announce("wrestle", "Neither gets the upper hand.", DAMAGE.id, attacker.id, defender.id)
    sides = [(attacker, attacking, defender, defending), (defender, defending, attacker, attacking)]
    for figure, total, other, against in reversed(sides) if defending > attacking else sides:
        wins, good = total > against, total >= GOOD_HOLD
        if wins and naturals[figure.id] >= GOOD_HOLD:
            step.mark(figure.id, "may let go")
        if wins or good:
            choice = tuple(each.id for each in pile if each.id != other.id) if wins and figure is defender else ()
            step.then(Action("wrench", figure.id, other.id, number=int(good), style="wins" * wins, others=choice))
    step.then(*(Action("let-go", each.id) for each in (defender, *pile) if step[each.id].mark("may let go")))


@DAMAGE.task("wrench")
def wrench(step: Step, action: Action) -> None:
    """Deals the damage of a wrestling contest.

    `number` is 1 after a good hold, and `others` are further victims that a lone winner may pick.
    """
    assert action.target is not None
    figure, victims = step[action.figure], (*action.others, action.target)
    picked, amount, how = 0, 1, " from the struggle"
    if action.others:
        names = tuple(step[id].name for id in victims)
        picked = step.choose(Choice(figure.id, PILE_ON.id, f"{figure.name} wins. Who is hurt?", names))
    if action.style:
        has_dagger = in_hand(step.scene.rules, figure, "dagger") is not None
        bonus = min(2, action.number + _strong(figure, "str") + has_dagger)
        rolled = step.roll(Roll(D6, f"Damage by {figure.name}", DAMAGE.id, figure.id))
        amount, how = rolled + bonus, f" in the grip of {figure.name} ({rolled} on 1d6{f' + {bonus}' * bool(bonus)})"
    victim = step[victims[picked]]
    dealt = amount + sum(term.value for term in resisted(step.scene, victim, amount, ("bludgeon",)))
    if step.scene.rules.settings[SUBDUE.id] == "off" or dealt < victim.hp:
        step.hurt(victim.id, amount, (DAMAGE.id,), how, figure.id, "bludgeon")
        return
    if victim.hp > 1:
        step.wound(victim.id, victim.hp - 1, (DAMAGE.id,), how, figure.id)
    step.condition(victim.id, DEFENSELESS)
    step.announce("condition", f"{victim.name} is subdued, and lies unconscious.", DAMAGE.id, target=victim.id)


@ESCAPE.task("let-go")
def let_go(step: Step, action: Action) -> None:
    step.unmark(action.figure, "may let go")
    loosen(step, action.figure)
    figure = step[action.figure]
    if "grappling" not in figure.conditions or not figure.able:
        return
    if not step.react(figure.id, ESCAPE.id, f"{figure.name} may break off the grapple.", "Break off", "Hold on"):
        return
    for each in (figure, *held_by(step.scene, figure)):
        step.unmark(each.id, "grapples")
    loosen(step, figure.id)
    ways = [way for way in range(8) if can_shift(step.scene, figure, way)]
    options = (*(f"{FACINGS[way]}, to {square_name(shifted(figure.at, way))}" for way in ways), "Stay")
    picked = step.choose(Choice(figure.id, ESCAPE.id, f"Where does {figure.name} step?", options)) if ways else 0
    to = shifted(figure.at, ways[picked]) if picked < len(ways) else None
    steps = f", and steps to {square_name(to)}" if to else ""
    step.announce("move", f"{figure.name} breaks off the grapple{steps}.", ESCAPE.id, figure.id, at=to)
    if to:
        displace(step, figure.id, to)


@CONTEST.on(hooks.AFTER_ACTION)
def loosen(step: Step, actor: int) -> None:
    """End the holds that can no longer be kept."""
    wrestlers = step.scene.in_roster_order(step.scene.having("grappling") + step.scene.marked("grapples"))
    for figure in wrestlers:
        hold = figure.mark("grapples")
        held = step.scene.get(hold.who) if hold else None
        # The mark outlives the condition if the referee switches this packet off and on.
        gripping = figure.able and "grappling" in figure.conditions
        if hold and not (gripping and held and held.able and step.scene.adjacent(figure, held)):
            step.unmark(figure.id, "grapples")
    for figure in wrestlers:
        if not step[figure.id].mark("grapples") and not held_by(step.scene, figure):
            step.condition(figure.id, "grappling", on=False)


@CONTEST.task("loosen")
def loosen_after_contest(step: Step, action: Action) -> None:
    """Ends broken holds after a contest. One at the round's end is nobody's action, so nothing else would."""
    loosen(step, action.figure)


@CONTEST.on(hooks.ROUND_ENDS)
def wrestle_anyway(step: Step) -> None:
    for figure in step.scene.having("grappling"):
        if not figure.mark("wrestled") and held_by(step.scene, figure):
            step.then(Action("late-contest", figure.id))


@CONTEST.task("late-contest")
def late_contest(step: Step, action: Action) -> None:
    loosen(step, action.figure)
    if pile := held_by(step.scene, step[action.figure]):
        step.then(Action("contest", pile[0].id, action.figure))


@CONTEST.on(hooks.MELEE_RANGE)
def at_close_quarters(traits: Traits, kind: WeaponKind, span: tuple[int, int]) -> tuple[int, int]:
    return ADJACENT if "grappling" in traits.conditions else span


@PILE_ON.on(hooks.TAG)
def pile_tag(scene: Scene, figure: Figure) -> Reason | None:
    pile = len(held_by(scene, figure)) if "grappling" in figure.conditions else 0
    return PILE_ON.says(f"held by {pile}") if pile > 1 else None


@CONTEST.on(hooks.TIE)
def holds(scene: Scene, figure: Figure) -> int | None:
    hold = figure.mark("grapples")
    return hold.who if hold else None
