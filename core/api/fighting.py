"""One fight or many, set going and summed up the same way for a script and for a command."""

from collections.abc import Iterable
from pathlib import Path

from outflank.core.api.results import Fight, Figure, LeftOut, Simulation
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.opening import save_game
from outflank.core.files.writing import BATTLE, check_replaceable
from outflank.core.model.battle import Battle
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game, new_seed
from outflank.core.play.game.sides import odds_side
from outflank.core.play.lab.trial import Trial, start_of, variant_of
from outflank.core.play.lab.variants import AS_IT_STANDS, members, under_preset, with_tactics
from outflank.core.report.left_out import left_out

MOST_FIGHTS, LARGEST_SEED = 10**9, 2**63 - 1


def figures_of(battle: Battle) -> tuple[Figure, ...]:
    return tuple(Figure(name=each.name, side=each.side, hp=each.hp, status=each.status) for each in battle.figures)


def fight_out(game: Game, file: Path, seed: int | None, save: Path | None) -> Fight:
    """Plays `game`, which came from `file`, to its end."""
    if save:
        check_replaceable(save, BATTLE)
    game.seed = game.seed if seed is None else seed
    try:
        play_out(game)
    except Illegal as error:
        raise BadInput(f"{file}: {str(error).lower()}") from error
    if save:
        save_game(game, save)
    return Fight(winner=game.battle.winner, rounds=game.battle.round, seed=game.seed, figures=figures_of(game.battle))


def trial_of(game: Game, fights: int, seed: int | None, rules: str | None, tactics: Iterable[tuple[str, str]]) -> Trial:
    start = game.moments[start_of(game, settled=rules is not None)]
    battle = start.battle if rules is None else under_preset(start.battle, rules.lower())
    for side, name in tactics:
        battle = with_tactics(battle, members(battle, side.strip()), name.strip().lower())
    variant = variant_of(AS_IT_STANDS, start, battle)
    return Trial([variant], odds_side(battle), fights, new_seed() if seed is None else seed)


def simulation_of(trial: Trial) -> Simulation:
    tally = trial.tally
    return Simulation(
        fights=tally.fights,
        wins={side: tally.winners[side] for side in trial.battle.sides},
        draws=tally.winners[None],
        attacks=tally.attacks.total,
        seconds=round(trial.seconds, 6),
        seed=trial.seed,
        left_out=[LeftOut(name=name, power=power) for name, power in left_out(trial.battle)],
    )
