"""The menu of one figure."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from outflank.core.board.squares import FACINGS
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import TACTICS, Figure, Habit
from outflank.core.play.setup.rulings import with_condition, without_condition
from outflank.core.report.words import condition_words
from outflank.core.rules.rulesets import settable_conditions
from outflank.gui.base.words import caption, tooltip
from outflank.gui.session.controller import Controller

TACTICS_WORDS = {
    "skilled": "plays the rules in force",
    "plain": "goes for the nearest",
    "berserk": "never minds a wound",
    "cautious": "slow to expose itself",
    "skirmisher": "keeps its distance",
    "guard": "holds its post",
    "mindless": "no doors, no reactions",
    "random": "a secret temperament",
}


def _tick(menu: QMenu, text: str, on: bool, chosen: Callable[[], object]) -> QAction:
    entry = menu.addAction(text, chosen)
    entry.setCheckable(True)
    entry.setChecked(on)
    return entry


def add_who_plays(menu: QMenu, title: str, controller: Controller, figures: list[Figure]) -> QMenu:
    """Add a submenu that hands figures to a bot, or takes them back."""
    submenu, ids = menu.addMenu(caption(title)), {figure.id for figure in figures}
    _tick(submenu, "You", not any(each.bot for each in figures), partial(controller.hand_over, ids, False))
    bots = all(each.bot for each in figures)
    _tick(submenu, "A bot", bots, partial(controller.hand_over, ids, True))
    submenu.addSection("A bot that is")
    for name in TACTICS:
        ticked = bots and all(each.tactics == name for each in figures)
        _tick(submenu, f"{titled(name)}\t{TACTICS_WORDS[name]}", ticked, partial(controller.hand_over, ids, True, name))
    return submenu


def add_real_dice(menu: QMenu, title: str, controller: Controller, figures: list[Figure]) -> QAction:
    on = all(each.real_dice for each in figures)
    return _tick(menu, caption(title), on, partial(controller.use_real_dice, {each.id for each in figures}, not on))


def add_conditions(menu: QMenu, controller: Controller, figure: Figure) -> None:
    """Add a tick for each condition that the figure has or can be given, and an entry for any other."""

    def change(ruling: Callable[[Scene, int, str], tuple[str, Battle]], name: str) -> None:
        label, battle = ruling(controller.game.scene, figure.id, name)
        controller.edit(label, lambda _: battle)

    book = controller.game.scene.rules
    menu.setToolTipsVisible(True)
    for name in dict.fromkeys((*settable_conditions(controller.battle.rules), *sorted(figure.conditions))):
        has = name in figure.conditions
        toggle = partial(controller.succeeds, partial(change, without_condition if has else with_condition, name))
        entry = _tick(menu, caption(titled(condition_words(figure, name))), has, toggle)
        entry.setToolTip(tooltip(book, book.about_condition(name)))
    menu.addSeparator()
    menu.addAction("For a time, or a new one…", lambda: controller.condition_wanted.emit(figure.id))


def figure_menu(parent: QWidget, controller: Controller, actions: dict[str, QAction], figure: Figure) -> QMenu:
    """Make the menu of one figure. Its entries are made when it opens, since most such menus never do."""
    menu = QMenu(parent)
    menu.aboutToShow.connect(partial(_fill, menu, controller, actions, figure))
    return menu


def _fill(menu: QMenu, controller: Controller, actions: dict[str, QAction], figure: Figure) -> None:
    controller.select(figure.id)  # the window's commands go to the target, if there is one
    if not menu.isEmpty():  # clearing it instead would take the window's own actions with it
        return
    book, figure = controller.game.scene.rules, controller.game.scene[figure.id]
    menu.addActions([actions[name] for name in ("edit", "copy", "delete") if controller.refereeing])
    menu.addSeparator()
    facings = menu.addMenu("Face")
    for facing, name in enumerate(FACINGS):
        _tick(facings, name, facing == figure.facing, partial(controller.face, figure, facing))

    if controller.refereeing:
        menu.addActions([actions[name] for name in ("put", "hit-points", "saves")])
        add_conditions(menu.addMenu("Conditions"), controller, figure)
        _tick(menu, "Hidden from the players", figure.hidden, partial(controller.hide, {figure.id}, not figure.hidden))
    menu.addSeparator()

    figures = controller.battle.figures
    side = [each for each in figures if each.side == figure.side]
    add_real_dice(menu, "Real dice", controller, [figure])
    add_real_dice(menu, f"Real dice for {titled(figure.side)}", controller, side)
    add_who_plays(menu, "Who plays it", controller, [figure])
    if figure.group:
        group = [each for each in figures if (each.side, each.group) == (figure.side, figure.group)]
        add_who_plays(menu, f"Who plays {figure.group}", controller, group)
    add_who_plays(menu, f"Who plays {titled(figure.side)}", controller, side)

    asking = [rule for rule in book.in_force.values() if rule.reaction]
    reactions = menu.addMenu("Reactions")
    reactions.setEnabled(bool(asking))
    for rule in asking:
        habits = reactions.addMenu(f"{rule.title}: {figure.habit(rule.id)}")
        for habit in get_args(Habit):
            label = f"{figure.name}, {rule.title.lower()}: {habit}"
            change = partial(controller.set_habits, label, {figure.id}, figure.with_habit(rule.id, habit))
            _tick(habits, titled(habit), habit == figure.habit(rule.id), change)
    reactions.addSeparator()
    label = f"{titled(figure.side)} all react as {figure.name} does"
    reactions.addAction(
        "The same for the whole side", partial(controller.set_habits, label, {each.id for each in side}, figure)
    )
