"""What the cards beside the board say about an action."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import square_name
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, AttackOdds, Grade, damage_formula, total
from outflank.core.engine.blow import BLOW
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import path_feet
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import refusal
from outflank.core.model.battle import Action, Modifier, titled
from outflank.core.model.dice import signed
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.model.power_words import sentence
from outflank.core.play.odds.actions import BlockOdds, Odds, block_odds, first_blow, stage_for
from outflank.core.play.odds.victims import saving_throw
from outflank.core.report.words import armament, percent
from outflank.core.rules.powers.holds import CLINGING
from outflank.core.rules.powers.packet import rule_of
from outflank.core.rules.powers.riders import carried_by
from outflank.core.rules.powers.targets import unaffected

_FROM = {"front": "from the front", "flank": "from the flank", "rear": "from behind"}


class Row(NamedTuple):
    label: str
    value: str = ""
    rules: tuple[str, ...] = ()
    tone: int = 0  # 1 is good for whoever acts, and −1 bad
    heading: bool = False
    note: str = ""  # a sentence or two under it
    hint: str = ""  # more words, for its tooltip
    boxes: tuple[bool, ...] = ()  # one for each use, ticked when it is spent
    cells: tuple[tuple[str, str], ...] = ()  # labelled numbers side by side, under it
    key: tuple[str, int] | None = None  # what a click on one of its boxes or cells is about


class Card(NamedTuple):
    title: str
    subtitle: str = ""
    headline: str = ""
    lines: tuple[str, str] = ("", "")  # beside the headline
    rows: tuple[Row, ...] = ()
    warnings: tuple[Reason, ...] = ()
    damage: tuple[tuple[int, Fraction], ...] = ()
    fatal: int = 0  # the loss that drops the target
    rolls: bool = False  # whether it opens with a d20
    saves: bool = False  # whether its victims roll saves, which may be typed instead
    futile: bool = False  # it can do its target no harm
    exact: bool = True  # False if its damage comes from a sample


def power_of(scene: Scene, action: Action) -> Power | None:
    """The row that an action uses, if it is a power, a spell or an item's."""
    return scene.rules.verbs[action.name].row(scene, action)


def save_words(need: int | None) -> str:
    if need is None:
        return "no save"
    return "cannot save" if need > 20 else "always saves" if need < 2 else f"saves on {need}+"


def route_of(scene: Scene, action: Action) -> Path | None:
    stage, verb = stage_for(scene, action), scene.rules.verbs[action.name]
    return verb.route(stage, action) if verb.travels and not refusal(stage, action) else None


def move_warnings(scene: Scene, figure: Figure, path: Path) -> list[Reason]:
    return [reason for warn in scene.rules[hooks.MOVE_WARNING] if (reason := warn(scene, figure, path))]


def over_an_ally(scene: Scene, figure: Figure, target: Figure) -> bool:
    allies = (ally for ally in scene.near(figure, 1) if not hostile(ally, figure))
    x, y = ((mine + theirs) / 2 for mine, theirs in zip(figure.centre, target.centre, strict=True))
    return any(max(abs(ally.centre[0] - x), abs(ally.centre[1] - y)) <= ally.size / 2 for ally in allies)


def _term(term: Modifier, good: int = 1) -> Row:
    return Row(term.label, signed(term.value), (term.rule,), good if term.value > 0 else -good)


def _attack_rows(scene: Scene, first: AttackOdds) -> list[Row]:
    base, *others = sorted(first.defence, key=lambda term: -term.value)
    defence = total(first.defence)
    rows = [Row(f"Against {scene.rules.one(hooks.NOTATION)(defence)}", str(defence), (base.rule,), heading=True)]
    if others or first.attack.target.ac is None:
        rows += [Row(base.label, str(base.value), (base.rule,)), *(_term(term, -1) for term in others)]
    return rows + own_rows(scene, first)


def own_rows(scene: Scene, first: AttackOdds, measured: bool = True) -> list[Row]:
    """The attacker's part of a card: what is added to the d20, and the damage. A Glance needs a `measured` foe."""
    rows = [Row("Added to the d20", signed(total(first.to_hit)), ("base.attack-bonus",), heading=True)]
    rows += [_term(term) for term in first.to_hit if term.value or not term.damage]
    if odd := first.on_odd:
        cited = ("off-hand.two-weapons",)
        rows.append(Row(f"On odd rolls, with the {odd.attack.arms}", signed(total(odd.to_hit)), cited))
    if measured and (glances := first.hit_table.grades.count(Grade.GLANCE)):
        rows.append(Row("Chance of a Glance", percent(Fraction(glances, 20)), ("ultrablue.grades",)))
    return (
        rows
        + _damage_rows(scene, first.attack, "Damage")
        + (_damage_rows(scene, odd.attack, "Damage on odd rolls") if odd else [])
    )


def _damage_rows(scene: Scene, attack: Attack, heading: str) -> list[Row]:
    notes = [
        Row(note.text, "", (note.rule,)) for rule in scene.rules[hooks.DAMAGE_NOTE] if (note := rule(scene, attack))
    ]
    if attack.exact is not None:
        return [Row(heading, str(attack.exact or ""), heading=True), *notes] if notes or attack.exact else []
    formula = damage_formula(scene, attack)
    if formula.harmless:
        return [Row(heading, "none", ("base.harmless",), heading=True)]
    times = f" × {formula.times}" if formula.multiplier else ""
    dice = f"{formula.dice}{times}" + f" {signed(formula.bonus)}" * bool(formula.bonus)
    first_of_many = attack.weapon is None and attack.attacker.routine > 1
    rows = [Row(heading + f", {attack.arms}" * first_of_many, dice, ("base.weapon-dice",), heading=True)]
    if formula.multiplier:
        rows.append(Row(formula.multiplier.label, f"× {formula.times}", (formula.multiplier.rule,), 1))
    rows += map(_term, formula.bonuses)
    for term in formula.reductions:
        rows.append(Row(term.label, f"{signed(-term.value)} a die", (term.rule,), -1 if term.value > 0 else 1))
    return rows + notes


def action_title(scene: Scene, action: Action) -> str:
    label = scene.rules.verbs[action.name].label(scene, action)
    if action.target is None:
        return f"{scene[action.figure].name}: {label}"
    figure, target = scene[action.figure].name, scene[action.target].name
    phrase = {"Attack": "attacks", "Shoot": "shoots at", "Throw": "throws at", "Charge": "charges"}.get(label)
    return f"{figure} {phrase} {target}" if phrase else f"{figure} on {target}: {label.lower()}"


def _power_rows(scene: Scene, figure: Figure, target: Figure, powers: Iterable[Power], heading: str) -> list[Row]:
    """A row for each power that an action brings to bear, with the target's save against it."""
    rows = []
    for power in dict.fromkeys(powers):
        need = saving_throw(scene, figure, power, target)
        words = "no effect" if unaffected(scene, power, target) else save_words(need)
        rows.append(Row(titled(power.called), words, (rule_of(power).id,), note=sentence(replace(power, uses=None))))
    return [Row(heading, heading=True), *rows] if rows else []


def _routine(figure: Figure) -> str:
    alike = len(set(figure.attacks)) == 1 and figure.attacks[0].count
    return f"{figure.routine} attacks " + (f"of {figure.attacks[0]}" if alike else f"({armament(figure)})")


def _riders(scene: Scene, attack: Attack, routine: bool) -> list[Power]:
    numbers = range(attack.number, attack.attacker.routine) if routine else (attack.number,)
    return [power for number in numbers for power in carried_by(scene, attack.changed(number=number))]


def _outcomes(found: Odds) -> list[tuple[Fraction, str]]:
    """The chance of each thing that may come of an action besides wounds, the likeliest first, and then of a kill."""
    effects = sorted(((chance, name) for name, chance in found.effects.items()), key=lambda each: -each[0])
    return effects + [(found.kill, "to kill")] * any(loss > 0 for loss in found.damage)


def _in_words(outcomes: Iterable[tuple[Fraction, str]], exact: bool = True) -> str:
    return "about " * (not exact) + ", ".join(f"{percent(chance)} {name}" for chance, name in outcomes)


def _average(found: Odds) -> float:
    return float(sum(loss * chance for loss, chance in found.damage.items()))


def _chart(found: Odds) -> tuple[tuple[int, Fraction], ...]:
    return tuple(found.damage.items()) if min(found.damage) >= 0 < max(found.damage) else ()


def _unrolled_card(scene: Scene, action: Action, power: Power, found: Odds) -> Card:
    """The card of a power that is aimed at a figure and needs no roll to hit."""
    assert action.target is not None
    figure, target = scene[action.figure], scene[action.target]
    title, about = action_title(scene, action), scene.rules.verbs[action.name].about(scene, action)
    need, outcomes = saving_throw(scene, figure, power, target), _outcomes(found)
    if power.does == "reminder":
        return Card(title, about, "?", ("The referee says what comes of it", f"{target.name}: {save_words(need)}"))
    if _average(found) < 0:
        return Card(title, about, f"{-_average(found):.1f}", ("hit points healed, on average", ""))
    if not outcomes:
        futile = unaffected(scene, power, target) or (power.does == "cure" and power.condition not in target.conditions)
        warnings = (Reason(rule_of(power).id, f"{target.name} is not affected by it"),) * futile
        return Card(title, about, "0%" if futile else "100%", ("to take effect", ""), warnings=warnings, futile=futile)
    (chance, name), *others = outcomes
    lines = name, ", ".join(filter(None, (f"{target.name} {save_words(need)}" * (need is not None), _in_words(others))))
    return Card(title, about, percent(chance), lines, damage=_chart(found), fatal=target.hp, saves=need is not None)


def _is_futile(found: Odds) -> bool:
    """Whether a blow that is meant to wound can hit, and yet do nothing."""
    wounding = found.first is not None and found.first.attack.exact != 0
    return wounding and found.hit > 0 and set(found.damage) == {0} and not found.effects


def attack_card(scene: Scene, action: Action, found: Odds | Reason) -> Card:
    assert action.target is not None
    title, figure, target = action_title(scene, action), scene[action.figure], scene[action.target]
    if isinstance(found, Reason):
        return Card(title, warnings=(found,))
    path, first = route_of(scene, action), found.first
    warnings = move_warnings(scene, figure, path) if path else []
    moved = f"{path_feet(scene, figure, path)} ft" if path else ""
    if first is None and path:
        return Card(title, "", moved, (f"to {square_name(path[-1])}", ""), warnings=tuple(warnings))
    if first is None and (power := power_of(scene, action)):
        return _unrolled_card(scene, action, power, found)
    damage, outcome = _chart(found), _in_words(_outcomes(found), found.exact)
    if first is None:
        what = "it has hold: no roll needed" if CLINGING in figure.conditions else "to win"
        return Card(title, "", percent(found.hit), (what, outcome), damage=damage, fatal=target.hp)
    attack = first.attack
    warnings += [reason for warn in scene.rules[hooks.WARN] if (reason := warn(scene, attack))]
    routine = attack.weapon is None and not attack.called and figure.routine > 1 and action.name != "one-attack"
    how = [_routine(figure) if routine else titled(attack.arms), _FROM[attack.arc]]
    if attack.melee and attack.squares > 1:
        how.append("second rank" if over_an_ally(scene, attack.attacker, target) else "at reach")
    how += [f"after {moved}"] * bool(path)
    turn, rolled = scene.battle.turn, Fraction(first.hits, 20)
    needs = "no roll needed" if first.no_roll else f"needs {first.hit_table.need}+ on the d20"
    headline, lines = percent(found.hit), (f"to hit: {needs}", outcome)
    rows = _power_rows(scene, figure, target, _riders(scene, attack, routine), "With a hit")
    rows += _attack_rows(scene, first)
    if found.hit < rolled:
        lines = "to succeed, all told", outcome if outcome != f"{headline} {next(iter(found.effects), '')}" else ""
        chances = Row("Is not stopped first", percent(found.hit / rolled)), Row(f"Hits: {needs}", percent(rolled))
        rows = [row._replace(heading=True) for row in chances] + rows
    if futile := _is_futile(found):
        headline, lines = "0%", ("to do any harm", f"It would hit {percent(found.hit)} of the time")
    later = bool(path) and turn is not None and "melee" not in turn.allows
    about = "The blow falls in the Melee step." if later else scene.rules.verbs[action.name].about(scene, action)
    subtitle, rolls = f"{', '.join(how)}. {about}" if about else ", ".join(how), not first.no_roll and not later
    card = Card(title, subtitle, headline, lines, tuple(rows), tuple(warnings), damage, target.hp, rolls)
    return card._replace(futile=futile, exact=found.exact)


def early_card(scene: Scene, action: Action) -> Card:
    """An attack's card without its damage, for while the odds are still being worked out."""
    first = first_blow(scene, action)
    if first is None:
        return Card(action_title(scene, action), headline="…")
    if isinstance(first, Reason):
        return attack_card(scene, action, first)
    card = attack_card(scene, action, Odds(first, Fraction(first.hits, 20), Fraction(0), {1: Fraction(1)}, {}))
    return card._replace(lines=(card.lines[0], "…"), damage=((0, Fraction(0)),) * (first.attack.exact != 0))


def aim_headline(scene: Scene, action: Action, found: BlockOdds) -> str:
    label, throw = scene.rules.verbs[action.name].label(scene, action), found.throw_roll
    return f"{titled(action.name)}, {throw.defence.label}, needs {throw.need}" if throw else label


def friendly_fire(scene: Scene, action: Action, found: BlockOdds) -> list[str]:
    """A warning for each ally that a throw may splash, the thrower too."""
    warnings = []
    for id, chance in found.splashed.items():
        ally = scene[id]
        if not hostile(ally, scene[action.figure]):
            ways = [each.way or "true" for each in found.landings if set(each.squares).intersection(ally.squares)]
            warnings.append(f"A {' or '.join(ways)} throw splashes {ally.name}: {percent(chance)}")
    return warnings


def unaimed_card(scene: Scene, action: Action) -> Card:
    """The card of an action that is still to be aimed."""
    verb = scene.rules.verbs[action.name]
    about, where = verb.about(scene, action), "a figure" if verb.aim == "figure" else "the board"
    return Card(action_title(scene, action), f"{about} Point at {where} to aim.".strip(), rolls=not about)


def throw_card(scene: Scene, action: Action) -> Card:
    """The card of something that is thrown at the ground."""
    assert action.at is not None
    verb, title = scene.rules.verbs[action.name], action_title(scene, action)
    found = scene.remembered(block_odds, action)
    if isinstance(found, Reason):
        return Card(title, warnings=(found,), rolls=True)
    rows, line = [], "to land"
    if throw := found.throw_roll:
        line = f"to hit: needs {throw.need}+ on the d20"
        rows += [Row(throw.defence.label, str(throw.defence.value), (throw.defence.rule,), heading=True)]
        rows += [_term(term) for term in throw.to_hit if term.value]
    rows.append(Row("Where it lands", heading=True))
    for each in sorted(found.landings, key=lambda landing: bool(landing.way)):
        cited = ("oil.scatter",) if each.way else (verb.rule.id,)
        rows.append(Row(f"{titled(each.way or 'true')}, at {square_name(each.at)}", percent(each.chance), cited))
    rows.append(Row("Who is in it" if found.splashed else "Nobody is in it", heading=True))
    for id, chance in sorted(found.splashed.items(), key=lambda entry: -entry[1]):
        ally = not hostile(scene[id], scene[action.figure])
        rows.append(Row(scene[id].name + " (ally)" * ally, percent(chance), ("oil.splash", "oil.burn"), 1 - 2 * ally))
    return Card(title, f"At {square_name(action.at)}", percent(found.hit), (line, ""), tuple(rows), rolls=bool(throw))


def option_summary(scene: Scene, action: Action, found: Odds) -> tuple[str, str]:
    """The chance to hit and the effect, for the list of options."""
    verb = scene.rules.verbs[action.name]
    if verb.travels and found.first is None:
        return "", f"moves {path_feet(scene, scene[action.figure], route_of(scene, action) or ())} ft"
    hit = "" if found.first is None and power_of(scene, action) else percent(found.hit)
    if found.effects:
        return hit, _in_words(_outcomes(found)[:1], found.exact)
    if _is_futile(found):
        return hit, "does no harm"
    if (power := power_of(scene, action)) and not _average(found):
        return hit, "no effect" if action.target is not None and unaffected(scene, power, scene[action.target]) else ""
    amount = f"{abs(_average(found)):.1f}" if found.exact else f"about {abs(_average(found)):.0f}"
    return hit, verb.gist or f"{'heals ' * (_average(found) < 0)}{amount} hp on average"


def before_the_blow(scene: Scene) -> Scene:
    """The scene with the attack that a prompt is about not yet spent, so that a routine's card begins with it."""
    step = scene.battle.pending[0] if scene.battle.pending else None
    if step is None or step.name != BLOW or (figure := scene[step.figure]).spent.attacks != step.number + 1:
        return scene
    return scene.with_figure(replace(figure, spent=replace(figure.spent, attacks=step.number)))


def action_in_question(scene: Scene) -> Action | None:
    """The blow that a prompt is about, if it is about one."""
    if not scene.battle.pending:  # the fog hides it
        return None
    step = scene.battle.pending[0]
    if step.target is None or step.path or step.at:
        return None
    action = Action(
        step.style if step.style in scene.rules.verbs else "attack", step.figure, step.target, modifiers=step.modifiers
    )
    striking = step.name == BLOW or (isinstance(first := first_blow(scene, action), AttackOdds) and first.attack.melee)
    return action if striking and not refusal(stage_for(scene, action), action) else None
