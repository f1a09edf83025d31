"""A figure's tooltip, as far as the fog allows."""

from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.play.odds import survey
from outflank.core.report import words
from outflank.core.report.sighting import outward_gear, stranger_state
from outflank.gui.base.words import tooltip_text
from outflank.gui.session.controller import Controller


def _full_tooltip(scene: Scene, figure: Figure) -> str:
    gear = ", ".join([words.armament(figure), *words.protection(figure)])
    tags = words.tags(scene, figure)
    health = f"{figure.hp} of {figure.max_hp} hp"
    lines = [
        f"{figure.name}: {words.calling(figure)}, {survey.defence_text(scene, figure)}, {health}",
        gear,
        ", ".join(tag.text for tag in tags),
    ]
    # Without the rules behind its tags, which would cover the fight. The same tags on its card explain them.
    return tooltip_text("\n".join(line for line in lines if line))


def known_tooltip(controller: Controller, figure: Figure) -> str:
    if controller.measured(figure.id):
        return _full_tooltip(controller.known, figure)
    lines = figure.name, outward_gear(figure), stranger_state(figure)
    return tooltip_text("\n".join(filter(None, lines)))
