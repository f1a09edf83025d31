"""Packets, their rules and their settings, and the rulebook that a list of them makes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from outflank.core.engine.hooks import EVERY_HOOK, Hook, Slot
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.house import RuleSet

if TYPE_CHECKING:
    from outflank.core.engine.step import Step
    from outflank.core.engine.verbs import Verb

F = TypeVar("F")
V = TypeVar("V", bound="Verb")
Task = Callable[["Step", Action], None]


class Reason(NamedTuple):
    """A few words for the referee, with the rule behind them."""

    rule: str
    text: str


@dataclass(frozen=True)
class Setting:
    id: str
    label: str
    choices: tuple[str, ...]  # the default first
    # For a setting that takes any text: tidies it, or raises BadInput.
    read: Callable[[str, RuleSet], str] | None = None

    @property
    def default(self) -> str:
        return self.choices[0]


@dataclass(eq=False)
class Rule:
    """A rule's words, and the functions that carry it out."""

    id: str
    title: str
    text: str
    ruling: str = ""  # what we decided where the source is silent
    crib: str = ""  # its line among the modifiers on the printed summary
    replaces: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()  # those that it explains
    steps: tuple[str, ...] = ()  # of the round, for a turn order that has them
    reaction: bool = False  # asks a yes or no, for which a figure can have a habit
    hooks: list[tuple[Hook[Any], Any, str]] = field(default_factory=list)
    lifted: list[Any] = field(default_factory=list)
    verbs: list[Verb] = field(default_factory=list)
    tasks: dict[str, Task] = field(default_factory=dict)

    def on(self, hook: Hook[F], instead_of: F | None = None, style: str = "") -> Callable[[F], F]:
        """With a `style`, it is called only for attacks in that style."""

        def register(function: F) -> F:
            self.hooks.append((hook, function, style))
            return function

        if instead_of:
            self.lifts(instead_of)
        return register

    def lifts(self, function: object) -> None:
        """Take another rule's function out of force while this rule is in."""
        self.lifted.append(function)

    def verb(self, kind: type[V]) -> type[V]:
        """Offer an action. One of the same name from an earlier packet gives way to it."""
        self.verbs.append(kind(self))
        return kind

    def task(self, name: str) -> Callable[[Task], Task]:
        """Name a step that can be queued with `Step.then`."""

        def register(function: Task) -> Task:
            self.tasks[name] = function
            return function

        return register

    def modifier(self, value: int, label: str = "") -> Modifier | None:
        return Modifier(self.id, label or self.title, value) if value else None

    def says(self, text: str) -> Reason:
        return Reason(self.id, text)


@dataclass(eq=False)
class Packet:
    id: str
    title: str
    source: str
    role: Literal["always", "core", "order", "packet"] = "packet"
    needs: str = ""  # the id of the only core that it works with
    switches: bool = False  # whether each of its rules can be switched alone
    rules: list[Rule] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)

    def rule(self, id: str, title: str, text: str, ruling: str = "", **more: Any) -> Rule:
        self.rules.append(Rule(id, title, text, ruling, **more))
        return self.rules[-1]

    def setting(self, id: str, label: str, *choices: str, read: Callable[[str, RuleSet], str] | None = None) -> Setting:
        self.settings.append(Setting(id, label, choices, read))
        return self.settings[-1]


def _by_hook(plugged: list[tuple[Hook[Any], Any, str]], style: str) -> list[tuple[Any, ...]]:
    found: list[tuple[Any, ...]] = [()] * len(EVERY_HOOK)
    for hook, function, only in plugged:
        if only in ("", style) and function not in found[hook.number]:
            found[hook.number] += (function,)
    return found


class Rulebook:
    """The rules in force, sorted by hook."""

    def __init__(self, ruleset: RuleSet, rules: Iterable[Rule], settings: Iterable[Setting]) -> None:
        offered = list(rules)
        replaced = {id for rule in offered for id in rule.replaces}
        self.in_force = {rule.id: rule for rule in offered if rule.id not in replaced}
        self.settings = {setting.id: setting.default for setting in settings} | dict(ruleset.settings)
        self.rear_from = 157.5 if self.settings["grid.arcs"] == "3-4-1" else 112.5  # degrees
        self.alternate_diagonals = self.settings["grid.diagonals"] == "5-10-5"
        self.weapons = {kind.name: kind for kind in ruleset.weapons}
        self.armors = {kind.name: kind for kind in ruleset.armors}
        self.spells = {spell.name: spell for spell in ruleset.spells}
        self.conditions = {name: rule for rule in self.in_force.values() for name in rule.conditions}
        self.steps = tuple(name for rule in self.in_force.values() for name in rule.steps)
        self.verbs = {verb.name: verb for rule in self.in_force.values() for verb in rule.verbs}
        self.tasks = {name: task for rule in self.in_force.values() for name, task in rule.tasks.items()}
        lifted = [function for rule in self.in_force.values() for function in rule.lifted]
        plugged = [entry for rule in self.in_force.values() for entry in rule.hooks if entry[1] not in lifted]
        self._on = _by_hook(plugged, "")
        self._styled = {style: _by_hook(plugged, style) for style in {style for _, _, style in plugged} if style}

    def __getitem__(self, hook: Hook[F]) -> tuple[F, ...]:
        return self._on[hook.number]

    def in_style(self, hook: Hook[F], style: str) -> tuple[F, ...]:
        return (self._styled.get(style, self._on) if style else self._on)[hook.number]

    def one(self, slot: Slot[F]) -> F:
        return self[slot][-1]
