"""What the end screen says: the result and why, and each side's losses and luck."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.english import counted
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import PETRIFIED, Figure
from outflank.core.play.game.chapters import chapters
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.game.table import standing_events
from outflank.core.report.luck import Luck, luck_of

_FATES = ("down", PETRIFIED, "fled", "surrendered", "defenseless", "broken", "fleeing", "escaped")


class SideAccount(NamedTuple):
    side: str
    strength: int  # how many took part
    lost: int
    fates: dict[str, list[str]]  # names, by what became of them; the escaped are here, but are not lost
    luck: Luck

    @property
    def losses(self) -> str:
        return f"lost {self.lost} of {self.strength}" if self.lost else "no losses"


class Aftermath(NamedTuple):
    winner: str | None
    headline: str
    why: str
    rounds: int
    sides: list[SideAccount]


class FightHistory(NamedTuple):
    """The moments of one fight, with only those who took part in it, and without what a changed roll undid."""

    start: Battle
    moments: Sequence[Moment]
    whole_end: Battle  # its last battle, with everyone on the map

    @property
    def end(self) -> Battle:
        return self.moments[-1].battle

    @property
    def fighters(self) -> list[Figure]:
        """The figures as they ended, without those who were dead or gone before the fight began."""
        absent = {figure.id for figure in self.start.figures if not figure.standing}
        return [each for each in self.end.figures if each.standing or each.id not in absent]


def _nobody_left_out(moments: list[Moment], opening: Battle) -> bool:
    """Whether nobody waits as a fight begins, and all who are on the map at or after its end have fought in it."""
    end = next((number for number, moment in enumerate(moments) if moment.battle.over), len(moments) - 1)
    fought = {each.id for battle in (opening, moments[end].battle) for each in battle.figures if not each.waiting}
    return not any(each.waiting for each in moments[0].battle.figures) and all(
        each.id in fought for moment in moments[end:] for each in moment.battle.figures
    )


def _taking_part(moments: list[Moment]) -> list[Moment]:
    """The moments with each figure left out until it joins the fight. One that has joined stays, if it waits again."""
    opening = moments[min(1, len(moments) - 1)].battle
    if _nobody_left_out(moments, opening):
        return moments
    joined, found, over = {each.id for each in opening.figures if not each.waiting}, list[Moment](), False
    for moment in moments:
        battle = moment.battle
        if not (over and battle.over):
            joined.update(each.id for each in battle.figures if not each.waiting)
        figures = tuple(each for each in battle.figures if each.id in joined)
        if not found:
            figures = tuple(replace(each, waiting=False) for each in figures)
        found.append(replace(moment, battle=replace(battle, figures=figures)))
        over = battle.over
    return found


def fight_of(game: Game, number: int | None = None) -> FightHistory:
    """The fight of that number, or else the latest, as far as the moment shown."""
    past = game.moments[: game.cursor + 1]
    fights = {each.number: each for each in chapters(past)}
    if number is not None and number not in fights:
        raise BadInput(f"there is no fight {number}; this battle has {counted(len(fights), 'fight')}")
    chapter = fights[number or max(fights)] if fights else None
    past = past[max(0, chapter.first - 1) : chapter.last + 1] if chapter else past[-1:]
    whole_end, past = past[-1].battle, _taking_part(past)
    start, moments = past[0].battle, past[1:] or past
    standing = set(map(id, standing_events(moments)))
    for n, moment in enumerate(moments):
        if len(events := tuple(each for each in moment.events if id(each) in standing)) < len(moment.events):
            moments[n] = replace(moment, battle=moments[n - 1].battle if n else start, events=events)
    return FightHistory(start, moments, whole_end)


def fate_of(figure: Figure) -> str:
    if figure.able and figure.on_the_run:
        return "broken" if "broken" in figure.conditions else "fleeing"
    return figure.how_down if figure.down else figure.status


def is_lost(figure: Figure) -> bool:
    """Whether a figure counts as a loss to its side, as one that gets away by design or waits does not."""
    return fate_of(figure) not in ("able", "escaped", "waiting")


def _luck(fight: FightHistory, members: list[Figure]) -> Luck:
    ids = {figure.id for figure in members}
    events = (event for moment in fight.moments for event in moment.events)
    # A blow that needs no roll has no die in its `amount`.
    rolls = [event for event in events if event.hits_in_20 and event.amount and event.figure in ids]
    return luck_of([event.hits_in_20 for event in rolls], sum(event.kind in ("hit", "crit") for event in rolls))


def accounts(fight: FightHistory) -> list[SideAccount]:
    sides: dict[str, list[Figure]] = {side: [] for side in fight.end.sides}
    for figure in fight.fighters:
        sides[figure.side].append(figure)
    found = []
    for side, members in sides.items():
        fates = {fate: names for fate in _FATES if (names := [each.name for each in members if fate_of(each) == fate])}
        found.append(SideAccount(side, len(members), sum(map(is_lost, members)), fates, _luck(fight, members)))
    return found


def result_of(fight: FightHistory) -> tuple[str, str]:
    """The headline of a fight that is over, and why it ended."""
    reasons = [event.public for moment in fight.moments for event in moment.events if event.kind == "result"]
    headline = "A draw" if fight.end.winner is None else f"Victory: {titled(fight.end.winner)}"
    return headline, reasons[-1] if reasons else ""


def aftermath(game: Game) -> Aftermath | None:
    """What the end screen says of a game, or None until its fight is over."""
    if not game.battle.over:
        return None
    fight = fight_of(game)
    return Aftermath(game.battle.winner, *result_of(fight), game.battle.round, accounts(fight))
