"""What the end screen says: the result and why, and each side's losses and luck."""

from collections.abc import Sequence
from typing import NamedTuple

from outflank.core.engine.goals import PLAIN_END
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.play.game import Game, Moment
from outflank.core.report.luck import Luck, luck_of

_FATES = ("down", "fled", "surrendered", "defenseless", "broken", "escaped")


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


def _fate(figure: Figure) -> str:
    return "broken" if figure.able and "broken" in figure.conditions else figure.status


def _luck(fight: Sequence[Moment], side: str) -> Luck:
    faces, hits = [], 0
    for moment in fight:
        # A blow that needs no roll has no die in its `amount`.
        for event in (each for each in moment.events if each.hits_in_20 and each.amount):
            if any(figure.id == event.figure and figure.side == side for figure in moment.battle.figures):
                faces.append(event.hits_in_20)
                hits += event.kind in ("hit", "crit")
    return luck_of(faces, hits)


def _account(start: Battle, fight: Sequence[Moment], side: str) -> SideAccount:
    absent = {figure.id for figure in start.figures if not figure.standing}
    members = [
        each for each in fight[-1].battle.figures if each.side == side and (each.standing or each.id not in absent)
    ]
    fates = {fate: names for fate in _FATES if (names := [each.name for each in members if _fate(each) == fate])}
    lost = sum(len(names) for fate, names in fates.items() if fate != "escaped")
    return SideAccount(side, len(members), lost, fates, _luck(fight, side))


def aftermath(game: Game) -> Aftermath | None:
    """None until the fight is over. It counts from the last time that the first round began."""
    battle, past = game.battle, game.moments[: game.cursor + 1]
    if not battle.over:
        return None
    begun = max((number for number, moment in enumerate(past) if not moment.battle.round), default=0)
    fight = past[begun + 1 :] or past
    told = [event.text for moment in fight for event in moment.events if event.kind == "result"]
    headline = "A draw" if battle.winner is None else f"Victory: {titled(battle.winner)}"
    why = told[-1].removesuffix(f" {headline}.") if told else ""
    sides = [_account(past[begun].battle, fight, side) for side in battle.sides]
    why = "No other side is left able to fight." if why == PLAIN_END else why
    return Aftermath(battle.winner, headline, why, battle.round, sides)
