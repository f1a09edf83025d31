"""The little that the lab keeps of one fight."""

from typing import Final, NamedTuple

from outflank.core.board.squares import Square
from outflank.core.model.battle import Battle
from outflank.core.model.dice import seeded_die
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.fights import fight
from outflank.core.rules.registry import PACKETS

HOUSE: Final = "house"  # stands for a packet of the referee's own modifiers


class Rank(NamedTuple):
    """How well a fight went for the party. The greater is the better."""

    result: int  # 1 for a win, 0 for a draw, −1 for a loss
    alive: int
    lead: int  # its share of hit points left less the enemy's, in twentieths


class Outcome(NamedTuple):
    winner: str | None
    rounds: int
    attacks: int
    rank: Rank
    fates: list[tuple[int, str]]  # the status of each figure that began on its feet and is no longer able
    deaths: int  # in the party
    falls: list[tuple[str, Square]]  # with the side of whoever fell there
    damage: dict[int | str, int]  # by the figure that dealt it, or else by the rule
    fired: dict[str, int]  # lines of the log that cite it, by packet
    dice: dict[str, int]  # by packet


def seed_of(seed: int, number: int) -> int:
    """The seed of fight `number`, which is the same in every variant, whichever worker takes it."""
    return seeded_die(seed, number, 2**48)


_PACKET_OF: Final = {rule.id: packet.id for packet in PACKETS for rule in packet.rules}


def _packet_of(rule: str) -> str:
    return _PACKET_OF.get(rule) or rule.partition(".")[0]


def _health(start: Battle, end: Battle, party: str, own: bool) -> float:
    had = {each.id: each.hp for each in start.figures if each.standing and (each.side == party) == own}
    return sum(each.hp for each in end.figures if each.id in had) / (sum(had.values()) or 1)


def outcome_of(start: Moment, party: str, seed: int) -> Outcome:
    fought, before = fight(start, seed), start.battle
    end = fought.battle
    if not end.over:
        raise RuntimeError(f"the bots stopped in round {end.round} with the fight undecided")
    standing = {each.id for each in before.figures if each.standing}
    figures = [each for each in end.figures if each.id in standing]
    own = [each.down for each in figures if each.side == party]
    lead = _health(before, end, party, own=True) - _health(before, end, party, own=False)
    rank = Rank(0 if end.winner is None else 1 if end.winner == party else -1, own.count(False), round(20 * lead))

    damage: dict[int | str, int] = {}
    fired: dict[str, int] = {}
    for event in fought.events:
        cited: list[str] = []
        for rule in event.rules:
            if (packet := _packet_of(rule)) not in cited:
                cited.append(packet)
                fired[packet] = fired.get(packet, 0) + 1
        if event.amount and event.kind in ("damage", "down"):
            source = event.rules[0] if event.figure is None else event.figure
            damage[source] = damage.get(source, 0) + event.amount
    dice: dict[str, int] = {}
    for rule, count in fought.dice.items():
        dice[_packet_of(rule)] = dice.get(_packet_of(rule), 0) + count
    return Outcome(
        winner=end.winner,
        rounds=end.round,
        attacks=fought.attacks,
        rank=rank,
        fates=[(each.id, each.status) for each in figures if not each.able],
        deaths=sum(own),
        falls=[(each.side, at) for each in figures if each.down for at in each.squares],
        damage=damage,
        fired=fired,
        dice=dice,
    )
