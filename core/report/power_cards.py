"""What the cards and the board say about a power that is aimed, and about a gaze."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, get_args

from outflank.core.engine.hostility import hostile
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.english import counted, few_listed
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.model.power import Lingering, Power
from outflank.core.play.odds.victims import Fate, saving_throw
from outflank.core.report.cards import Card, Row, action_title, power_of, save_words
from outflank.core.report.words import hit_points, percent
from outflank.core.rules.classes.turning import TurnUndead, needs_to_turn
from outflank.core.rules.powers.auras import AVERTING, meeting_gaze
from outflank.core.rules.powers.packet import GAZE, rows_of

MOST_NAMED = 4
UNAFFECTED = "unaffected"
Fates = dict[int, Fate]
Measured = Callable[[int], bool]  # whether the numbers of the figure with this id may be shown


def fate_parts(fate: Fate, power: Power | None) -> list[str]:
    """What may become of a figure, the gravest first: 40% dies, loses 7.5 hp."""
    parts = [f"{percent(fate.kill)} dies"] * (fate.kill > 0)
    parts += [f"{percent(fate.states[name])} {name}" for name in sorted(fate.states, key=lambda it: -fate.states[it])]
    if fate.loss and fate.kill < 1:
        parts.append(f"{'loses' if fate.loss > 0 else 'regains'} {hit_points(fate.loss)}")
    return parts or ["in it" if power and power.does in (*get_args(Lingering), "reminder") else UNAFFECTED]


def is_friendly_fire(scene: Scene, action: Action, id: int, fate: Fate) -> bool:
    """Whether an action does a friend harm, be it the user itself."""
    power = power_of(scene, action)
    return not (fate.untouched or hostile(scene[id], scene[action.figure]) or (power and power.kindly))


def friends_caught(scene: Scene, action: Action, found: Fates) -> str:
    """A warning that names the friends whom an action may harm, or ""."""
    names = [scene[id].name for id, fate in found.items() if is_friendly_fire(scene, action, id, fate)]
    return f"It catches {few_listed(names, MOST_NAMED, 'more friends')}" if names else ""


def _victim_row(scene: Scene, action: Action, id: int, fate: Fate, measured: Measured) -> Row:
    figure, cited = scene[id], (scene.rules.verbs[action.name].rule.id,)
    friend = not hostile(figure, scene[action.figure])
    name = figure.name + " (friend)" * friend
    if not measured(id):
        return Row(name, "", cited)
    first, *more = fate_parts(fate, power_of(scene, action))
    more = [part + " on average" * part.endswith(" hp") for part in more]
    note = ", ".join([save_words(fate.save)] * (fate.save is not None) + more)
    tone = 0 if fate.untouched else -1 if is_friendly_fire(scene, action, id, fate) else 1
    return Row(name, first, cited, tone, note=note)


def _summary(found: Fates) -> str:
    """How many of some figures an action kills or afflicts on average, or else what it deals them in all."""
    counts = {"killed": sum(fate.kill for fate in found.values())}
    for name in dict.fromkeys(name for fate in found.values() for name in fate.states):
        counts[name] = sum(fate.states.get(name, 0) for fate in found.values())
    parts = [f"{float(count):.1f} {name}" for name, count in counts.items() if count]
    loss = sum((fate.loss for fate in found.values()), Fraction(0))
    parts = parts or [f"{hit_points(loss)} in all"] * bool(loss)
    return f"{', '.join(parts)}, on average" if parts else ""


def spread_card(scene: Scene, action: Action, found: Fates | Reason | None, measured: Measured) -> Card:
    """The card of a power that falls on several figures. `found` is None while their odds are being worked out."""
    title, about = action_title(scene, action), scene.rules.verbs[action.name].about(scene, action)
    if isinstance(found, Reason):
        return Card(title, about, warnings=(found,))
    if found is None:
        return Card(title, about, "…")
    power, user = power_of(scene, action), scene[action.figure]
    if action.name == TurnUndead.name and all(map(measured, found)):  # it goes by hit dice, which a fog hides
        about = needs_to_turn(scene, user)
    kindly = power is not None and power.kindly
    meant = {id: fate for id, fate in found.items() if hostile(scene[id], user) != kindly}
    ordered = sorted(found, key=lambda id: (not is_friendly_fire(scene, action, id, found[id]), found[id].untouched))
    rows = [_victim_row(scene, action, id, found[id], measured) for id in ordered]
    warning = friends_caught(scene, action, found)
    spared = [id for id, fate in meant.items() if measured(id) and fate_parts(fate, power) == [UNAFFECTED]]
    caught = len(meant) - len(spared)
    count, _, who = (counted(caught, "friend") if kindly else counted(caught, "enemy", "enemies")).partition(" ")
    summary = _summary(meant) if all(map(measured, meant)) else ""
    return Card(
        title,
        about,
        count,
        (f"{who} caught" + f", {len(spared)} {UNAFFECTED}" * bool(spared), summary),
        (Row("Who is in it", heading=True), *rows) if rows else (),
        (Reason(scene.rules.verbs[action.name].rule.id, warning),) * bool(warning),
        saves=any(fate.save is not None for fate in found.values()),
        futile=bool(spared) and not caught,
    )


class Gaze(NamedTuple):
    """One figure that would meet another's gaze, as things stand."""

    gazer: Figure
    victim: Figure
    save: int | None

    @property
    def averted(self) -> bool:
        return AVERTING in self.victim.conditions


def gazes(scene: Scene) -> list[Gaze]:
    return [
        Gaze(gazer, victim, saving_throw(scene, gazer, power, victim))
        for gazer in scene.figures
        if gazer.powers and gazer.able
        for power in rows_of(scene.rules, gazer, "gaze")
        for victim in meeting_gaze(scene, gazer, power)
    ]


def gaze_words(gaze: Gaze, measured: Measured) -> str:
    """What stands between a figure and a gaze: its averted eyes, or its save."""
    if gaze.averted:
        return "looks away"
    return save_words(gaze.save) if measured(gaze.gazer.id) and measured(gaze.victim.id) else "meets the gaze"


def gaze_rows(scene: Scene, figure: Figure, measured: Measured) -> list[Row]:
    """Who meets a figure's gaze, and whose it meets."""
    found, cited = scene.remembered(gazes), (GAZE.id,)
    own = [Row(each.victim.name, gaze_words(each, measured), cited) for each in found if each.gazer.id == figure.id]
    met = [
        Row(f"In {each.gazer.name}’s gaze", gaze_words(each, measured), cited, -1, True)
        for each in found
        if each.victim.id == figure.id
    ]
    return [*met, *[Row("In its gaze", "", cited, heading=True)] * bool(own), *own]
