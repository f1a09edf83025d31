"""The autosave's file, and the thread that writes it."""

import errno
import os
import subprocess
import sys
import threading
from random import Random

import pytest

from helpers import long_game
from helpers.scripted import DATA
from outflank.core.errors import BadInput
from outflank.core.files.images import image_size
from outflank.core.files.opening import open_game
from outflank.core.files.storage import changes, journal
from outflank.core.files.storage.autosaver import Autosaver
from outflank.core.files.storage.journal import Origin, read_journal
from outflank.core.files.storage.locks import Lock


class Evening:
    def __init__(self, folder, seed=3):
        self.game, self.told, self.step = long_game.opening(seed), [], 0
        self.saver = Autosaver(folder / "a.autosave", self.told.append)

    def play(self, steps=1):
        for _ in range(steps):
            self.step += 1
            long_game.play(self.game, self.step)
            self.saver.note(self.game, Origin())
            self.saver.wait()
        return self

    @property
    def data(self):
        return self.saver.path.read_bytes()

    @property
    def recoverable(self):
        return long_game.whole(read_journal(self.data).game) == long_game.whole(self.game)


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """The file, and the game at each of its lengths."""
    night, states = Evening(tmp_path_factory.mktemp("history")), {}
    for _ in range(45):
        night.play()
        states[len(night.data)] = long_game.whole(night.game)
    moments = [moment for line in night.game.lines for moment in line.moments]
    assert night.game.others and any(each.pause for each in moments) and any(each.battle.pictures for each in moments)
    return night.data, states


def test_a_file_cut_short_gives_its_last_whole_step(history):
    data, states = history
    lengths = {*range(0, len(data), 997), *(end + off for end in list(states)[::4] for off in (-1, 0, 1, 9))}
    for length in (each for each in lengths if each <= len(data)):
        if whole := [end for end in states if end <= length]:
            found = read_journal(data[:length])
            assert (long_game.whole(found.game), found.damage) == (states[max(whole)], "")
        else:
            with pytest.raises(BadInput, match=r"cut short|not an autosave"):
                read_journal(data[:length])


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_byte_costs_only_the_steps_from_there_on(history, seed):
    (data, states), random = history, Random(seed)
    # Half of them fall on a record's kind, length or checksum.
    place = random.randrange(len(data)) if seed % 2 else random.choice(list(states)[:-1]) + random.randrange(9)
    flip = random.randint(1, 255)
    damaged = data[:place] + bytes([data[place] ^ flip]) + data[place + 1 :]
    if whole := [end for end in states if end <= place]:
        found = read_journal(damaged)
        assert long_game.whole(found.game) == states[max(whole)]
        assert found.damage or max(whole) == sorted(states)[-2]
    else:
        with pytest.raises(BadInput):
            read_journal(damaged)


def test_the_zeros_that_a_power_cut_can_leave_at_the_end_cost_nothing(history):
    data, states = history
    assert long_game.whole(read_journal(data + bytes(4096)).game) == states[len(data)]


def test_recovered_lines_share_their_past_as_they_did(history):
    game = read_journal(history[0]).game
    assert all(line.moments[0] is game.moments[0] for line in game.others)


def test_a_step_encodes_only_itself_and_not_on_the_callers_thread(tmp_path, monkeypatch):
    night, seen, real = Evening(tmp_path).play(30), [], changes.change_of
    before = night.data
    monkeypatch.setattr(changes, "change_of", lambda *given: seen.append(threading.current_thread()) or real(*given))
    night.game.hand_over("Bots", night.game.battle.figures[::-1])
    night.saver.note(night.game, Origin())
    night.saver.wait()
    assert len(seen) == 1 and seen[0] is not threading.current_thread()
    assert night.data.startswith(before) and night.recoverable


def test_a_full_disk_is_reported_keeps_what_was_there_and_is_made_up_for(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    night = Evening(tmp_path).play(5)
    before = night.data
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        night.play(3)
    assert night.data.startswith(before) and night.told[-1].endswith("the disk is full")
    assert night.play().recoverable and night.told[-1] == ""


@pytest.mark.parametrize("harm", [os.remove, lambda path: os.truncate(path, 40)])
def test_a_file_that_another_program_harms_is_written_again(tmp_path, harm):
    night = Evening(tmp_path).play(5)
    harm(night.saver.path)
    assert night.play(2).recoverable


def test_endless_undoing_and_redoing_never_passes_the_limit_on_records(tmp_path, monkeypatch):
    monkeypatch.setattr(changes, "MOST_PICTURES", 4)
    monkeypatch.setattr(journal, "MOST_RECORDS", 12)
    night = Evening(tmp_path).play(4)
    for step in range(30):
        night.game.go_to(step % 3)
        night.saver.note(night.game, Origin())
        night.saver.wait()
        assert night.recoverable


def test_a_lock_is_held_by_one_at_a_time_and_leaves_no_file(tmp_path):
    one, other = Lock(tmp_path / "locks" / "a"), Lock(tmp_path / "locks" / "a")
    assert (one.take(), other.take()) == (True, False)
    one.release()
    assert (other.take(), one.take()) == (True, False)
    other.release()
    assert not list((tmp_path / "locks").iterdir())


def test_a_killed_programs_lock_is_free_at_once(tmp_path):
    program = (
        "import pathlib, sys; from outflank.core.files.storage.locks import Lock;"
        "lock = Lock(pathlib.Path(sys.argv[1])); print(lock.take(), flush=True); input()"
    )
    lock, pipe = Lock(tmp_path / "a"), subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", program, lock.path], stdin=pipe, stdout=pipe, text=True) as holder:
        assert (holder.stdout.readline(), lock.take()) == ("True\n", False)
        holder.kill()
    assert lock.take()
    lock.release()


def test_work_goes_on_where_no_lock_can_be_made(tmp_path):
    (tmp_path / "locks").write_text("a file, where the folder should be")
    lock = Lock(tmp_path / "locks" / "a")
    assert lock.take()
    lock.release()


@pytest.mark.parametrize("name", ["cut-off.autosave", "pictured.outflank"])
def test_files_of_format_1_open_with_their_lines_pictures_and_edits_of_the_map(name):
    game = open_game(DATA / "format-1" / name)
    assert (game.seed, game.line, [len(line.moments) for line in game.lines]) == (77, 2, [4, 5])
    assert game.battle.map.walls == ((0, 2, 3, 2), (3, 2, 3, 4))
    (picture,) = game.battle.pictures
    assert picture.name == game.battle.figures[0].portrait and image_size(picture.data) == (8, 8)
    assert game.request.options == ("Use the shield", "Take 4 damage")
    game.answer(1)
    assert game.battle.figures[1].hp == 16
