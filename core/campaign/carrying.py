"""How much the company can carry home, and what that costs in days."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from outflank.core.campaign import gear
from outflank.core.campaign.record import Burden, Campaign, Haul
from outflank.core.campaign.tables import tables
from outflank.core.errors import Illegal
from outflank.core.model.figure import Figure
from outflank.core.play.jobs.job import Loot


def room_of(campaign: Campaign, figure: Figure) -> int:
    """The cn that a figure can carry, beside what it already does."""
    rule, own = tables().carrying, sum(each.weight for each in gear.carried_by(campaign, figure))
    return max(0, rule.base + rule.a_point * figure.score("str") - own - figure.baggage)


def capacity(campaign: Campaign) -> int:
    return sum(room_of(campaign, each) for each in campaign.walking)


def priority(loot: Loot) -> float:
    """A sort key that puts first what is worth most for its weight."""
    return -loot.gold / max(1, loot.weight)


def load(haul: Haul) -> int:
    return sum(each.loot.weight for each in haul.burdens if each.carried)


def days_away(campaign: Campaign, haul: Haul) -> int:
    """How long the job has taken once the company is home. More than half of a full load slows it."""
    return haul.days + tables().carrying.slow_days * (2 * load(haul) > capacity(campaign))


def _packed(burdens: Iterable[Burden], room: int) -> tuple[Burden, ...]:
    """The burdens in the order given, each carried if there is still room for it."""
    found = []
    for burden in burdens:
        fits = burden.loot.weight <= room
        room -= burden.loot.weight * fits
        found.append(replace(burden, carried=fits))
    return tuple(found)


def usually_packed(campaign: Campaign, burdens: Sequence[Burden]) -> tuple[Burden, ...]:
    """The burdens as most would pack them: lightly, unless the rest holds a body or is worth the slower road."""
    most, rule = capacity(campaign), tables().carrying
    light, full = _packed(burdens, most // 2), _packed(burdens, most)
    more = [heavy for each, heavy in zip(light, full, strict=True) if heavy.carried and not each.carried]
    enough = rule.worth_slowing * sum(each.power_level for each in campaign.walking)
    wanted = (
        any(each.body or gear.piece_of(each.loot) for each in more) or sum(each.loot.gold for each in more) >= enough
    )
    return full if wanted else light


def carry(campaign: Campaign, place: int, carried: bool) -> Campaign:
    """Takes up one of the haul's burdens, or leaves it behind."""
    campaign.check_stage("afterwards")
    assert campaign.haul
    burdens = campaign.haul.burdens
    haul = replace(
        campaign.haul, burdens=(*burdens[:place], replace(burdens[place], carried=carried), *burdens[place + 1 :])
    )
    if carried and (over := load(haul) - capacity(campaign)) > 0:
        raise Illegal(f"That is {over:,} cn more than they can carry: leave something else first")
    return replace(campaign, haul=haul)
