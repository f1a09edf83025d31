"""The skilled bot. It names no packet's action: it tries whatever is legal, and weighs what comes of it."""

from collections.abc import Iterator

from msgspec.structs import replace

from outflank.core.board.squares import FEET, Square, around, bearing, footprint
from outflank.core.engine.attack import attack_for, reckon, refuse_attack
from outflank.core.engine.movement import arrive, feet_left, hazards, range_of, squares_beside
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, legal_uses, refusal, usable
from outflank.core.model.battle import Action, Memory
from outflank.core.model.figure import Figure
from outflank.core.play.bots import reasons
from outflank.core.play.bots.errand import Plan, errand_of, quiet_rounds, time_is_on_its_side
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.standing import Ground, Standing
from outflank.core.play.bots.temper import Temper
from outflank.core.play.bots.ways import door_in_the_way
from outflank.core.play.bots.worth import Scales
from outflank.core.play.odds import given_the_turn
from outflank.core.play.outcomes import quiet_step

WORTH_THE_TROUBLE = 0.04
NEXT_ROUND = 0.6  # the weight of a blow that has to wait
IN_FIRE = 0.25  # the share of its worth that it reckons to lose by staying in a hazard
MOST_TARGETS, MOST_SQUARES, MOST_LOOKED_INTO = 3, 28, 4


class Thinker:
    """One figure's choice at one moment. A plan's value is what it gains over doing nothing."""

    def __init__(self, view: Scene, figure: Figure, memory: Memory, temper: Temper) -> None:
        # Bloodless rounds wear caution away, so that two careful sides still meet.
        quiet = 0 if time_is_on_its_side(view, figure.side) else max(0, quiet_rounds(view, memory) - 2)
        self.temper = temper._replace(caution=temper.caution / (1 + quiet), haste=temper.haste + 0.05 * quiet)
        self.view, self.figure = view, figure
        self.scales = Scales(view, figure.side, temper.kinship)
        self.ground = Ground(self.scales, figure, self.temper)
        self.errand = errand_of(view, figure, memory, temper.leash)
        self.risky = hazards(view, figure)
        self.here = self.ground.at(view, figure)
        self.staying = self._score(figure, self.here)

    def plans(self) -> list[Plan]:
        """Best first."""
        view, figure = self.view, self.figure
        verbs = [verb for verb in view.rules.verbs.values() if usable(view, figure, verb)]
        deeds = [
            plan
            for verb in verbs
            if verb.cost != "move" or (verb.hostile and not verb.travels)
            for plan in self._deeds(verb)
        ]
        moves = list(self._moves(view, verbs))
        if stances := [plan for verb in verbs for plan in self._stances(verb)]:
            # A stance may have to be declared before the figure's turn to move, in place of that move.
            later = given_the_turn(view, figure.id, False)
            walking = moves or list(
                self._moves(
                    later, [verb for verb in later.rules.verbs.values() if usable(later, later[figure.id], verb)]
                )
            )
            best_walk = max((plan.value for plan in walking), default=0)
            moves += [plan for plan in stances if plan.value > best_walk]
        if any(plan.value > WORTH_THE_TROUBLE for plan in moves):
            # A move's value counts the blow that follows it, so a deed must beat the one that it has from here.
            moves = [
                plan._replace(value=plan.value + self.here.offence * bool(figure.attacks_left))
                for plan in moves
                if plan.value > WORTH_THE_TROUBLE
            ]
        found = [plan for plan in (*moves, *deeds) if plan.value > WORTH_THE_TROUBLE]
        return sorted(found, key=lambda plan: -plan.value) + list(self._errands(verbs, bool(found)))

    def _score(self, figure: Figure, standing: Standing) -> float:
        score = standing.offence * (1 if figure.attacks_left else NEXT_ROUND) - self.temper.caution * standing.danger
        if self.risky & self.view.floor.bit(figure.at):
            score -= IN_FIRE * self.scales.worth(figure.id)
        if errand := self.errand:
            # Someone who can already strike has no call to go nearer.
            pull = errand.pull * (0.1 if standing.attack and errand.pull <= 1 else 1)
            score -= (
                max(self.temper.haste, 0.05 * (errand.pull > 1))
                * pull
                * max(0, errand.field.steps(figure.at) - errand.slack)
            )
        return score

    def _after(self, scene: Scene) -> float:
        figure = scene[self.figure.id]
        if not figure.able:
            return self.staying if figure.down else self.staying + 9  # it has got away
        return self._score(figure, self.ground.at(scene, figure))

    # Deeds

    def _deeds(self, verb: Verb) -> Iterator[Plan]:
        view = self.view
        if "wait" in verb.timing:
            yield from self._waiting(verb)
        if verb.travels or "wait" in verb.timing:
            return
        forgone = self._blow_forgone() if verb.cost != "move" else 0
        for action in self._uses(verb):
            endings = foresee(view, (action,))
            value = sum(chance * self.scales.swing(scene) for chance, scene in endings)
            if verb.hostile and "melee" not in verb.when(view, action):
                value *= self.temper.missiles
            if value - forgone > WORTH_THE_TROUBLE:
                yield Plan(action, reasons.for_a_deed(view, action, endings), value - forgone)

    def _blow_forgone(self) -> float:
        """The worth of the blow that it could strike later this round, if it kept its action."""
        view, figure, turn = self.view, self.figure, self.view.battle.turn
        if turn is None or "melee" in turn.allows or "magic" in turn.allows or not self.ground.foes:
            return 0
        if self.here.attack:
            return self.here.offence * self.here.attack.melee
        furthest = view.melee_range(figure)[1]
        near = furthest and view.distance(figure, self.ground.foes[0]) <= feet_left(view, figure) // FEET + furthest
        return self.ground.nominal(view, figure, self.ground.foes[0]) if near else 0

    def _uses(self, verb: Verb) -> list[Action]:
        view, figure = self.view, self.figure
        if verb.aim == "nothing":
            return list(legal_uses(view, figure, verb))
        if verb.aim == "figure":
            sleepers = [
                each for each in view.near(figure, 2) if each.side != figure.side and each.status == "defenseless"
            ]
            uses = (Action(verb.name, figure.id, foe.id) for foe in (*self.ground.foes[:12], *sleepers))
            legal = [use for use in uses if not refusal(view, use)]
            if verb.name == "attack":
                return legal[: 2 * MOST_TARGETS]
            best = self.here.attack.target.id if self.here.attack else None
            return [use for use in legal if use.target == best] or legal[:MOST_TARGETS]
        spots = self._spots(verb.block)
        aimed = (replace(choice, at=at) for choice in verb.choices(view, figure) for at in spots)
        return [action for action in aimed if not refusal(view, action)]

    def _spots(self, block: int) -> list[Square]:
        """Where to aim at the ground: the thickest of the enemy, and for kindly spells the worst hurt friend."""
        view, figure = self.view, self.figure

        def crowd(at: Square) -> int:
            under = view.standing_in(footprint(at, block) if block > 1 else around(at, 1, 1))
            return sum(1 if each.side != figure.side else -2 for each in under)

        spots = dict.fromkeys(at for foe in self.ground.foes[:10] for at in around(foe.at, foe.size, 0, block))
        if block > 1:
            return sorted(
                (at for at in spots if 10 <= view.range_to(figure, at, block) <= 50), key=lambda at: -crowd(at)
            )[:5]
        friends = [
            each for each in (figure, *view.near(figure, 1)) if each.side == figure.side and each.hp < each.max_hp
        ]
        return sorted(spots, key=lambda at: -crowd(at))[:2] + [
            each.at for each in sorted(friends, key=lambda each: each.hp)[:1]
        ]

    def _waiting(self, verb: Verb) -> Iterator[Plan]:
        """Letting the enemy strike first pays when it will probably miss, and neither is about to fall."""
        view, figure, attack = self.view, self.figure, self.here.attack
        action, engagers = Action(verb.name, figure.id), view.engagers(figure)
        if attack is None or not attack.melee or not engagers or refusal(view, action):
            return
        blows = [attack_for(view, Action("attack", foe.id, figure.id)) for foe in engagers]
        misses = 1 - min((reckon(view, blow).hits for blow in blows if not refuse_attack(view, blow)), default=20) / 20
        falls = self.here.danger / self.scales.worth(figure.id)
        fells = self.here.offence / self.scales.worth(attack.target.id)
        value = (
            self.here.offence * (misses * 2 / reckon(view, attack).hits - 0.6 * falls) - 0.5 * fells * self.here.danger
        )
        yield Plan(action, f"waits for {engagers[0].name} to miss", value)

    # Moves

    def _stances(self, verb: Verb) -> Iterator[Plan]:
        if verb.cost == "move" and verb.aim == "nothing":
            for action in legal_uses(self.view, self.figure, verb):
                (_, scene), *_ = foresee(self.view, (action,))
                ward = self.view.get(action.target)
                cover = self.ground.cover_for(scene, ward) if ward else 0
                yield Plan(action, reasons.for_a_deed(self.view, action, []), self._after(scene) - self.staying + cover)

    def _moves(self, view: Scene, verbs: list[Verb]) -> Iterator[Plan]:
        figure = view[self.figure.id]
        travelling = [verb for verb in verbs if verb.travels and verb.aim != "nothing"]
        if not travelling or (figure.spent.feet and not self.figure.spent.action) or self._has_had_its_move(view):
            return
        guesses = []
        for at in self._squares(view):
            step = quiet_step(view.with_figure(replace(figure, at=at, facing=bearing(figure.at, at))))
            arrive(step, figure.id)
            standing = self.ground.at(step.scene, step[figure.id])
            target = standing.attack.target.id if standing.attack and standing.attack.melee else None
            facing = None if target is not None or not self.ground.foes else self._watchful(at)
            guesses.append((self._score(step[figure.id], standing), Action("move", figure.id, target, at, facing)))
        guesses.sort(key=lambda guess: -guess[0])
        actions = [action for score, action in guesses[:MOST_LOOKED_INTO] if score > self.staying]
        targets = dict.fromkeys(action.target for action in actions if action.target is not None)
        actions += [Action(verb.name, figure.id, target) for verb in travelling if verb.hostile for target in targets]
        for action in actions:
            if not refusal(view, action) and (plan := self._looked_into(view, action)):
                yield plan

    def _has_had_its_move(self, view: Scene) -> bool:
        """It never creeps a square at a time: what is left of a move is used only if there is a whole move's worth."""
        figure = view[self.figure.id]
        return bool(figure.spent.feet) and feet_left(view, figure) < view.speed(figure)

    def _watchful(self, at: Square) -> int:
        """The facing that keeps the nearest enemy in front."""
        there = replace(self.figure, at=at)
        return bearing(there.centre, min(self.ground.foes[:8], key=lambda foe: self.view.distance(there, foe)).centre)

    def _looked_into(self, view: Scene, action: Action) -> Plan | None:
        """With the free attacks, fends and fires on the way."""
        figure, verb = view[action.figure], view.rules.verbs[action.name]
        # The blow at the end of a charge is left for later, as it is already counted in where it ends.
        turn = view.battle.turn
        stage = view.changed(turns=(replace(turn, allows=("move",)),)) if turn else view
        endings = foresee(stage, (action,), wary=figure.side)
        value = (
            sum(chance * (self.scales.swing(scene) + self._after(scene)) for chance, scene in endings) - self.staying
        )
        scene = max(endings, key=lambda ending: ending[0])[1]
        there = scene[figure.id]
        if not there.able:
            return Plan(action, "makes a dash for it", value)
        burning = bool(self.risky & view.floor.bit(figure.at))
        why = reasons.for_a_move(scene, there, self.ground.at(scene, there), self.here, self.errand, burning)
        return Plan(action, f"{verb.label(view, action).lower()}s, and {why}" if verb.hostile else why, value)

    def _squares(self, view: Scene) -> list[Square]:
        """A short list: places to strike from, the furthest along its way, a step aside, and well back."""
        figure, foes = view[self.figure.id], self.ground.foes
        within, (nearest, furthest) = range_of(view, figure), view.melee_range(figure)
        ends = within.ends & ~self.risky or within.ends
        floor, squares = view.floor, []
        for foe in foes[: MOST_TARGETS + 1]:
            if view.distance(figure, foe) <= within.feet // FEET + furthest:
                squares += [
                    there.at
                    for apart in range(nearest, furthest + 1)
                    for there in squares_beside(view, figure, foe, apart)
                ]
        squares = [at for at in dict.fromkeys(squares) if ends & floor.bit(at)][:MOST_SQUARES]
        x, y = foes[0].at if foes else figure.at

        def straightest(at: Square) -> int:
            return (at[0] - x) ** 2 + (at[1] - y) ** 2

        layers = self.errand.field.layers(ends) if self.errand else []
        for number, layer in enumerate(layers[:5]):
            squares += sorted(layer, key=straightest)[: 1 if number else 3]
        if foes and (self.here.danger or self.risky & floor.bit(figure.at)):
            squares += [at for at in around(figure.at, 1, 1) if ends & floor.bit(at)]
            squares += sorted(floor.squares(ends), key=straightest)[-1:] + self._narrows(view, ends)
        return list(dict.fromkeys(squares))

    def _narrows(self, view: Scene, ends: int) -> list[Square]:
        """The nearest squares with a way on that has a wall on both hands, such as a doorway."""
        ways, narrow = view.floor.ways(self.figure.size), 0
        for way in (0, 2, 4, 6):
            narrow |= ways[way] & ~ways[way - 1] & ~ways[way + 1]
        return sorted(view.floor.squares(narrow & ends), key=lambda at: view.range_to(self.figure, at, 1))[:4]

    def _errands(self, verbs: list[Verb], busy: bool) -> Iterator[Plan]:
        """What to do with an action that has no better use: open the way, or hurry along it."""
        view, figure, errand = self.view, self.figure, self.errand
        if busy or errand is None or (self.here.attack and errand.pull <= 1):
            return
        if door := door_in_the_way(view, figure, errand.field):
            yield Plan(door, f"opens the door {errand.words}")
        far = errand.field.steps(figure.at) > errand.slack + (view.speed(figure) // FEET + 3) * (errand.pull <= 1)
        for verb in verbs if far and figure.spent.feet else ():
            if verb.travels and verb.aim == "nothing":
                yield from (Plan(use, f"hurries {errand.words}") for use in legal_uses(view, figure, verb))
