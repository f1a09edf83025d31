"""Each group's morale on paper, with a box for each time that it is checked."""

from collections.abc import Sequence
from math import ceil
from statistics import mode
from typing import NamedTuple

from outflank.core.engine.positions import LOST_EARLIER
from outflank.core.engine.scene import Scene
from outflank.core.english import listed
from outflank.core.model.figure import Figure
from outflank.core.report.prose import Passage
from outflank.core.rules.ultrablue import morale


class GroupMorale(NamedTuple):
    score: Passage
    triggers: dict[str, bool]  # whether each has been used


def _usual_morale(group: list[Figure]) -> int | None:
    """The commonest score among those who can break. Any other is on its kind's stat line."""
    scores = [each.morale for each in sorted(group, key=lambda each: each.leader) if each.morale]
    return mode([score for score in scores if score < morale.NEVER_CHECKS] or scores) if scores else None


def _group_morale(scene: Scene, group: list[Figure], score: int, named: bool) -> GroupMorale:
    side, name = group[0].side, group[0].group
    moved, unmoved = ([each.name for each in group if bool(each.morale) is has] for has in (True, False))
    only = listed(moved) if len(moved) <= len(unmoved) else f"all but {listed(unmoved)}"
    whose = ": ".join(filter(None, (name * named, only * bool(unmoved))))
    lead = f"Morale {score}" + f" ({whose})" * bool(whose)
    leader = morale.leader_of(group)
    lent = leader.morale if leader and leader.morale and leader.morale > score else None
    if score >= morale.NEVER_CHECKS or (score <= morale.NEVER_FIGHTS and not lent):
        return GroupMorale(
            Passage(f"{lead}:", "never checks." if score >= morale.NEVER_CHECKS else "runs at once."), {}
        )
    breaks = f"breaks on {score + 1}+ with 2d6" if score > morale.NEVER_FIGHTS else "runs at once"
    if leader and lent:
        breaks += f" ({f'{lent + 1}+' if lent < morale.NEVER_CHECKS else 'never'} while {leader.name} leads)"
    leaders, alone = " or ".join(each.name for each in group if each.leader), len(group) == 1
    half = f"{ceil(len(group) / 2)} of {len(group)} lost" + ", or half their hit points" * (len(group) == 2)
    wording = {
        morale.FIRST_DEATH.id: "" if alone else "first death",
        morale.HALF.id: "half its hit points lost" if alone else half,
        morale.LEADER.id: "" if alone or not leaders else f"{leaders} lost",
    }
    triggers = {wording[id]: used for id, used in morale.triggers(scene, side, name).items() if wording[id]}
    return GroupMorale(Passage(f"{lead}:", f"{breaks}. Check at"), triggers)


def morale_of(scene: Scene, figures: Sequence[Figure]) -> list[GroupMorale]:
    """The morale of each group among some figures. A group is named only if there are several."""
    groups: dict[tuple[str, str], list[Figure]] = {}
    for figure in figures if morale.CHECK.id in scene.rules.in_force else ():
        if figure.able or figure.mark(LOST_EARLIER) is None:
            groups.setdefault((figure.side, figure.group), []).append(figure)
    scored = ((group, _usual_morale(group)) for group in groups.values())
    return [_group_morale(scene, group, score, len(groups) > 1) for group, score in scored if score]
