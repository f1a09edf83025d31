"""The little that the lab keeps of one fight."""

from typing import Final, NamedTuple

from outflank.core.board.squares import Square
from outflank.core.model.battle import Battle
from outflank.core.model.dice import seeded_die
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.fights import fight
from outflank.core.rules.powers.packet import SPAWN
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
    deaths: int  # in the party, with those who are sure to die of a slow poison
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


def _home_side(figure: Figure) -> str:
    for applied in figure.applied:
        if applied.side:
            return applied.side
    return figure.side


def _fate(figure: Figure) -> str:
    """A figure's status, but that the slowly poisoned are as good as down, and that the charmed are told apart."""
    if figure.doomed:
        return "down"
    return "charmed" if figure.able and "charmed" in figure.conditions else figure.status


def _health(fighters: list[Figure], end: Battle, party: str, own: bool) -> float:
    had = {each.id: each.hp for each in fighters if (_home_side(each) == party) == own}
    return sum(each.hp for each in end.figures if each.id in had) / (sum(had.values()) or 1)


def outcome_of(start: Moment, party: str, seed: int) -> Outcome:
    fought, before = fight(start, seed), start.battle
    end = fought.battle
    if not end.over:
        raise RuntimeError(f"the bots stopped in round {end.round} with the fight undecided")
    # The charmed count for the side that they came from, and those who were brought in mid-fight for none.
    never_woke = {each.id for each in end.figures if each.waiting}
    fighters = [each for each in before.figures if each.standing and each.id not in never_woke]
    sides, known = {each.id: _home_side(each) for each in fighters}, {each.id for each in before.figures}
    figures = [each for each in end.figures if each.id in sides]
    own = [each.doomed for each in figures if sides[each.id] == party]
    lead = _health(fighters, end, party, own=True) - _health(fighters, end, party, own=False)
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
            dealer = event.figure
            source: int | str = event.rules[0] if dealer is None else dealer
            if dealer is not None and dealer not in known:
                source = SPAWN.id
            damage[source] = damage.get(source, 0) + event.amount
    dice: dict[str, int] = {}
    for rule, count in fought.dice.items():
        dice[_packet_of(rule)] = dice.get(_packet_of(rule), 0) + count
    return Outcome(
        winner=end.winner,
        rounds=end.round,
        attacks=fought.attacks,
        rank=rank,
        fates=[(each.id, _fate(each)) for each in figures if _fate(each) != "able"],
        deaths=sum(own),
        falls=[(sides[each.id], at) for each in figures if each.down for at in each.squares],
        damage=damage,
        fired=fired,
        dice=dice,
    )
