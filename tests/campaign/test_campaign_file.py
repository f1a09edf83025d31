"""A campaign's file: the stored format, and damage."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from outflank.core.campaign import autoplay, homecoming, offers
from outflank.core.campaign.storage import campaign_bytes, read_campaign
from outflank.core.errors import BadInput
from outflank.core.work import finish

KEPT = Path(__file__).parents[1] / "data" / "campaign-1"
STORED = (KEPT / "on-a-job.campaign").read_bytes()


def rewritten(change):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(STORED)) as old, zipfile.ZipFile(packed, "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        record = json.loads(members["campaign.json"])
        change(record, members)
        for name, data in (members | {"campaign.json": json.dumps(record)}).items():
            new.writestr(name, data)
    return packed.getvalue()


def test_a_campaign_of_format_1_opens_whole_and_can_be_played_on():
    campaign = read_campaign(STORED)
    assert (campaign.name, campaign.rules.preset, campaign.stage, len(campaign.chapters)) == (
        "The Test",
        "evade",
        "field",
        3,
    )
    assert campaign.walking[0].name == "Aldith" and campaign.ledger[0].gp == 480
    assert read_campaign(campaign_bytes(campaign)) == campaign
    finish(autoplay.playing(campaign, game := offers.opening(campaign)))
    assert len(homecoming.come_home(homecoming.settle(campaign, game)).chapters) == 4


def test_one_that_was_saved_with_its_haul_can_carry_it_home():
    campaign = read_campaign((KEPT / "with-a-haul.campaign").read_bytes())
    haul, chapter, aldith = campaign.haul, campaign.chapters[-1], campaign.career("Aldith")
    assert (campaign.stage, campaign.iron, campaign.fog, campaign.gold) == ("afterwards", True, True, 442)
    assert (haul.reward, haul.xp, len(haul.burdens), str(haul.burdens[0].loot.weapon)) == (610, 40, 6, "bow +1")
    assert (chapter.result, chapter.scarred, aldith.xp, aldith.slain) == ("won", ("Corwen", "Fen", "Maelis"), 3042, 3)
    assert "bow +1" in [each.name for each in homecoming.come_home(campaign).stores]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda record, _: record.update(format=2), "format 2"),
        (lambda record, _: record.update(day="soon"), r"damaged.*\$\.day"),
        (lambda record, _: record["ledger"].append([1, "gear", "", -999_999]), "less than nothing"),
        (lambda record, _: record["job"].update(reward=-5), "below 0"),
        (lambda record, _: record["job"].update(way_out=[900, 0, 1, 1]), "off the map"),
        (
            lambda record, _: record.update(haul={"burdens": [{"loot": {"name": "X"}, "body": "X"}]}),
            "not in the company",
        ),
        (lambda _, members: members.pop("party.toml"), "no party.toml"),
    ],
)
def test_a_damaged_campaign_is_refused_with_the_cause(change, why):
    with pytest.raises(BadInput, match=why):
        read_campaign(rewritten(change))


@pytest.mark.parametrize("length", [0, 10, len(STORED) // 2, len(STORED) - 1])
def test_one_that_is_cut_short_is_refused(length):
    with pytest.raises(BadInput, match="damaged or cut short"):
        read_campaign(STORED[:length])
