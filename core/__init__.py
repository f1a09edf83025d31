"""The rules engine, which imports no Qt. The names in `__all__` are its public API; all else may change."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from outflank.core.api.encounter import Encounter
    from outflank.core.api.results import Fight, Figure, LeftOut, Modifier, Odds, OilOdds, Simulation
    from outflank.core.errors import BadInput, Illegal

__all__ = [
    "BadInput",
    "Encounter",
    "Fight",
    "Figure",
    "Illegal",
    "LeftOut",
    "Modifier",
    "Odds",
    "OilOdds",
    "Simulation",
]

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one that this supplies

    def __getattr__(name):
        """Every module of the engine passes through this one, so the API is imported only when asked for."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from outflank.core import errors
        from outflank.core.api import encounter, results

        return next(getattr(home, name) for home in (errors, results, encounter) if hasattr(home, name))

    def __dir__():
        return __all__
