"""A melee attack made in some special way. It is the figure's whole action."""

from collections.abc import Iterable

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, attack_for, refuse_attack
from outflank.core.engine.blow import FREE_STRIKE, Blow
from outflank.core.engine.packet import Reason, Rule
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb, within_reach
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.figure import Figure

ADJACENT = (1, 1)
GRIPPED = ("sword", "axe", "mace", "spear")


def in_both_hands(attack: Attack) -> bool:
    kind = attack.kind
    if kind is None or kind.missile == "strung":
        return False
    figure = attack.attacker
    hand_free = figure.shield is None
    return kind.hands == 2 or (figure.two_handed and hand_free and kind.family in GRIPPED)


def off_hand_blow(scene: Scene, attack: Attack) -> Attack:
    weapon = attack.attacker.off_hand
    assert weapon is not None
    span = scene.melee_range(replace(attack.attacker, weapon=weapon))
    return attack.changed(weapon=weapon, kind=scene.rules.weapons[weapon.kind], off_hand=True, span=span)


class Style(Verb):
    aim = "figure"
    hostile = True
    lone = True
    to_hit = 0
    damage = 0
    exact: int | None = None  # the damage, if it is fixed
    armed = True  # False for a blow with the body or the shield, which must be adjacent

    def __init__(self, rule: Rule) -> None:
        super().__init__(rule)
        rule.on(hooks.SHAPE, only=self.name)(self.shape)
        rule.on(hooks.TO_HIT, only=self.name)(self._to_hit)
        rule.on(hooks.DAMAGE_BONUS, only=self.name)(self._damage)
        rule.on(hooks.AFTER_BLOW, only=self.name)(self._after)

    def _to_hit(self, scene: Scene, attack: Attack) -> Modifier | None:
        return self.rule.modifier(self.to_hit)

    def _damage(self, scene: Scene, attack: Attack) -> Modifier | None:
        return self.rule.modifier(self.damage)

    def _after(self, step: Step, blow: Blow) -> None:
        if step[blow.attack.target.id].standing:
            self.follow(step, blow)

    def shape(self, scene: Scene, attack: Attack) -> Attack:
        called = self.name.replace("-", " ")
        if self.armed:
            return attack.changed(mode="melee", exact=self.exact, called=f"{called}, {attack.arms}")
        return attack.changed(
            mode="melee", exact=self.exact, called=called, weapon=None, kind=None, span=ADJACENT, damage_type="bludgeon"
        )

    def follow(self, step: Step, blow: Blow) -> None:
        """Applies the style's effects after the blow, hit or miss, if its target still stands."""

    def unfit(self, scene: Scene, attack: Attack) -> str:
        """Why the attacker's gear or the target does not suit this style; empty if they do."""
        return ""

    def strikes(self, scene: Scene, figure: Figure) -> int:
        return 1

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        return within_reach(scene, figure, self) if "melee" in self.timing else super().uses(scene, figure)

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        # With a weapon, whoever can do this can make a plain attack too.
        return not self.armed and bool(scene.near(figure, 1, hostile=True))

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        attack = attack_for(scene, replace(action, style=self.name))
        lack = self.unfit(scene, attack)
        return self.rule.says(lack) if lack else refuse_attack(scene, attack)

    def perform(self, step: Step, action: Action) -> None:
        step.spend(action.figure, action=True)
        for number in range(self.strikes(step.scene, step[action.figure])):
            step.then(replace(action, name=FREE_STRIKE, style=self.name, number=number))
