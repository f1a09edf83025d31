"""What a bot might do, and sequences of such plans that are worked out only as far as they are read."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from outflank.core.model.battle import Action


class Plan:
    def __init__(self, action: Action, reason: str | Callable[[Action], str], value: float = 0.0) -> None:
        self.action = action
        self.reason = reason  # put off if it is costly, as few plans are taken and the lab reads none
        self.value = value

    @property
    def why(self) -> str:
        return self.reason if isinstance(self.reason, str) else self.reason(self.action)


class Plans:
    """A sequence of plans, best first.

    It is not a generator, as a fight starts hundreds and takes one plan from each, or none.
    """

    def next(self) -> Plan | None:
        return None

    def rest(self) -> Iterator[Plan]:
        while plan := self.next():
            yield plan


class Ranked(Plans):
    """A list of plans, given out by value. Of equals, the first listed comes first."""

    def __init__(self, plans: list[Plan]) -> None:
        self._left = plans

    def next(self) -> Plan | None:
        left, best = self._left, 0
        for number in range(1, len(left)):
            if left[number].value > left[best].value:
                best = number
        return left.pop(best) if left else None


class Merged(Plans):
    """Two sequences of plans, merged by value. Of equals, the first sequence's comes first."""

    def __init__(self, first: Plans, second: Plans) -> None:
        self._first, self._second = first, second
        self._one: Plan | None = None
        self._other: Plan | None = None

    def next(self) -> Plan | None:
        one, other = self._one or self._first.next(), self._other or self._second.next()
        if one and (other is None or one.value >= other.value):
            self._one, self._other = None, other
            return one
        self._one, self._other = one, None
        return other
