"""Bringing a saved battle or an autosave of an earlier format up to the present one.

Format 1 kept a spell's rounds in a mark and the initiative dice in the battle, and had only the referee's wording for
each line of the log. Its rule sets lacked the packets that every preset now has, and its zones held a spell
in place of a power.
"""

import re
from functools import lru_cache

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from outflank.core.board.squares import Square
from outflank.core.engine.goals import LAST_SIDE, PLAIN_END
from outflank.core.files.storage.changes import Change, decoded
from outflank.core.model.battle import Action, Battle, Event, Initiative, Zone, titled
from outflank.core.model.figure import AppliedCondition, Figure, Mark
from outflank.core.model.house import RuleSet, Spell
from outflank.core.play.fog.log import name_finder
from outflank.core.play.game.game import Game
from outflank.core.play.game.lines import Line
from outflank.core.play.game.moments import Moment
from outflank.core.rules.powers.effects import SPREAD
from outflank.core.rules.powers.zones import lingering_part
from outflank.core.rules.rulesets import mixed
from outflank.core.rules.ultrablue.magic.packet import SPELLS
from outflank.core.rules.ultrablue.magic.rows import row_of

_SPELL_MARKS = {
    "spell: sleep": "asleep",
    "spell: hold": "held",
    "spell: blind": "blind",
    "spell: frighten": "frightened",
    "spell: haste": "hasted",
    "spell: slow": "slowed",
}
_PLUS = re.compile(r" [+-]\d+")
_SQUARE = re.compile(r"\b[A-Z]{1,2}\d{1,3}\b")
_VERDICT = re.compile(r", (passed|failed)\.$")


class _SpellZone(Struct):
    """A zone as format 1 had it."""

    spell: Spell
    squares: tuple[Square, ...]
    rounds_left: int
    touched: tuple[int, ...] = ()

    def upgraded(self) -> Zone:
        return Zone(lingering_part(row_of(self.spell)), self.squares, self.rounds_left, self.touched, 1, SPELLS.id)


def upgrade_change(change: Change, format: int) -> None:
    """Rewrites the keys of a change that a battle no longer has, before it is applied."""
    if format == 1 and "zones" in change.battle:
        zones = [each.upgraded() for each in decoded(change.battle["zones"], tuple[_SpellZone, ...])]
        change.battle["zones"] = Raw(msgspec.json.encode(zones))
    if format == 1 and (stored := change.battle.pop("initiative", None)) is not None:
        dice = decoded(stored, Initiative)
        change.events = tuple(
            replace(each, initiative=dice) if each.kind == "round" else each for each in change.events
        )


def upgraded(game: Game, format: int) -> Game:
    """The game as it would be if it had been saved in the present format."""
    if format > 1:
        return game
    moments = {id(moment): moment for line in game.lines for moment in line.moments}
    new = {key: _moment(moment) for key, moment in moments.items()}
    others = [Line(number, [new[id(each)] for each in line]) for number, line in game.others]
    return Game([new[id(each)] for each in game.moments], game.seed, game.cursor, game.line, others)


def _moment(moment: Moment) -> Moment:
    battle = replace(moment.battle, rules=_with_new_packets(moment.battle.rules))
    if battle.pending:
        battle = replace(battle, pending=tuple(_step(each, battle.rules) for each in battle.pending))
    if any(figure.marks for figure in battle.figures):
        battle = replace(battle, figures=tuple(_figure(figure, battle.round) for figure in battle.figures))
    return replace(moment, battle=battle, events=tuple(_event(event, battle) for event in moment.events))


@lru_cache(maxsize=16)
def _with_new_packets(rules: RuleSet) -> RuleSet:
    return mixed(rules, ["powers", "classes", *["spells"] * (rules.preset != "ultrablue")])


def _step(action: Action, rules: RuleSet) -> Action:
    """A spell that was about to take effect as the step that now does that. Its saves are rolled again."""
    if action.name != "spell" or not 0 <= action.number < len(rules.spells):
        return action
    return replace(action, name=SPREAD, number=0, power=row_of(rules.spells[action.number]), rule=SPELLS.id)


def _applied(mark: Mark, round: int) -> AppliedCondition | None:
    if mark.name == "stumbled":
        return AppliedCondition("off-balance", rounds=1 + ((mark.until or 0) > round), rule="wear.off-balance")
    name = _SPELL_MARKS.get(mark.name)
    return AppliedCondition(name, rounds=max(1, mark.count), rule="magic.spells") if name else None


def _figure(figure: Figure, round: int) -> Figure:
    timed = {mark: found for mark in figure.marks if (found := _applied(mark, round))}
    if not timed:
        return figure
    # A mark outlived its condition if the referee took that away.
    had = figure.conditions | ({"asleep", "held"} if "defenseless" in figure.conditions else set())
    applied = tuple(each for each in timed.values() if each.name in had)
    marks = tuple(mark for mark in figure.marks if mark not in timed)
    return replace(figure, marks=marks, applied=applied, conditions=figure.conditions | {each.name for each in applied})


def _event(event: Event, battle: Battle) -> Event:
    if event.kind == "result":
        why = event.text.removesuffix(f" Victory: {titled(battle.winner or '')}.")
        return replace(event, public=LAST_SIDE if why == PLAIN_END else why)
    if event.kind in ("round", "edit", "note", "reason", "bill", "miss", "glance", "hit", "crit", "damage", "down"):
        return event
    ids = {figure.name: figure.id for figure in battle.figures}
    names = name_finder(frozenset(ids))
    named = tuple(dict.fromkeys(ids[name] for name in names.findall(event.text)))
    if not named and event.figure is None and event.target is None:
        return replace(event, public=event.text, side=_side_named(event.text, battle))
    return replace(event, public=_public(event, battle, names), named=named)


def _side_named(text: str, battle: Battle) -> str:
    """The one side that a line about morale or surprise names, by itself or by one of its groups."""
    bands = {(band.casefold(), each.side) for each in battle.figures for band in (each.side, each.group)}
    found = name_finder(frozenset(band for band, _ in bands)).findall(text.casefold())
    sides = {side for band, side in bands if band in found}
    return sides.pop() if len(sides) == 1 else ""


def _public(event: Event, battle: Battle, names: re.Pattern[str]) -> str:
    """The line up to its working, which follows a colon. If a number is left all the same, nothing."""
    who = {figure.id: figure.name for figure in battle.figures}
    if event.kind == "heal" and event.target in who:
        return f"{who[event.target]} is healed."
    if event.kind == "spell" and event.figure in who:
        return f"{who[event.figure]} casts a spell."
    # Names may hold digits and colons of their own, so they are blanked while the line is read.
    deed = names.sub(lambda name: "_" * len(name[0]), event.text).partition(":")[0].rstrip(".")
    if re.search(r"\d", _SQUARE.sub("", _PLUS.sub("", deed))):
        return ""
    text = event.text[: len(deed)]
    for plus in reversed(list(_PLUS.finditer(deed))):
        text = text[: plus.start()] + text[plus.end() :]
    verdict = _VERDICT.search(event.text)
    return f"{text}: {verdict[1]}." if verdict else f"{text}."
