"""What the company can do on a job, beside fighting: deploy, pick up loot and retreat. Also how the job stands."""

import re

from msgspec.structs import replace

from outflank.core.board.squares import Square, footprint, square_name
from outflank.core.campaign import carrying
from outflank.core.campaign.record import Campaign, Result
from outflank.core.engine import rounds
from outflank.core.engine.goals import inside
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action, Battle, Goal
from outflank.core.model.figure import Figure
from outflank.core.play.game import table_steps
from outflank.core.play.game.game import Game
from outflank.core.play.jobs.job import Job
from outflank.core.play.setup import edits
from outflank.core.play.setup.formation import PARTY
from outflank.core.rules.rulesets import scene_of

_CARRIED = re.compile(r"loot ([0-9]{1,4}) ([0-9]{1,9})")  # in `noted`: its place in the job's list, and its bearer's id


def is_deploying(battle: Battle) -> bool:
    return not (battle.begun or battle.fighting or battle.exploring)


def deployed(job: Job, battle: Battle, id: int, at: Square) -> Battle:
    """The battle with one of the company on a square of the zone. It changes places with a friend who is there."""
    scene = scene_of(battle)
    figure = scene[id]
    if not is_deploying(battle):
        raise Illegal("The time to deploy is over")
    if figure.side != PARTY:
        raise Illegal("Only the company can be deployed")
    if not set(footprint(at, figure.size)) <= set(job.zone):
        raise Illegal(f"{square_name(at)} is outside the company’s ground")
    friend = next((each for each in scene.standing_in([at]) if each.side == PARTY and each.id != id), None)
    if friend and friend.size == figure.size:
        return scene.with_figure(replace(friend, at=figure.at)).with_figure(replace(figure, at=friend.at)).battle
    return edits.put(scene, replace(figure, at=at))


def deploy(job: Job, game: Game, id: int, at: Square) -> None:
    game.edit(f"{game.scene[id].name} deploys at {square_name(at)}", deployed(job, game.battle, id, at))


def begin(job: Job, game: Game) -> None:
    """Ends the deployment: the company goes into a level, or else the fight begins."""
    game.explore() if job.rooms else game.fight()


def is_retreating(battle: Battle) -> bool:
    return any(goal.retreat and goal.side == PARTY for goal in battle.goals)


def sound_retreat(job: Job, game: Game) -> None:
    """Gives up the job's objective, and opens the way out. Whoever stands or ends a move there gets away."""
    battle = game.battle
    if not game.fight_on or is_retreating(battle):
        raise Illegal("There is no fight to retreat from")
    kept = (goal for goal in battle.goals if goal.side != PARTY or (goal.kind == "protect" and not goal.rounds))
    way_out = Goal(PARTY, "reach", area=job.way_out, retreat=True)
    there = (each for each in battle.figures if each.side == PARTY and inside(each, job.way_out))
    steps = *(Action(table_steps.GET_AWAY, each.id) for each in there), Action(rounds.SETTLE)
    game.resolve("Sound the retreat", *steps, battle=replace(battle, goals=(way_out, *kept)))


def holds_the_field(battle: Battle) -> bool:
    """Whether the company can come and go as it likes: it has won the last fight, or none is on."""
    return battle.winner == PARTY if battle.round or battle.fighting else True


def is_overcome(battle: Battle, group: str) -> bool:
    """Whether nobody is left to guard a room."""
    guards = (each for each in battle.figures if each.group == group and each.side != PARTY)
    return not any(each.fit and not each.on_the_run for each in guards)


def gets_home(battle: Battle, figure: Figure) -> bool:
    """Whether one of the company would get home, were the job to end now. The helpless need their side to win."""
    if holds_the_field(battle):
        return not figure.down
    return figure.side == PARTY and figure.status in ("able", "escaped", "fled")


def result_of(job: Job, battle: Battle) -> Result | None:
    """How a job has ended. None while it goes on, as a level does between its fights."""
    if not battle.over and (battle.round or not job.rooms):
        return None
    company = [each for each in battle.figures if each.side == PARTY]
    if not holds_the_field(battle):
        return "retreated" if is_retreating(battle) and any(each.escaped for each in company) else "lost"
    if not job.rooms or is_overcome(battle, job.rooms[-1]):
        return "won"
    if any(each.standing for each in company) and not any(each.escaped for each in company):
        return None
    return "retreated" if any(not each.down for each in company) else "lost"


def bearers(battle: Battle) -> dict[int, int]:
    """The id of the figure that carries each piece of loot, by its place in the job's list."""
    return {int(found[1]): int(found[2]) for found in map(_CARRIED.fullmatch, battle.noted) if found}


def unguarded(job: Job, battle: Battle) -> list[int]:
    """The places in the job's list of the loot that the company can walk up to."""
    if not holds_the_field(battle):
        return []
    won = result_of(job, battle) == "won"
    return [
        place
        for place, loot in enumerate(job.loot)
        if (is_overcome(battle, loot.room) if loot.room and job.rooms else won)
    ]


def to_pick_up(campaign: Campaign, job: Job, battle: Battle) -> dict[int, int]:
    """Who would take each piece of unguarded loot that nobody has yet, the best for its weight first."""
    members, had = {each.name for each in campaign.walking}, bearers(battle)
    company = (each for each in battle.figures if each.side == PARTY and each.able and each.name in members)
    room, taken = {each.id: carrying.room_of(campaign, each) for each in company}, {}
    lying = [place for place in unguarded(job, battle) if place not in had] if room else []
    for place in sorted(lying, key=lambda place: carrying.priority(job.loot[place])):
        bearer = max(room, key=room.__getitem__)
        if job.loot[place].weight <= room[bearer]:
            room[bearer] -= job.loot[place].weight
            taken[place] = bearer
    return taken


def pick_up(campaign: Campaign, job: Job, game: Game) -> None:
    """Loads the company with the loot that it has won so far, which it then keeps even if it has to run."""
    battle = game.battle
    if not (taken := to_pick_up(campaign, job, battle)):
        raise Illegal("There is nothing more that the company can carry")
    figures = tuple(
        replace(each, baggage=each.baggage + sum(job.loot[place].weight for place in taken if taken[place] == each.id))
        for each in battle.figures
    )
    noted = (*battle.noted, *(f"loot {place} {id}" for place, id in taken.items()))
    game.edit("The company picks up the loot", replace(battle, figures=figures, noted=noted))
