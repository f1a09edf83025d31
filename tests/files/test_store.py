"""The store behind battles, house rules, the party and the bestiary."""

import errno
import os
import sys
from pathlib import Path

import pytest

from outflank.core.errors import BadInput
from outflank.core.files.disk import write_bytes
from outflank.core.files.storage.store import BACKUPS, ChangedElsewhere, StoredFile


def number(data):
    if not data.isdigit():
        raise BadInput("it is not a number")
    return int(data)


@pytest.fixture
def kept(tmp_path):
    """Saved three times, and holding 3."""
    kept = StoredFile(tmp_path / "party [1].toml", number)
    for data in (b"1", b"2", b"3"):
        kept.save(data)
    return kept


def files(kept):
    return {path.name: path.read_bytes() for path in kept.path.parent.rglob("*") if path.is_file()}


def test_the_last_five_generations_are_kept(kept):
    for value in (4, 5, 6, 7, 8, 8, 8):
        kept.save(b"%d" % value)
    assert files(kept) == {"party [1].toml": b"8", **{f"party [1].{n}.toml": b"%d" % n for n in range(3, 8)}}


def test_a_name_in_other_capitals_loses_no_backup(kept):
    StoredFile(kept.path.with_name("PARTY [1].toml"), number).save(b"4", anyway=True)
    assert sorted(files(kept).values()) == [b"1", b"2", b"3", b"4"]


def test_the_newest_sound_generation_is_offered_and_no_file_is_touched(kept):
    kept.path.write_bytes(b"x")
    (kept.path.parent / BACKUPS / "party [1].2.toml").write_bytes(b"")
    before = files(kept)
    with pytest.raises(BadInput, match=r"party \[1\].toml: it is not a number"):
        kept.open()
    assert kept.earlier()[1] == 1 and files(kept) == before


def test_a_damaged_file_outlives_any_number_of_later_saves(kept):
    kept.path.write_bytes(b"3x")
    with pytest.raises(BadInput):
        kept.open()
    for value in range(10, 20):
        kept.save(b"%d" % value)
    assert files(kept)["party [1].damaged-1.toml"] == b"3x"


def test_a_save_from_another_window_is_noticed_and_is_kept_when_overruled(kept):
    other = StoredFile(kept.path, number)
    other.open()
    other.save(b"40")
    with pytest.raises(ChangedElsewhere, match="another window"):
        kept.save(b"4")
    assert kept.path.read_bytes() == b"40"
    kept.save(b"4", anyway=True)
    assert (kept.open(), kept.earlier()[1]) == (4, 40)


def test_a_file_that_was_never_opened_is_not_saved_over(kept):
    with pytest.raises(ChangedElsewhere):
        StoredFile(kept.path, number).save(b"9")


@pytest.mark.parametrize(
    ("code", "cause"),
    [(errno.ENOSPC, "the disk is full"), (errno.EACCES, "the folder is read-only"), (errno.EROFS, "disk is read-only")],
)
@pytest.mark.parametrize("failing", [(os, "fsync"), (Path, "replace")])
def test_a_save_that_fails_names_the_cause_and_harms_nothing(kept, monkeypatch, code, cause, failing):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    before = files(kept)
    with monkeypatch.context() as patch, pytest.raises(BadInput, match=cause):
        patch.setattr(*failing, fail)
        kept.save(b"4")
    assert files(kept) == before
    kept.save(b"4")
    assert (kept.open(), kept.earlier()[1]) == (4, 3)


def test_a_read_only_file_is_not_replaced(kept):
    kept.path.chmod(0o444)
    with pytest.raises(BadInput, match="the file is read-only"):
        kept.save(b"4")
    assert kept.open() == 3


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes, and cannot sync a folder")
def test_the_data_is_on_disk_before_it_has_the_name_and_a_private_file_stays_private(kept, monkeypatch):
    kept.path.chmod(0o600)
    synced = []
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append((os.fstat(handle).st_ino, kept.path.read_bytes())))
    write_bytes(kept.path, b"4")
    assert synced == [(kept.path.stat().st_ino, b"3"), (kept.path.parent.stat().st_ino, b"4")]
    assert kept.path.stat().st_mode & 0o777 == 0o600


def test_a_draft_left_long_ago_by_a_kill_is_swept_up(kept):
    old, fresh = (kept.path.with_name(f".party [1].toml.{tag}.part") for tag in ("0123abcd", "4567abcd"))
    old.touch()
    fresh.touch()
    os.utime(old, (0, 0))
    kept.save(b"4")
    assert (old.exists(), fresh.exists()) == (False, True)
