"""Leaving a job to the bots, who know when to run."""

from outflank.core.campaign import field
from outflank.core.campaign.record import Campaign
from outflank.core.engine.positions import LOST_EARLIER
from outflank.core.errors import BadInput, Illegal
from outflank.core.model.battle import Battle
from outflank.core.play.game import exploring
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game
from outflank.core.play.jobs.job import Job
from outflank.core.play.setup.formation import PARTY
from outflank.core.work import Work

SPENT = 0.4  # of the company's hit points, below which it is in trouble
MOST_MARCHES = 40


def _health(battle: Battle, ours: bool) -> float:
    """The share of a side's hit points that its able figures have."""
    side = [each for each in battle.figures if (each.side == PARTY) == ours and not each.waiting]
    left = sum(each.hp for each in side if each.able and not each.on_the_run)
    return left / max(1, sum(each.max_hp for each in side if ours or not each.mark(LOST_EARLIER)))


def _is_losing(job: Job, battle: Battle) -> bool:
    ours = _health(battle, True)
    return not job.order.last and ours < SPENT and ours < _health(battle, False)


def _fighting(job: Job, game: Game) -> Work[None]:
    player, round = BotPlayer(game), 0
    while (yield from player.thinking(lambda _: True)):
        if game.fight_on and not game.request and game.battle.round != round:
            round = game.battle.round
            if _is_losing(job, game.battle) and not field.is_retreating(game.battle):
                field.sound_retreat(job, game)
        yield f"round {round}" if round else None


def _go_on(job: Job, game: Game) -> None:
    """Fights whoever has been met, or else marches on the next room that is still guarded."""
    game.explore()
    if exploring.met(game.scene):
        game.fight()
        return
    room = next(name for name in job.rooms if not field.is_overcome(game.battle, name))
    guard = next(each for each in game.battle.figures if each.group == room and each.fit)
    exploring.march(game, guard.at)
    if not exploring.met(game.scene):  # it is too dark to see them
        game.fight([room])


def playing(campaign: Campaign, game: Game) -> Work[None]:
    """Has bots play a job from wherever it is, until it is over or the company would rather go home.

    They play on a copy, so the game is left as it was if the work is dropped.
    """
    copy = Game(game.moments, game.seed, game.cursor, game.line, game.others)
    yield from _playing(campaign, copy)
    game.moments, game.line, game.others = copy.moments, copy.line, copy.others
    game.go_to(copy.cursor)


def _playing(campaign: Campaign, game: Game) -> Work[None]:
    job = campaign.job
    assert job
    if field.is_deploying(game.battle):
        field.begin(job, game)
    for _ in range(MOST_MARCHES):
        if game.fight_on and not (game.battle.fighting or game.request):
            game.fight()
        yield from _fighting(job, game)
        if field.result_of(job, game.battle) or not job.rooms or _health(game.battle, True) < SPENT:
            return
        if field.to_pick_up(campaign, job, game.battle):
            field.pick_up(campaign, job, game)
        try:
            _go_on(job, game)
        except (BadInput, Illegal):  # there is no way on, or nobody to take it
            return
