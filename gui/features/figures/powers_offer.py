"""The line over the board that offers a classic monster's powers to figures that have only its name."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QMenu

from outflank.core.english import kind_of, kinds_counted, listed
from outflank.core.files.classic_powers import with_classic_powers, worth_asking
from outflank.core.model.figure import Figure
from outflank.gui.base.words import caption
from outflank.gui.shell import Shell
from outflank.gui.widgets.notice_bar import NoticeBar


def _offers(figures: Iterable[Figure]) -> list[Figure]:
    """Those of some figures that could be given powers, as they would then be."""
    return [changed for each in figures if not each.down and (changed := with_classic_powers(each))]


def _gains(figure: Figure) -> list[str]:
    rows = list(dict.fromkeys(row.called for row in figure.powers if not row.during))
    return rows or [*figure.kinds, *["immunities"] * bool(figure.immune)]


class PowersOffer(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._controller = shell.controller
        self.notice = NoticeBar(shell.over_board, "Powers from the bestiary")
        self._declined: set[str] = set()  # kinds of figure, in this battle
        self._shown = ""
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._refresh)
        self._controller.loaded.connect(self._declined.clear)
        shell.board.installEventFilter(self)
        self._controller.view_changed.connect(self._hide_in_fog)
        shell.events.figure_menu.connect(self._add_to_figure_menu)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Begin only once the board is painted, so that reading the bestiary does not slow the launch."""
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            self._controller.changed.connect(self._soon.start)
            self._soon.start()
        return False

    def _offered(self) -> list[Figure]:
        controller, battle = self._controller, self._controller.battle
        if controller.fog or controller.sample_fight or controller.game.visiting or battle.over:
            return []
        open_to_it = [each for each in battle.figures if kind_of(each.name) not in self._declined]
        return [each for each in _offers(open_to_it) if worth_asking(each)]

    def _hide_in_fog(self) -> None:
        if self._controller.fog:
            self._refresh()

    def _refresh(self) -> None:
        by_gains: dict[str, list[str]] = {}
        for figure in self._offered():
            by_gains.setdefault(listed(_gains(figure)), []).append(figure.name)
        text = "; ".join(f"{kinds_counted(names)} ({gains})" for gains, names in by_gains.items())
        if not text:
            self.notice.hide()
        elif text != self._shown:
            answers = {"Give them these powers": lambda: self._give(self._offered()), "No thanks": self._decline}
            self.notice.ask(f"The bestiary has powers for {text}.", answers)
        self._shown = text

    def _decline(self) -> None:
        self._declined.update(kind_of(each.name) for each in self._offered())
        self._refresh()

    def _give(self, figures: list[Figure]) -> None:
        changed = {each.id: each for each in figures}
        self._controller.edit(
            f"Powers from the bestiary for {kinds_counted(each.name for each in figures)}",
            lambda scene: replace(
                scene.battle, figures=tuple(changed.get(each.id, each) for each in scene.battle.figures)
            ),
        )

    def _add_to_figure_menu(self, menu: QMenu, id: int) -> None:
        for figure in _offers([self._controller.game.scene[id]]):
            menu.addAction(caption(f"Give it the bestiary’s {listed(_gains(figure))}"), partial(self._give, [figure]))
