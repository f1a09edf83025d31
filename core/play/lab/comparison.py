"""A trial in which each variant stops as soon as it is clear how it differs from the first."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from outflank.core.play.lab.looks import Looks
from outflank.core.play.lab.outcome import Outcome
from outflank.core.play.lab.tally import MEASURES, Contrast
from outflank.core.play.lab.trial import USUAL_FIGHTS, USUAL_SEED, Trial, Variant

CLOSE = 0.1  # a chance that is known to change by less than this is much the same


class Stop(Enum):
    """Why a variant gets no more fights."""

    CLEAR = auto()  # it changes the wins, or else leaves them much the same and changes the deaths
    CLOSE = auto()  # it leaves both much the same
    LIMIT = auto()  # it has had all its fights, with neither answer


class Comparison(Trial):
    """Two or more variants, of up to `fights` each. The first goes on for as long as any other does.

    A variant is judged only at the planned looks, on its own first fights and the first variant's. Where it stops
    therefore depends on the seed alone. Its intervals are 95% each. To be clear, a difference must pass a harder test,
    which luck passes anywhere in the whole comparison less than once in twenty.
    """

    def __init__(
        self,
        variants: Sequence[Variant],
        party: str,
        fights: int = USUAL_FIGHTS,
        seed: int = USUAL_SEED,
        close: float = CLOSE,
    ) -> None:
        self._looks, self.close = Looks(fights), close
        claims = len(MEASURES) * (len(variants) - 1)
        super().__init__(variants, party, fights, seed, self._looks.z(), self._looks.z(claims))
        self.stops: dict[int, Stop] = {}  # by the number of the variant
        self._wanted = [self._looks.after(0)] * len(variants)

    def wanted(self, variant: int) -> int:
        return self._wanted[variant] if variant else max(self._wanted)

    @property
    def progress(self) -> float:
        counts = [self.fights if n in self.stops else tally.fights for n, tally in enumerate(self.tallies) if n]
        return sum(counts) / (len(counts) * self.fights)

    @property
    def short(self) -> list[int]:
        """The variants that have stopped short of `fights`, or that may yet."""
        return [variant for variant, wanted in enumerate(self._wanted) if variant and wanted < self.fights]

    def add(self, outcome: Outcome, variant: int = 0) -> None:
        super().add(outcome, variant)
        fights = self.tallies[variant].fights
        if variant == 0 or fights < self._wanted[variant]:
            return
        if (stop := self._answer(self.contrasts[variant])) or fights >= self.fights:
            self.stops[variant] = stop or Stop.LIMIT
        else:
            self._wanted[variant] = self._looks.after(fights)

    def _answer(self, contrast: Contrast) -> Stop | None:
        if contrast.clear("wins"):
            return Stop.CLEAR
        if not contrast.difference("wins").within(self.close):
            return None
        if contrast.clear("death"):
            return Stop.CLEAR
        return Stop.CLOSE if contrast.difference("death").within(self.close) else None

    def give_all_fights(self, variants: Iterable[int]) -> None:
        """Has some variants go on to the last look, whatever is clear before, for narrower intervals."""
        for variant in set(variants).intersection(self.short):
            self.stops.pop(variant, None)
            self._wanted[variant] = self.fights
