"""The real program is killed in the middle of an evening. OUTFLANK_KILLS=200 does it more often."""

import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from random import Random

import pytest

from helpers import long_game
from outflank.core.files.opening import open_game
from outflank.core.files.storage.store import BACKUPS
from outflank.gui.features.recovery.autosave import Autosave, Recovery


@contextmanager
def running(*arguments):
    command = [sys.executable, long_game.__file__, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        patience = threading.Timer(300, child.kill)
        patience.start()
        try:
            yield child
        finally:
            patience.cancel()
            child.kill()


def killed(seed, save):
    """The last step of which it said each word. Odd seeds die inside a write, and even ones at any moment."""
    random, said = Random(seed), []
    stall, last = (random.randint(2, 70), None) if seed % 2 else (0, f"begun {random.randint(6, long_game.STEPS)}\n")
    with running(seed, save, stall) as child:
        while not said or said[-1] not in (last, "stalled\n"):
            said.append(child.stdout.readline())
            assert said[-1], "it ended by itself"
        time.sleep(random.random() * 0.03 * (not stall))
        child.kill()
        said += child.stdout.readlines()
    return {words[0]: int(words[1]) for line in said if len(words := line.split()) == 2}


@pytest.mark.parametrize("seed", range(int(os.environ.get("OUTFLANK_KILLS", "4"))))
def test_the_fight_comes_back_at_the_same_prompt_with_the_same_dice_to_come(sit, tmp_path, seed):
    save = tmp_path / "fight.outflank"
    said = killed(seed, save)
    twin = long_game.opening(seed)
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
