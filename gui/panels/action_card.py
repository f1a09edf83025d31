"""The card for the action in view: the number needed, every modifier, the exact odds, and Roll."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Offer, offers
from outflank.core.model.battle import Action
from outflank.core.model.dice import signed
from outflank.core.play.odds.actions import odds_in_time
from outflank.core.play.odds.victims import fates
from outflank.core.report import cards
from outflank.core.report.power_cards import spread_card
from outflank.core.work import Work
from outflank.gui.base import glyphs, theme
from outflank.gui.base.idle import IdleRunner, work_on
from outflank.gui.base.words import caption, plain_label, tooltip
from outflank.gui.panels.card_options import CardOption, CardOptions
from outflank.gui.panels.chart import DamageChart
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.controls import unfocused, with_name
from outflank.gui.widgets.die_field import DieField
from outflank.gui.widgets.rows import CardRows

MOST_BONUS = 20
T = TypeVar("T")


def _remembered(work: Callable[[Scene, Action], Work[T]], scene: Scene, action: Action) -> Work[T]:
    if (work, action) not in scene.memo:
        scene.memo[work, action] = yield from work(scene, action)
    found: T = scene.memo[work, action]
    return found


class _Stepper(QWidget):
    """A small number with a minus and a plus."""

    def __init__(self, label: str, name: str, nudged: Callable[[int], object]) -> None:
        super().__init__()
        self.number = plain_label(bold=True)
        self.less, self.more = (unfocused(with_name(f"{name} {way} one", QToolButton())) for way in ("minus", "plus"))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        for widget in (plain_label(label, theme.BLUE), self.less, self.number, self.more):
            row.addWidget(widget)
        for nudge, glyph, by in ((self.less, "minus", -1), (self.more, "plus", 1)):
            nudge.setIcon(glyphs.icon(glyph, theme.BLUE))
            nudge.setStyleSheet("padding: 3px 1px")
            nudge.clicked.connect(lambda _=False, by=by: nudged(by))
        self.setToolTip(f"{name}, for this action alone")


class ActionCard(QWidget):
    settled = Signal()  # all its odds are in

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._shown: object = None
        self._pair: object = None
        self.idle = IdleRunner(self)
        self.card = cards.Card("")
        self.title = plain_label(scale=1.25, bold=True, wrap=True)
        self.subtitle = plain_label(colour=theme.MUTED, wrap=True)
        self.headline = plain_label(colour=theme.GREEN, scale=2.5, bold=True)
        self.needs, self.outcome = plain_label(), plain_label(colour=theme.MUTED, wrap=True)
        self.warning = plain_label(colour=theme.RED, wrap=True)
        self.rows, self.chart, self.options = CardRows(controller), DamageChart(), CardOptions(controller)
        self.to_hit = _Stepper("To hit", "Free modifier to hit", lambda by: self._nudge(by, 0))
        self.damage = _Stepper("Damage", "Free modifier to damage", lambda by: self._nudge(0, by))
        self.roll = button("", controller.roll, main=True)
        self.roll.setMinimumHeight(32)
        self.d20 = DieField("or type a d20")
        self.by_hand = button("Real dice", partial(controller.roll, True), "Type in each roll, the saves among them")
        self.allow = button("Allow it anyway", self._allow, "The referee’s word, which the log records (Y)")
        self._lay_out()
        self.d20.textChanged.connect(self._typed)
        self.d20.returnPressed.connect(controller.roll)
        self.options.picked.connect(controller.pin)
        controller.view_changed.connect(self._follow_the_die)
        controller.refused.connect(self.d20.selectAll)

    def _nudge(self, to_hit: int, damage: int) -> None:
        controller = self._controller
        wanted = controller.bonus + to_hit, controller.damage_bonus + damage
        controller.set_bonus(*(max(-MOST_BONUS, min(MOST_BONUS, each)) for each in wanted))

    def _lay_out(self) -> None:
        self._numbers, self._free, self._buttons = QWidget(), QWidget(), QWidget()
        numbers = QGridLayout(self._numbers)
        numbers.setSpacing(0)
        numbers.setHorizontalSpacing(12)
        numbers.addWidget(self.headline, 0, 0, 2, 1)
        numbers.addWidget(self.needs, 0, 1, Qt.AlignmentFlag.AlignBottom)
        numbers.addWidget(self.outcome, 1, 1, Qt.AlignmentFlag.AlignTop)
        numbers.setColumnStretch(1, 1)
        free = QHBoxLayout(self._free)
        free.addWidget(self.to_hit)
        free.addStretch(1)
        free.addWidget(self.damage)
        buttons = QHBoxLayout(self._buttons)
        buttons.addWidget(self.roll, 3)
        buttons.addWidget(self.d20, 2)
        buttons.addWidget(self.by_hand, 2)
        self._details = QWidget()
        details, column = QVBoxLayout(self._details), QVBoxLayout(self)
        # The buttons stand above all that changes in height, so that they stay under the pointer.
        for part in (
            self.title,
            self.subtitle,
            self._numbers,
            self._buttons,
            self.warning,
            self._free,
            self.allow,
            self.rows,
            self.chart,
        ):
            details.addWidget(part)
        details.addStretch(1)
        details.setSpacing(5)
        column.addWidget(self._details)
        column.addWidget(self.options)
        for layout in (numbers, free, buttons, details, column):
            layout.setContentsMargins(0, 0, 0, 0)

    def _typed(self) -> None:
        self._controller.set_d20(self.d20.number)

    def _follow_the_die(self) -> None:
        if self._controller.d20 is None and self.d20.number is not None:
            self.d20.clear()

    def show_action(self, action: Action | None) -> None:
        scene = self._controller.scene.remembered(cards.before_the_blow)
        shown = scene, action, self._controller.target, bool(self._controller.intercept)
        if shown != self._shown:
            self._shown = shown
            # The list stays while only the choice in it changes, and must not outlive its pair of figures.
            pair = action and (action.figure, action.target, scene)
            if pair != self._pair:
                self._pair = pair
                self.options.show_options(())
            # Nor may it slide from under the pointer when a shorter card takes this one's place.
            self._details.setMinimumHeight(self._details.height() if self.options.options else 0)
            self.idle.start(self._start(scene, action) if action else None)

    def _is_aimed(self, action: Action) -> bool:
        return action.at is not None or action.target is not None or self._controller.verb_of(action).aim == "nothing"

    def _start(self, scene: Scene, action: Action) -> Iterator[object] | None:
        """Show as much of the card as is quickly found, and return the work that is left."""
        if not self._is_aimed(action):
            self._show(scene, action, cards.unaimed_card(scene, action))
        elif action.target is not None:
            ready = work_on(self._main(scene, action))
            if not ready:
                self._show(scene, action, cards.early_card(scene, action))
            return self._working(scene, action, ready)
        elif not self._controller.verb_of(action).spreads(scene, action):
            self._show(scene, action, cards.throw_card(scene, action))
        elif not work_on(job := self._spreading(scene, action)):
            self._show(scene, action, spread_card(scene, action, None, self._controller.measured))
            return job
        return None

    def _spreading(self, scene: Scene, action: Action) -> Iterator[object]:
        found = yield from _remembered(fates, scene, action)
        self._show(scene, action, spread_card(scene, action, found, self._controller.measured))
        self._controller.odds_found.emit()

    def _main(self, scene: Scene, action: Action) -> Iterator[object]:
        found = yield from _remembered(odds_in_time, scene, action)
        self._show(scene, action, cards.attack_card(scene, action, found))

    def _working(self, scene: Scene, action: Action, ready: bool) -> Iterator[object]:
        assert action.target is not None
        if not ready:
            yield from self._main(scene, action)
        listed = []
        for offer in offers(scene, scene[action.figure], scene[action.target]):
            use = replace(offer.action, modifiers=action.modifiers)
            found = yield from _remembered(odds_in_time, scene, use)
            reason = found if isinstance(found, Reason) else offer.refusal and self._refusal(offer)
            chance, effect = ("", "") if isinstance(found, Reason) else cards.option_summary(scene, use, found)
            cited = (offer.verb.rule.id, *([reason.rule] if reason else []))
            effect, chosen = reason.text if reason else effect, (use.name, use.number) == (action.name, action.number)
            listed.append(CardOption(offer.action, offer.label, chance, effect, cited, not reason, chosen))
            yield None
        if not self._controller.game.request:
            self.options.show_options(sorted(listed, key=lambda option: (not option.usable, not option.chance)))
        self.settled.emit()

    def _refusal(self, offer: Offer) -> Reason | None:
        return offer.refusal if self._controller.trial else self._controller.refusal(offer.action)

    def _allow(self) -> None:
        if action := self._controller.subject:
            self._controller.allow(action, self._controller.d20)

    def _show(self, scene: Scene, action: Action, card: cards.Card) -> None:
        controller, self.card = self._controller, card
        warnings, aimed = list(card.warnings), self._is_aimed(action)
        refused = controller.refusal(action) if aimed and not (controller.trial or controller.game.request) else None
        chosen = (action.figure, action.target) == (controller.selected, controller.target)
        waivable = refused and chosen and controller.may_allow(action)
        if refused and card.headline:
            warnings.append(refused)
        for label, text in (
            (self.title, card.title),
            (self.subtitle, card.subtitle),
            (self.headline, card.headline),
            (self.needs, card.lines[0]),
            (self.outcome, card.lines[1]),
            (self.warning, "\n".join(f"{reason.text}." for reason in warnings)),
            (self.to_hit.number, signed(controller.bonus)),
            (self.damage.number, signed(controller.damage_bonus)),
        ):
            label.setText(text)
        self.headline.set_colour(theme.RED if card.futile else theme.GREEN)
        self.title.setToolTip(tooltip(scene.rules, [controller.verb_of(action).rule.id]))
        self.warning.setToolTip(tooltip(scene.rules, (reason.rule for reason in warnings)))
        self.rows.show_rows(card.rows)
        self.chart.show_damage(card.damage, card.fatal, card.exact)
        verb = "Roll" if card.rolls or card.saves else controller.verb_of(action).label(scene, action)
        self.roll.setText("Plan this" if controller.intercept else caption(verb))
        self.roll.setEnabled(aimed and not refused and not controller.game.request)
        for widget, visible in (
            (self.subtitle, card.subtitle),
            (self._numbers, card.headline),
            (self.warning, warnings),
            (self.allow, waivable),
            (self._buttons, (card.headline or card.rolls) and not controller.game.request),
            (self._free, card.rolls and not (controller.game.request or controller.game.iron)),
            (self.damage, card.fatal),
            (self.d20, card.rolls),
            (self.by_hand, card.saves and not controller.intercept),
        ):
            if widget.isHidden() == bool(visible):
                widget.setVisible(bool(visible))
