"""An encounter or a saved battle, as a script holds it."""

from collections.abc import Mapping
from contextlib import closing
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any

from outflank.core.api.fighting import LARGEST_SEED, MOST_FIGHTS, fight_out, figures_of, simulation_of, trial_of
from outflank.core.api.groups import with_group
from outflank.core.api.results import Fight, Figure, Modifier, Odds, OilOdds, Simulation
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.disk import naming_errors
from outflank.core.files.fields import slug
from outflank.core.files.opening import open_game
from outflank.core.play.game.game import Game, new_seed
from outflank.core.play.lab.workers import Workers
from outflank.core.report import answers


def _check(what: str, number: object, least: int, most: int) -> None:
    if type(number) is not int or not least <= number <= most:
        raise BadInput(f"{what} must be a whole number from {least:,} to {most:,}, not {number!r}")


def _first_roll(answer: dict[str, Any]) -> dict[str, Any]:
    if not answer["legal"]:
        raise Illegal(answer["reason"])
    modifiers = tuple(Modifier(**term) for term in answer["modifiers"])
    return {"modifiers": modifiers, "defence": answer["defence"], "hit": Fraction(answer["hit"])}


class Encounter:
    """An encounter file or a saved battle. It is read once, and no method changes it."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._path = Path(path)
        unused = new_seed()
        self._game = open_game(self._path, unused)
        self._own_seed = self._game.seed != unused  # a saved battle has one, and an encounter file does not

    def __repr__(self) -> str:
        return f"Encounter({str(self._path)!r})"

    @property
    def title(self) -> str:
        return self._game.battle.title

    @property
    def figures(self) -> tuple[Figure, ...]:
        return figures_of(self._game.battle)

    def odds(self, attacker: str, target: str, *, action: str = "attack") -> Odds:
        """The exact odds of one action. Raises Illegal if the rules forbid it."""
        with naming_errors(self._path):
            answer = answers.attack_answer(self._game.battle, attacker, target, slug(action))
        return Odds(
            **_first_roll(answer),
            arc=answer["arc"],
            kill=Fraction(answer["kill"]),
            damage={int(loss): Fraction(chance) for loss, chance in answer["damage"].items()},
            effects={name: Fraction(chance) for name, chance in answer["effects"].items()},
        )

    def oil_odds(self, thrower: str, x: int, y: int) -> OilOdds:
        """The exact odds of a flask thrown at the 2×2 block with this top-left square."""
        _check("x", x, -999_999, 999_999)
        _check("y", y, -999_999, 999_999)
        with naming_errors(self._path):
            answer = answers.oil_answer(self._game.battle, thrower, (x, y))
        return OilOdds(
            **_first_roll(answer),
            landings={tuple(each["at"]): Fraction(each["chance"]) for each in answer["landings"]},
            splashed={name: Fraction(chance) for name, chance in answer["splashed"].items()},
        )

    def play(
        self, *, seed: int | None = None, save: str | PathLike[str] | None = None, group: str | None = None
    ) -> Fight:
        """Bots fight it to the end. `save` keeps the fight as a saved battle, and `group` picks one group to fight."""
        if seed is not None:
            _check("seed", seed, 0, LARGEST_SEED)
        kept = self._game
        game = Game(kept.moments, kept.seed if self._own_seed else new_seed(), kept.cursor, kept.line, kept.others)
        return fight_out(with_group(game, self._path, group), self._path, seed, None if save is None else Path(save))

    def simulate(
        self,
        *,
        fights: int = 1000,
        seed: int | None = None,
        jobs: int | None = None,
        rules: str | None = None,
        tactics: Mapping[str, str] | None = None,
        group: str | None = None,
    ) -> Simulation:
        """Bots fight it many times, in worker processes that end before this returns."""
        _check("fights", fights, 1, MOST_FIGHTS)
        if seed is not None:
            _check("seed", seed, 0, LARGEST_SEED)
        if jobs is not None:
            _check("jobs", jobs, 1, MOST_FIGHTS)
        game = with_group(self._game, self._path, group)
        with naming_errors(self._path):
            trial = trial_of(game, fights, seed, rules, (tactics or {}).items())
        with closing(Workers(jobs)) as workers:
            workers.run(trial)
        if trial.fault:
            raise RuntimeError(trial.fault)
        return simulation_of(trial)
