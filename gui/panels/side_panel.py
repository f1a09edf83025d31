"""The space beside the board, which holds the cards until a feature shows a panel in their place."""

from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget


class SidePanel(QStackedWidget):
    """Holds the cards, or a feature's panel. It must be the last part of a splitter, after the board's."""

    def __init__(self, cards: QWidget) -> None:
        super().__init__()
        self._cards = cards
        self._borrowed = 0  # pixels, from the board
        self.addWidget(cards)

    def open(self, panel: QWidget, width: int = 0) -> None:
        """Show a panel, at least so wide."""
        if self.indexOf(panel) < 0:
            self.addWidget(panel)
        self.setCurrentWidget(panel)
        # A stack is as wide as its widest page needs, unless the others are ignored.
        for page in filter(None, map(self.widget, range(self.count()))):
            policy = QSizePolicy.Policy.Preferred if page is panel else QSizePolicy.Policy.Ignored
            page.setSizePolicy(policy, policy)
        self.widen_to(width)

    def show_cards(self) -> None:
        self.open(self._cards)

    def widen_to(self, width: int) -> None:
        """Take room from the board, having first given back what was taken before."""
        splitter = self.parentWidget()
        assert isinstance(splitter, QSplitter)
        *others, board, own = splitter.sizes()
        before, self._borrowed = self._borrowed, max(0, width - (own - self._borrowed))
        splitter.setSizes([*others, board + before - self._borrowed, own - before + self._borrowed])
