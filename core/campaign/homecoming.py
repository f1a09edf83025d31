"""After a job: who is left and what they have won, and then the road home."""

from collections import Counter

from msgspec.structs import replace

from outflank.core.campaign import carrying, field, gear, levels, offers, town
from outflank.core.campaign.record import Burden, Campaign, Chapter, Haul, Result
from outflank.core.campaign.tables import tables
from outflank.core.english import counted, kinds_counted
from outflank.core.errors import Illegal
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.model.power import ROUNDS
from outflank.core.play.game.game import Game
from outflank.core.play.jobs.job import Job, Loot
from outflank.core.play.party.lasting import CHARMED, after_time, rid_of
from outflank.core.play.party.members import Party
from outflank.core.play.party.outing import Outing
from outflank.core.play.setup.formation import PARTY
from outflank.core.report.evening import evening_total
from outflank.core.report.experience import shares
from outflank.core.report.words import calling
from outflank.core.rules.powers.packet import DRAIN

LEAST_FOR_A_HERO = 2  # foes felled


def _slayers(game: Game) -> tuple[Counter[str], dict[str, str]]:
    """How many foes each of the company has felled, and who felled each of the company, by name."""
    figures = {each.id: each for each in game.battle.figures}
    slain, felled_by = Counter[str](), {}
    for event in game.log:
        if event.kind == "down" and event.figure in figures and event.target in figures:
            slayer, victim = figures[event.figure], figures[event.target]
            if slayer.side == PARTY != victim.side:
                slain[slayer.name] += 1
            elif slayer is not victim:
                felled_by[victim.name] = slayer.name
    return slain, felled_by


def _hero(slain: Counter[str]) -> str:
    name, most = max(slain.items(), key=lambda each: each[1], default=("", 0))
    return f"{name} felled {most}." * (most >= LEAST_FOR_A_HERO)


def _fate(figure: Figure, slayer: str, job: Job, day: int) -> str:
    where = f"at {job.place} on day {day}"
    if not figure.down:
        return f"Left to the enemy {where}"
    how = "Turned to stone" if "stone" in figure.conditions else "Slain"
    return how + f" by {slayer}" * bool(slayer) + f" {where}"


def _loot(campaign: Campaign, job: Job, battle: Battle) -> list[Loot]:
    """What the company can walk up to, and what those who got away had on their backs."""
    home = {each.id for each in battle.figures if field.gets_home(battle, each)}
    places = {*field.unguarded(job, battle), *(place for place, id in field.bearers(battle).items() if id in home)}
    found = [loot for place, loot in enumerate(job.loot) if place in places]
    return [gear.as_loot(campaign, piece) if (piece := gear.piece_of(loot)) else loot for loot in found]


def _haul(campaign: Campaign, job: Job, battle: Battle, result: Result, xp: int, dead: list[Figure]) -> Haul:
    """The haul, packed as most would pack it: the loot, and then the dead."""
    loot = sorted(_loot(campaign, job, battle), key=carrying.priority)
    bodies = [
        Burden(Loot(each.name, weight=tables().carrying.body + gear.armor_weight(campaign, each)), each.name)
        for each in dead
    ]
    # Copper and the like is not worth a friend's place.
    good = [Burden(each) for each in loot if 2 * each.gold >= each.weight]
    poor = [Burden(each) for each in loot if 2 * each.gold < each.weight]
    burdens = carrying.usually_packed(campaign, [*good, *bodies, *poor])
    return Haul(job.reward * (result == "won"), xp, offers.days_of(job.order), burdens)


def _pulls_through(campaign: Campaign, game: Game, figure: Figure) -> bool:
    """Whether one who has fallen, and whose friends can reach it, is found to be alive."""
    falls = [event for event in game.log if event.kind == "down" and event.target == figure.id]
    beyond_help = "stone" in figure.conditions or any(DRAIN.id in event.rules for event in falls[-1:])
    return not beyond_help and campaign.dice_for(f"life of {figure.name}").between(1, 6) >= tables().lives_on


def _as_it_set_out(figure: Figure, was: Figure) -> Figure:
    """The figure with its own name and load, no charm, and its usual weapon back in its hand."""
    figure = replace(rid_of(figure, CHARMED), name=was.name, baggage=was.baggage)
    held, spare = figure.weapon, list(figure.spare)
    usual = next((each for each in spare if str(each) == str(was.weapon) != str(held)), None)
    if usual is None or figure.off_hand != was.off_hand:
        return figure
    spare.remove(usual)
    return replace(figure, weapon=usual, two_handed=was.two_handed, spare=(*filter(None, [held]), *spare))


def _left_by(campaign: Campaign, game: Game) -> Party:
    """The party as a game has left it."""
    history = [moment.battle for moment in game.moments[: game.cursor + 1]]
    members = Outing(campaign.party, history, game.seed).result().members
    return campaign.party.with_members(
        replace(now, figure=_as_it_set_out(now.figure, was.figure))
        for was, now in zip(campaign.party.members, members, strict=True)
    )


def settle(campaign: Campaign, game: Game) -> Campaign:
    """Ends the job as the game now stands. If it is not over, the company walks away, as it can with no fight on."""
    campaign.check_stage("field")
    job, battle = campaign.job, game.battle
    assert job
    if game.fight_on:
        raise Illegal("The fight is not over")
    result, total = field.result_of(job, battle) or "retreated", evening_total(game)
    (slain, felled_by), after = _slayers(game), replace(campaign, party=_left_by(campaign, game))
    ids, ended = {each.name: each.id for each in job.battle.figures}, {each.id: each for each in battle.figures}
    fallen, scarred, dead = [], [], []
    for name in (each.name for each in campaign.walking):
        career, member, last = campaign.career(name), after.member(name), ended.get(ids.get(name, -1))
        after = after.with_career(replace(career, jobs=career.jobs + 1, slain=career.slain + slain[name]))
        if last is None or field.gets_home(battle, last):
            continue
        fate = _fate(last, felled_by.get(name, ""), job, campaign.day)
        if not field.holds_the_field(battle):
            after = after.without_member(name, fate)
            fallen.append(name)
        elif _pulls_through(campaign, game, last):
            after = after.with_member(
                replace(member, figure=replace(member.figure, hp=1, max_hp=max(1, last.max_hp - 1)))
            )
            scarred.append(name)
        else:
            after = after.with_career(replace(after.career(name), fate=fate))
            dead.append(member.figure)
            fallen.append(name)
    chapter = Chapter(
        day=campaign.day,
        title=job.battle.title,
        kind=job.order.kind,
        danger=job.order.danger,
        place=job.place,
        objective=job.objective,
        foes=job.foes,
        fights=job.fights,
        wins=job.wins,
        result=result if after.walking or result == "won" else "lost",
        rounds=sum(game.moments[each.chapter.last].battle.round for each in total.fights),
        overcome=kinds_counted(
            foe.name for foe in (*(foe for each in total.fights for foe in each.foes), *total.strays)
        ),
        hero=_hero(slain),
        fallen=tuple(fallen),
        scarred=tuple(scarred),
    )
    haul = _haul(after, job, battle, result, total.xp, dead)
    return replace(after, job=None, haul=haul, chapters=(*campaign.chapters, chapter))


def _leaving_the_dead(campaign: Campaign, haul: Haul) -> Campaign:
    """Buries on the field those who are not carried. Their friends keep whatever was magical."""
    for name in (each.body for each in haul.burdens if each.body and not each.carried):
        pieces = gear.carried_by(campaign, campaign.member(name).figure)
        magical = [each for each in pieces if (piece := each.weapon or each.armor or each.shield) and piece.plus > 0]
        campaign = replace(campaign, stores=(*campaign.stores, *magical))
        campaign = campaign.without_member(name, f"{campaign.career(name).fate}, and lies there")
    return campaign


def _travelled(campaign: Campaign, days: int) -> Campaign:
    """The campaign some days later. One who is dying of a poison is hurried home in time for a cure."""
    rounds, belongings = days * ROUNDS["days"], campaign.party.belongings
    for member in campaign.party.members:
        figure = member.figure if member.figure.doomed else after_time(member.figure, rounds, belongings)
        untended = figure.days_untended + days * ("wear" in campaign.rules.parts)
        campaign = campaign.with_member(replace(member, figure=replace(figure, days_untended=untended)))
    return replace(campaign, day=campaign.day + days)


def _experienced(campaign: Campaign, points: int) -> tuple[Campaign, list[str]]:
    """Shares out experience, and says who goes up. Nobody gains two levels from one job."""
    risen = []
    for figure, _, share in shares(points, [replace(each, id=id) for id, each in enumerate(campaign.walking)]):
        member, career = campaign.member(figure.name), campaign.career(figure.name)
        figure, xp, needed = member.figure, career.xp + share, levels.next_xp(figure)
        if needed is not None and xp >= needed:
            figure = levels.level_up(figure, campaign.seed_for(f"level of {figure.name}"))
            xp = min(xp, (levels.next_xp(figure) or xp + 1) - 1)
            gained = figure.max_hp - member.figure.max_hp
            spells = len(figure.memorised) - len(member.figure.memorised)
            more = f", {counted(spells, 'new spell')}" * bool(spells and "spells" in campaign.rules.parts)
            risen.append(f"{figure.name} reaches level {figure.level} (+{gained} hp{more})")
            usual = replace(member.usual, undrained_hp=member.usual.undrained_hp and member.usual.undrained_hp + gained)
            campaign = campaign.with_member(replace(member, figure=figure, usual=usual))
        campaign = campaign.with_career(replace(career, xp=xp, calling=calling(figure)))
    return campaign, risen


def come_home(campaign: Campaign) -> Campaign:
    """Brings the company back to town with what it carries, pays it, and gives out the experience."""
    campaign.check_stage("afterwards")
    haul, chapter = campaign.haul, campaign.chapters[-1]
    assert haul
    after = _travelled(_leaving_the_dead(campaign, haul), carrying.days_away(campaign, haul))
    carried = [each.loot for each in haul.burdens if each.carried and not each.body]
    prizes = [each for each in carried if gear.piece_of(each)]
    after = after.earning("rewards", chapter.title, haul.reward * bool(after.walking))
    for loot in carried:
        after = after.earning("loot", loot.name, 0 if gear.piece_of(loot) else loot.gold)
    gold = after.gold - campaign.gold
    points = tables().pace * (haul.xp + gold) * bool(after.walking)
    after, risen = _experienced(after, points)
    chapter = replace(chapter, gold=gold, prizes=tuple(each.name for each in prizes), xp=points, risen=tuple(risen))
    return replace(
        after,
        expected=town.whole(after.party),
        stores=(*after.stores, *prizes),
        chapters=(*campaign.chapters[:-1], chapter),
        taken=(),
        haul=None,
        ended=not after.walking or len(campaign.chapters) >= tables().jobs,
    )
