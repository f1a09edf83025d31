"""The real program is killed in the middle of an evening or a campaign. OUTFLANK_KILLS=200 does it more often."""

import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from itertools import islice
from random import Random

import pytest
from PySide6.QtWidgets import QWidget

from helpers import long_campaign, long_game
from outflank.core.campaign.storage import read_campaign
from outflank.core.files.opening import open_game
from outflank.core.files.storage.store import BACKUPS
from outflank.gui.base import user_data
from outflank.gui.features.recovery.autosave import Autosave, Recovery

KILLS = int(os.environ.get("OUTFLANK_KILLS", "4"))  # of an evening, and half as many of a campaign


@contextmanager
def running(program, *arguments):
    command = [sys.executable, program.__file__, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        patience = threading.Timer(300, child.kill)
        patience.start()
        try:
            yield child
        finally:
            patience.cancel()
            child.kill()


def killed(program, seed, path):
    """The last step of which it said each word. Odd seeds die inside a write, and even ones at any moment."""
    random, said = Random(seed), []
    stall, last = (random.randint(2, 70), None) if seed % 2 else (0, f"begun {random.randint(6, program.STEPS)}\n")
    with running(program, seed, path, stall) as child:
        while not said or said[-1] not in (last, "stalled\n"):
            said.append(child.stdout.readline())
            assert said[-1], "it ended by itself"
        time.sleep(random.random() * 0.03 * (not stall))
        child.kill()
        said += child.stdout.readlines()
    return {words[0]: int(words[1]) for line in said if len(words := line.split()) == 2}


@pytest.mark.parametrize("seed", range(KILLS))
def test_the_fight_comes_back_at_the_same_prompt_with_the_same_dice_to_come(sit, tmp_path, seed):
    save = tmp_path / "fight.outflank"
    said = killed(long_game, seed, save)
    twin = long_game.evening(seed)
    states = [long_game.whole(twin)]
    for step in range(1, said["begun"] + 6):
        long_game.play(twin, step)
        states.append(long_game.whole(twin))

    if "saved" in said or save.exists():
        assert long_game.whole(open_game(save)) in (states[said.get("saved", 7)], states[said["saving"]])
    for copy in (tmp_path / BACKUPS).glob("*.outflank"):
        assert long_game.whole(open_game(copy)) in states[7::7]

    at = sit()
    autosave = Autosave(at.window.shell)
    recovery = Recovery(at.window.shell, autosave)
    recovery.offer_next()
    if "safe" not in said and not recovery.notice.isVisible():
        return  # it died inside its very first write
    at.press("Carry on with it")
    game = at.controller.game
    reached = [n for n in range(said.get("safe", 1), said["begun"] + 1) if states[n] == long_game.whole(game)]
    assert reached and at.window.prompt.isVisible() == bool(game.request)
    for step in range(reached[-1] + 1, reached[-1] + 6):
        long_game.play(game, step)
    assert long_game.whole(game) == states[step]


@pytest.mark.parametrize("seed", range(KILLS // 2))
def test_the_campaign_its_job_and_the_party_come_back_as_of_one_step(qapp, tmp_path, monkeypatch, seed):
    said, window = killed(long_campaign, seed, tmp_path / "killed"), QWidget()
    monkeypatch.setattr(user_data, "folder", lambda: tmp_path / "twin")
    twin = long_campaign.Stores(window)
    states = [twin.whole(), *(twin.whole() for _ in islice(twin.playing(seed), said["begun"]))]
    twin.campaigns.close()

    monkeypatch.setattr(user_data, "folder", lambda: tmp_path / "killed")
    found = long_campaign.Stores(window)
    for path in user_data.saved_campaigns():
        assert found.campaigns.open(path)
    assert found.whole() in states[said.get("safe", 0) :]
    found.campaigns.close()
    for copy in (tmp_path / "killed" / "campaigns" / BACKUPS).glob("*.campaign"):
        assert read_campaign(copy.read_bytes()) in [campaign for campaign, _, _ in states]
