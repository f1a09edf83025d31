"""A figure's tooltip, as far as the fog allows."""

from outflank.core.model.figure import Figure
from outflank.core.report.sighting import outward_gear, outward_state
from outflank.gui.base.words import tooltip
from outflank.gui.board.explain import figure_tooltip
from outflank.gui.session.controller import Controller


def known_tooltip(controller: Controller, figure: Figure) -> str:
    if controller.measured(figure.id):
        return figure_tooltip(controller.known, figure)
    lines = figure.name, outward_gear(figure), outward_state(figure)
    return tooltip(controller.known.rules, (), "\n".join(filter(None, lines)))
