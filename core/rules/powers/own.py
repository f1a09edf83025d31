"""The powers that a figure can use of itself, and those of the items that it carries."""

from msgspec.structs import replace

from outflank.core.engine.hostility import hostile
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Item, one_fewer
from outflank.core.model.power import Power
from outflank.core.rules.powers.effects import count_use, show
from outflank.core.rules.powers.packet import MISSILE, runs
from outflank.core.rules.powers.verbs import Supply, declare


def _named(item: Item) -> Power:
    assert item.power is not None
    return replace(item.power, name=item.power.name or item.name)


class OwnAndCarried(Supply):
    name = "power"

    def rows(self, scene: Scene, figure: Figure) -> list[Power]:
        if not (figure.powers or figure.items):
            return []
        own = [each for each in figure.powers if each.when == "action" and each.holds_with(figure.conditions)]
        carried = [] if "charmed" in figure.conditions else [_named(each) for each in figure.items if each.power]
        return [each for each in own + carried if runs(scene.rules, each)]

    def lacks(self, scene: Scene, figure: Figure, power: Power) -> Reason | None:
        if power.test and power.test.kind == "together":
            fellows = [each for each in scene.figures if each.able and not hostile(figure, each)]
            there = len([each for each in fellows if power.test in [row.test for row in each.powers]])
            if there < power.test.number:
                return Reason(self.rule_for(power), f"It takes {power.test.number} together, and there are {there}")
        return super().lacks(scene, figure, power)

    def announce(self, step: Step, action: Action, power: Power, where: str) -> None:
        figure = step[action.figure]
        text = f"{figure.name} uses {'its' if power in figure.powers else 'the'} {power.called}{where}."
        show(step, figure.id, power, self.rule_for(power), text, action.target, action.at)

    def pay(self, step: Step, figure: Figure, power: Power) -> None:
        """Counts a use of a power or a wand. An item with no count of uses is used up."""
        if power in figure.powers:
            count_use(step, figure.id, power)
            return
        items = list(figure.items)
        place = next(place for place, each in enumerate(items) if each.power and _named(each) == power)
        item = items[place]
        if item.power and item.power.uses is not None:
            items[place] = replace(item, power=replace(item.power, used=item.power.used + 1))
            step.change(figure.id, items=tuple(items))
        else:
            step.change(figure.id, items=one_fewer(figure.items, place))


declare(MISSILE, OwnAndCarried())
