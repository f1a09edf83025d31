"""A campaign's file: a zip of its record, its company as a party file, and its rules and job as a saved battle.

Each part is read by the reader that checks it everywhere else.
"""

import io
import zipfile
from typing import Any

import msgspec
from msgspec import Struct

from outflank.core.board.map import Map
from outflank.core.campaign.record import Campaign
from outflank.core.errors import BadInput
from outflank.core.files.fields import check_format
from outflank.core.files.party import party_bytes, read_party
from outflank.core.files.saved import read_saved, saved_bytes, unpacked
from outflank.core.files.storage.changes import decoded
from outflank.core.model.battle import Battle
from outflank.core.play.game.game import Game

FORMAT = 1
_RECORD, _BATTLE = "campaign.json", "job.outflank"
_PARTIES = {"party": "party.toml", "expected": "expected.toml"}
_APART = (*_PARTIES, "rules", "job")


class _Header(Struct):
    format: int


def _fields(record: Struct, *left_out: str) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__struct_fields__ if name not in left_out}


def campaign_bytes(campaign: Campaign) -> bytes:
    job = campaign.job
    record = {"format": FORMAT, **_fields(campaign, *_APART), "job": job and _fields(job, "battle")}
    battle = job.battle if job else Battle(title=campaign.name, rules=campaign.rules, map=Map(10, 10))
    members = {
        _RECORD: msgspec.json.encode(record),
        _BATTLE: saved_bytes(Game.of(battle, 0)),
        **{member: party_bytes(getattr(campaign, field)) for field, member in _PARTIES.items()},
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _check(campaign: Campaign) -> None:
    """Refuses what the types allow, but no campaign could have come to."""
    bodies = [each.body for each in campaign.haul.burdens if each.body] if campaign.haul else []
    if campaign.gold < 0:
        raise BadInput("its accounts come to less than nothing")
    if campaign.haul and not campaign.chapters:
        raise BadInput("it has a haul, but no job that was done")
    if not {each.figure.name for each in campaign.party.members}.issuperset(bodies) or len(set(bodies)) < len(bodies):
        raise BadInput("it has the body of one who is not in the company")
    job, burdens = campaign.job, campaign.haul.burdens if campaign.haul else ()
    loot = (*campaign.stores, *(each.loot for each in burdens), *(job.loot if job else ()))
    if any(min(each.gold, each.weight) < 0 for each in loot) or (job and job.reward < 0):
        raise BadInput("a price or a weight is below 0")
    if job:
        left, top, across, down = job.way_out
        if not all(map(job.battle.map.holds, (*job.zone, (left, top), (left + across - 1, top + down - 1)))):
            raise BadInput("the company’s ground is off the map")
    if campaign.stage == "town" and not (campaign.walking and campaign.expected.members):
        raise BadInput("nobody in its company can walk")


def read_campaign(data: bytes) -> Campaign:
    members = unpacked(data, "campaign", _RECORD, _BATTLE, *_PARTIES.values())
    check_format(decoded(members[_RECORD], _Header).format, FORMAT)
    if missing := [name for name in (_BATTLE, *_PARTIES.values()) if name not in members]:
        raise BadInput(f"the campaign is damaged: it has no {missing[0]}")
    record, battle = decoded(members[_RECORD], dict[str, Any]), read_saved(members[_BATTLE]).battle
    record |= {field: read_party(members[member]) for field, member in _PARTIES.items()}
    if isinstance(record.get("job"), dict):
        record["job"]["battle"] = battle
    try:
        campaign = msgspec.convert(record | {"rules": battle.rules}, Campaign)
        _check(campaign)
    except (msgspec.ValidationError, BadInput) as error:
        raise BadInput(f"the campaign is damaged: {str(error)[:200]}") from error
    return campaign
