"""What the cards beside the board say about an action."""

from fractions import Fraction
from typing import NamedTuple

from outflank.core.board.paths import Path
from outflank.core.board.squares import square_name
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, AttackOdds, Grade, damage_formula, total
from outflank.core.engine.blow import BLOW
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import path_feet
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import save_needed
from outflank.core.engine.verbs import refusal
from outflank.core.model.battle import Action, Modifier, titled
from outflank.core.model.dice import signed
from outflank.core.model.figure import Figure
from outflank.core.play.odds.actions import BlockOdds, Odds, block_odds, first_blow, stage_for
from outflank.core.report.words import armament, percent

_FROM = {"front": "from the front", "flank": "from the flank", "rear": "from behind"}


class Row(NamedTuple):
    label: str
    value: str = ""
    rules: tuple[str, ...] = ()
    tone: int = 0  # 1 is good for whoever acts, and −1 bad
    heading: bool = False
    note: str = ""  # a sentence or two under it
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
    rows.append(Row("Added to the d20", signed(total(first.to_hit)), ("base.attack-bonus",), heading=True))
    rows += map(_term, first.to_hit)
    if odd := first.on_odd:
        cited = ("off-hand.two-weapons",)
        rows.append(Row(f"On odd rolls, with the {odd.attack.arms}", signed(total(odd.to_hit)), cited))
    if glances := first.hit_table.grades.count(Grade.GLANCE):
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


def attack_card(scene: Scene, action: Action, found: Odds | Reason) -> Card:
    assert action.target is not None
    title, figure, target = action_title(scene, action), scene[action.figure], scene[action.target]
    if isinstance(found, Reason):
        return Card(title, warnings=(found,))
    path = route_of(scene, action)
    warnings = move_warnings(scene, figure, path) if path else []
    moved = f"{path_feet(scene, figure, path)} ft" if path else ""
    first, effects = found.first, [f"{percent(chance)} {name}" for name, chance in found.effects.items()]
    if first is None and path:
        return Card(title, "", moved, (f"to {square_name(path[-1])}", ""), warnings=tuple(warnings))
    damage = tuple(found.damage.items()) if set(found.damage) != {0} else ()
    outcome = ", ".join([f"{percent(found.kill)} to kill"] * bool(damage) + effects)
    if first is None:
        return Card(title, "", percent(found.hit), ("to win", outcome), damage=damage, fatal=target.hp)
    attack = first.attack
    warnings += [reason for warn in scene.rules[hooks.WARN] if (reason := warn(scene, attack))]
    routine = attack.weapon is None and not attack.called and figure.routine > 1 and action.name != "one-attack"
    how = [f"{figure.routine} attacks ({armament(figure)})" if routine else titled(attack.arms), _FROM[attack.arc]]
    if attack.melee and attack.squares > 1:
        how.append("second rank" if over_an_ally(scene, attack.attacker, target) else "at reach")
    how += [f"after {moved}"] * bool(path)
    needs = "no roll needed" if first.no_roll else f"needs {first.hit_table.need}+ on the d20"
    turn, rows = scene.battle.turn, _attack_rows(scene, first)
    if found.hit != Fraction(first.hits, 20):
        rows.insert(0, Row("If it gets to roll", percent(Fraction(first.hits, 20)), heading=True))
    later = bool(path) and turn is not None and "melee" not in turn.allows
    about = "The blow falls in the Melee step." if later else scene.rules.verbs[action.name].about(scene, action)
    subtitle, lines = f"{', '.join(how)}. {about}" if about else ", ".join(how), (f"to hit: {needs}", outcome)
    rolls = not first.no_roll and not later
    return Card(title, subtitle, percent(found.hit), lines, tuple(rows), tuple(warnings), damage, target.hp, rolls)


def early_card(scene: Scene, action: Action) -> Card:
    """An attack's card without its damage, for while the odds are still being worked out."""
    first = first_blow(scene, action)
    if first is None:
        return Card(action_title(scene, action), headline="…")
    if isinstance(first, Reason):
        return attack_card(scene, action, first)
    card = attack_card(scene, action, Odds(first, Fraction(first.hits, 20), Fraction(0), {0: Fraction(1)}, {}))
    return card._replace(lines=(card.lines[0], "…"), damage=((0, Fraction(0)),) * (first.attack.exact != 0))


def aim_headline(scene: Scene, action: Action, found: BlockOdds) -> str:
    if found.throw_roll:
        return f"{titled(action.name)}, {found.throw_roll.defence.label}, needs {found.throw_roll.need}"
    label = scene.rules.verbs[action.name].label(scene, action)
    return label if found.hit == 1 else f"{label}: {percent(found.hit)} without a mishap"


def friendly_fire(scene: Scene, action: Action, found: BlockOdds) -> list[str]:
    """A warning for each ally at risk, the thrower too."""
    warnings = []
    for id, chance in found.splashed.items():
        ally = scene[id]
        if hostile(ally, scene[action.figure]):
            continue
        ways = [each.way or "true" for each in found.landings if set(each.squares).intersection(ally.squares)]
        cause = f"A {' or '.join(ways)} throw splashes" if found.throw_roll else "It takes in"
        warnings.append(f"{cause} {ally.name}: {percent(chance)}")
    return warnings


def area_card(scene: Scene, action: Action) -> Card:
    verb = scene.rules.verbs[action.name]
    title, about = action_title(scene, action), verb.about(scene, action)
    if action.at is None:
        return Card(title, about or "Point at the board to aim.", rolls=not about)
    found = scene.remembered(block_odds, action)
    if isinstance(found, Reason):
        return Card(title, about, warnings=(found,), rolls=not about)
    rows, line = [], "to be cast"
    if throw_roll := found.throw_roll:
        line = f"to hit: needs {throw_roll.need}+ on the d20"
        rows += [
            Row(throw_roll.defence.label, str(throw_roll.defence.value), (throw_roll.defence.rule,), heading=True),
            *map(_term, throw_roll.to_hit),
        ]
        rows.append(Row("Where it lands", heading=True))
        for each in sorted(found.landings, key=lambda landing: bool(landing.way)):
            cited: tuple[str, ...] = ("oil.scatter",) if each.way else (verb.rule.id,)
            rows.append(Row(f"{titled(each.way or 'true')}, at {square_name(each.at)}", percent(each.chance), cited))
    rows.append(Row("Who is in it" if found.splashed else "Nobody is in it", heading=True))
    for id, chance in sorted(found.splashed.items(), key=lambda entry: -entry[1]):
        ally, cited = (
            not hostile(scene[id], scene[action.figure]),
            ("oil.splash", "oil.burn") if throw_roll else (verb.rule.id,),
        )
        name = scene[id].name + " (ally)" * ally
        if against := verb.save(scene, action):
            need = save_needed(scene, scene[id], against)
            name, chance = f"{name}, unless it saves on {need}", chance * Fraction(max(0, min(20, need - 1)), 20)
        rows.append(Row(name, percent(chance), cited, -1 if ally else 1))
    return Card(
        title,
        about or f"At {square_name(action.at)}",
        percent(found.hit),
        (line, ""),
        tuple(rows),
        rolls=bool(throw_roll),
    )


def option_summary(scene: Scene, action: Action, found: Odds) -> tuple[str, str]:
    """The chance to hit and the effect, for the list of options."""
    verb = scene.rules.verbs[action.name]
    if verb.travels and found.first is None:
        return "", f"moves {path_feet(scene, scene[action.figure], route_of(scene, action) or ())} ft"
    if found.effects:
        name = max(found.effects, key=lambda each: found.effects[each])
        return percent(found.hit), f"{percent(found.effects[name])} {name}"
    average = sum(loss * chance for loss, chance in found.damage.items())
    return percent(found.hit), verb.gist or f"{float(average):.1f} hp on average"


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
