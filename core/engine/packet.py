"""Packets, their rules and their settings, and the rulebook that a list of them makes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from outflank.core.engine.conditions import Condition
from outflank.core.engine.hooks import EVERY_HOOK, TO_HIT, Hook, Slot
from outflank.core.model.battle import Action, Modifier, titled
from outflank.core.model.figure import Figure
from outflank.core.model.house import RuleSet

if TYPE_CHECKING:
    from outflank.core.engine.attack import Attack
    from outflank.core.engine.scene import Scene
    from outflank.core.engine.step import Step
    from outflank.core.engine.verbs import Verb

F = TypeVar("F")
Task = Callable[["Step", Action], None]


class Reason(NamedTuple):
    """A few words for the referee, with the rule behind them."""

    rule: str
    text: str


def refused_for(condition: Condition, figure: Figure) -> Reason:
    """Why a figure cannot do something that one of its conditions forbids."""
    return Reason(condition.rule, f"{figure.name} {condition.refusal or f'is {condition.name}'}")


@dataclass(frozen=True)
class Setting:
    """An option of a packet, which the referee can set."""

    id: str
    label: str
    choices: tuple[str, ...]  # the default first
    # For a setting that takes any text: tidies it, or raises BadInput.
    read: Callable[[str, RuleSet], str] | None = None
    means: tuple[str, ...] = ()  # each choice in words, for the editor

    @property
    def default(self) -> str:
        """The value that holds until the referee sets another."""
        return self.choices[0]


@dataclass(eq=False)
class Rule:
    """A rule's words, and the functions that carry it out."""

    id: str
    title: str
    text: str
    ruling: str = ""  # what we decided where the source is silent
    crib: str = ""  # its row in the printed tables, as "When: effect"
    replaces: tuple[str, ...] = ()
    explains: tuple[str, ...] = ()  # conditions that it has a say in, though another rule declares them
    steps: tuple[str, ...] = ()  # of the round, for a turn order that has them
    reaction: bool = False  # asks a yes or no, for which a figure can have a habit
    declares: list[Condition] = field(default_factory=list)
    hooks: list[tuple[Hook[Any], Any, str]] = field(default_factory=list)
    lifted: list[Any] = field(default_factory=list)
    verbs: list[Verb] = field(default_factory=list)
    tasks: dict[str, Task] = field(default_factory=dict)

    def on(self, hook: Hook[F], instead_of: F | None = None, only: str = "") -> Callable[[F], F]:
        """Plugs a function into a hook.

        With `only`, an attack's hook is called just for the style of that name, and `FORBID` or `TIMING` just for a
        figure with the condition of that name.
        """

        def register(function: F) -> F:
            """Records the function as plugged into the hook."""
            self.hooks.append((hook, function, only))
            return function

        if instead_of:
            self.lifts(instead_of)
        return register

    def lifts(self, function: object) -> None:
        """Takes another rule's function out of force while this rule is in force."""
        self.lifted.append(function)

    def verb(self, kind: type[Verb]) -> None:
        """Declares a verb. One of the same name from an earlier packet gives way to it."""
        self.verbs.append(kind(self))

    def condition(self, name: str, **effects: Any) -> Condition:
        """Declares a condition, with any other fields of `Condition`. An earlier packet's of that name gives way."""
        condition = Condition(name, self.id, **effects)
        self.declares.append(condition)

        def to_be_hit(scene: Scene, attack: Attack) -> Modifier | None:
            """Gives the condition's modifier to an attack on a figure that has it."""
            has_it = name in attack.target.conditions
            return self.modifier(condition.to_be_hit, f"{titled(name)} target") if has_it else None

        if condition.to_be_hit:
            self.on(TO_HIT)(to_be_hit)
        return condition

    def task(self, name: str) -> Callable[[Task], Task]:
        """A decorator that names a function, so that an action of that name can be queued with `Step.then`."""

        def register(function: Task) -> Task:
            """Records the function under the name."""
            self.tasks[name] = function
            return function

        return register

    def modifier(self, value: int, label: str = "") -> Modifier | None:
        """A modifier that cites this rule, or None for a value of 0. The label defaults to the rule's title."""
        return Modifier(self.id, label or self.title, value) if value else None

    def says(self, text: str) -> Reason:
        """A reason that cites this rule."""
        return Reason(self.id, text)


@dataclass(eq=False)
class Packet:
    """A group of rules and settings that are put in force together."""

    id: str
    title: str
    source: str
    role: Literal["always", "core", "order", "packet"] = "packet"
    needs: str = ""  # the id of the only core that it works with
    switches: bool = False  # whether each of its rules can be switched alone
    gist: str = ""  # what it means for a fight, in a sentence or two; empty if its first rule begins by saying that
    rules: list[Rule] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)

    def rule(self, id: str, title: str, text: str, ruling: str = "", **more: Any) -> Rule:
        """Adds a rule to the packet, and returns it."""
        self.rules.append(Rule(id, title, text, ruling, **more))
        return self.rules[-1]

    def setting(
        self,
        id: str,
        label: str,
        *choices: str,
        read: Callable[[str, RuleSet], str] | None = None,
        means: tuple[str, ...] = (),
    ) -> Setting:
        """Adds a setting to the packet, and returns it. The first choice is the default."""
        self.settings.append(Setting(id, label, choices, read, means))
        return self.settings[-1]


def _by_hook(plugged: list[tuple[Hook[Any], Any, str]], style: str) -> list[tuple[Any, ...]]:
    """The functions that apply to attacks of a style, in a list indexed by hook number."""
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
        self.conditions = {each.name: each for rule in self.in_force.values() for each in rule.declares}
        self.steps = tuple(name for rule in self.in_force.values() for name in rule.steps)
        self.verbs = {verb.name: verb for rule in self.in_force.values() for verb in rule.verbs}
        self.tasks = {name: task for rule in self.in_force.values() for name, task in rule.tasks.items()}
        lifted = [function for rule in self.in_force.values() for function in rule.lifted]
        plugged = [entry for rule in self.in_force.values() for entry in rule.hooks if entry[1] not in lifted]
        self._plugged = plugged
        self._on = _by_hook(plugged, "")
        self._styled = {style: _by_hook(plugged, style) for style in {style for _, _, style in plugged} if style}

    def __getitem__(self, hook: Hook[F]) -> tuple[F, ...]:
        """The functions on a hook, without those that are limited to a style or a condition."""
        return self._on[hook.number]

    def in_style(self, hook: Hook[F], style: str) -> tuple[F, ...]:
        """The functions on a hook that are called for an attack of this style."""
        return (self._styled.get(style, self._on) if style else self._on)[hook.number]

    def for_conditions(self, hook: Hook[F], conditions: frozenset[str]) -> tuple[F, ...]:
        """The functions on a hook that are called for a figure with these conditions."""
        return tuple([each for on, each, only in self._plugged if on is hook and (not only or only in conditions)])

    def about_condition(self, name: str) -> list[str]:
        """The ids of the rules that explain a condition, the most particular last."""
        declaring = self.conditions[name].rule if name in self.conditions else "base.conditions"
        return [declaring, *(rule.id for rule in self.in_force.values() if name in rule.explains)]

    def one(self, slot: Slot[F]) -> F:
        """The function that fills a slot, which is the last that was plugged in."""
        return self[slot][-1]
