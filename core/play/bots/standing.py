"""What it is worth to stand somewhere: the blows that a figure could give there, and those that it would take."""

from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import FEET, bearing, shifted
from outflank.core.engine.attack import Attack, attack_for, refuse_attack
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.bots.temper import Temper
from outflank.core.play.bots.view import foes_in_view
from outflank.core.play.bots.ways import field_to
from outflank.core.play.bots.worth import Scales, casts, potency

MOST_WEIGHED = 4  # of the nearest enemies
SPELL_RANGE, SPELL_WORTH = 10, 1.2
SHIFTED = 0.5  # the weight of a blow that would otherwise only fall on an ally
WILL_COME = 0.8  # the chance that a free enemy within a move's reach comes on, if it has nobody else to go for


class Standing(NamedTuple):
    offence: float
    danger: float
    attack: Attack | None  # the best that it could make from there
    awaited: bool  # whether an enemy is free to come to it


def shoots(scene: Scene, figure: Figure) -> bool:
    kind, weapon = scene.weapon(figure), figure.weapon
    return bool(kind and weapon and kind.missile and (figure.ammo if kind.missile == "strung" else weapon.count > 1))


def sleepers_near(scene: Scene, figure: Figure) -> list[Figure]:
    return [each for each in scene.near(figure, 2) if each.side != figure.side and each.status == "defenseless"]


class Ground:
    """One figure's view of the enemies about it, worked out once and then asked of many squares."""

    def __init__(self, scales: Scales, figure: Figure, temper: Temper) -> None:
        self._scales, self._temper = scales, temper
        scene = scales.scene
        self.foes = sorted(foes_in_view(scene, figure.side), key=lambda foe: scene.distance(figure, foe))
        self._shoots = shoots(scene, figure)
        self._casts = casts(scene, figure)
        self._allies = [
            each for each in scene.battle.figures if each.side == figure.side and each.able and each is not figure
        ]
        self._field = field_to(scene, figure, (at for foe in self.foes for at in foe.squares), doors=False)
        self._threats: dict[int, tuple[int, int, bool]] = {}
        self._blows: dict[object, float] = {}

    def _threat(self, foe: Figure) -> tuple[int, int, bool]:
        """How far it can come and strike, how many allies it has to choose from, and whether it is busy."""
        if foe.id not in self._threats:
            scene = self._scales.scene
            kind = scene.weapon(foe)
            far = (
                kind.ranges[2] // FEET
                if kind and shoots(scene, foe)
                else scene.speed(foe) // FEET + scene.melee_range(foe)[1]
            )
            rivals = sum(scene.distance(ally, foe) <= far for ally in self._allies)
            busy = any(each in self._allies for each in (scene.foe(foe), *scene.engagers(foe)))
            self._threats[foe.id] = far, rivals, busy
        return self._threats[foe.id]

    def nominal(self, scene: Scene, attacker: Figure, target: Figure) -> float:
        """A blow from the front, once the two have closed. It hardly depends on the square, so it is kept."""
        key = attacker.id, attacker.conditions, attacker.weapon, target.id, target.conditions
        if key not in self._blows:
            kind = scene.weapon(attacker)
            facing = replace(attacker, facing=bearing(attacker.centre, target.centre))
            self._blows[key] = self._scales.blow(scene, Attack(facing, target, weapon=attacker.weapon, kind=kind))
        return self._blows[key]

    def at(self, scene: Scene, figure: Figure) -> Standing:
        near = sorted(self.foes[: 4 * MOST_WEIGHED], key=lambda foe: scene.distance(figure, foe))[: 2 * MOST_WEIGHED]
        near = [foe for each in near if (foe := scene[each.id]).able]
        offence, best = self._offence(scene, figure, near)
        danger, comers = 0.0, []
        for foe in near:
            far, rivals, busy = self._threat(foe)
            if scene.reaches(foe, figure):
                attack = attack_for(scene, Action("attack", foe.id, figure.id))
                if not refuse_attack(scene, attack):
                    mine = (theirs := scene.foe(foe)) is not None and theirs.id == figure.id
                    aimed = 1 if mine or not busy else 0.35
                    danger += self._scales.blow(scene, attack) * aimed * (SHIFTED if rivals else 1)
            elif scene.distance(foe, figure) <= far and not busy:
                if shoots(scene, foe):
                    danger += scene.in_sight(foe, figure) * self.nominal(scene, foe, figure) / (1 + rivals)
                else:
                    comers.append((foe, WILL_COME / (1 + 0.8 * rivals)))
        if comers:
            # Only so many can get at it, which is what makes a doorway or a line worth holding.
            room = min(1.0, self._open_sides(scene, figure) / 2 / len(comers))
            danger += room * sum(share * self.nominal(scene, foe, figure) for foe, share in comers)
            if best is None and scene.melee_range(figure)[1] and not self._disarmed(scene, figure):
                foe = comers[0][0]
                charger = replace(foe, conditions=foe.conditions | {"charging"})
                coming = min(0.7, sum(share for _, share in comers))
                offence += coming * (self.nominal(scene, figure, foe) + 2 * self.nominal(scene, figure, charger)) / 3
        # The badly hurt have little left to lose, and are no use to their side in hiding.
        danger *= 0.3 + 0.7 * figure.hp / figure.max_hp
        return Standing(offence, danger, best, bool(comers))

    def cover_for(self, scene: Scene, ward: Figure) -> float:
        """How much less an ally stands to lose in this scene than before."""
        before = self._scales.scene
        blows = [Action("attack", foe.id, ward.id) for foe in before.attackers(ward)]
        return sum(
            self._scales.blow(before, attack_for(before, each)) - self._scales.blow(scene, attack_for(scene, each))
            for each in blows
        )

    def _disarmed(self, scene: Scene, figure: Figure) -> bool:
        return not scene.remembered(potency, figure, True)

    def _open_sides(self, scene: Scene, figure: Figure) -> int:
        here = self._field.steps(figure.at)
        beside = (shifted(figure.at, way) for way in range(8) if scene.floor.can_step(figure.at, figure.size, way))
        return sum(self._field.steps(at) <= here and scene.room_for(figure, at) for at in beside) * figure.size

    def _offence(self, scene: Scene, figure: Figure, near: list[Figure]) -> tuple[float, Attack | None]:
        offence, best = 0.0, None
        for foe in (*near[:MOST_WEIGHED], *sleepers_near(scene, figure)):
            if not (self._shoots or scene.reaches(figure, foe)):
                continue
            attack = attack_for(scene, Action("attack", figure.id, foe.id))
            if not refuse_attack(scene, attack):
                # Everyone else on the same enemy gains by the company.
                company = sum(each.id != figure.id for each in scene.attackers(foe)) if attack.melee else 0
                value = self._scales.blow(scene, attack) * (
                    1 + 0.12 * company if attack.melee else self._temper.missiles
                )
                if value > offence:
                    offence, best = value, attack
        if self._casts and not scene.engagers(figure):
            in_range = any(scene.distance(figure, foe) <= SPELL_RANGE and scene.in_sight(figure, foe) for foe in near)
            offence = max(offence, SPELL_WORTH * self._temper.missiles * in_range)
        return offence, best
