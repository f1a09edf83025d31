"""A file past a limit is refused by the limit's name, before it can use much time or memory."""

import io
import json
import subprocess
import sys
import zipfile

import pytest

from helpers import long_game
from helpers.scripted import battle, man
from outflank.core.errors import BadInput
from outflank.core.files.encounter import read_encounter
from outflank.core.files.opening import export_encounter, open_game
from outflank.core.files.saved import saved_bytes
from outflank.core.files.storage import changes, journal
from outflank.core.play.game.game import Game

MAP = b"[map]\nwidth = 300\nheight = 300\n"


def zipped(history, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        archive.writestr("battle.json", history)
    return packed.getvalue()


def after_the_opening(moments):
    with zipfile.ZipFile(io.BytesIO(saved_bytes(long_game.opening(1)))) as archive:
        first = json.dumps(json.loads(archive.read("battle.json"))["moments"][0]).encode()
    return zipped(b'{"format":1,"seed":1,"cursor":0,"moments":[' + first + moments + b"]}")


def figures(count):
    figure = b'[[figure]]\nname = "%d"\nside = "a"\nhd = 1\nat = [%d, %d]\n'
    return b"".join(figure % (n, n % 300, n // 300) for n in range(count))


PAST = {
    "4,000,000 letters": lambda: b"#" * 5_000_000,
    "1,000,000 lines": lambda: b"a = 1" + b"\n" * 1_000_001,
    "150,000 values": lambda: b"a = [" + b"1," * 1_000_000 + b"]",
    "20 levels": lambda: b"a." * 100_000 + b"a = 1",
    "limit of 1000": lambda: MAP + figures(1001),
    "128 MB unpacked": lambda: zipped(bytes(129 << 20)),
    "10,000,000 values": lambda: after_the_opening(b",{}" * 9_000_000),
    "100,000 moments": lambda: after_the_opening(b",{}" * 100_000),
    "1,000 figures": lambda: after_the_opening(b',{"figures":[' + b"{}," * 1000 + b"{}]}"),
    "30,000,000 walls": lambda: after_the_opening(b',{"map":{"walls":[20000,0,[]]}}' * 1501),
    "4,000 members": lambda: b"PK\3\4" + b"PK\1\2" * 1_000_000,
    "unusual way": lambda: zipped(b"{}", zipfile.ZIP_BZIP2),
    "50,000 records": lambda: journal.beginning() + journal._record(b"S", b"{}") * 1_000_000,
}
REFUSE = """
import sys
from pathlib import Path
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from outflank.core.errors import BadInput
from outflank.core.files.opening import open_game
for name in sys.argv[1:]:
    try:
        print(open_game(Path(name)))
    except BadInput as error:
        print(ascii(str(error)))
"""


def test_each_limit_is_named_under_a_cap_of_2_gb(tmp_path):
    paths = [tmp_path / str(number) for number in range(len(PAST) + 1)]
    for path, make in zip(paths, PAST.values(), strict=False):
        path.write_bytes(make())
    with paths[-1].open("wb") as file:
        file.truncate(257 << 20)
    said = subprocess.run([sys.executable, "-c", REFUSE, *paths], capture_output=True, text=True, check=True).stdout
    pairs = zip([*PAST, "256 MB for a file"], said.splitlines(), strict=True)
    assert [(limit, message) for limit, message in pairs if limit not in message] == []


def test_brackets_dots_and_commas_in_text_and_comments_count_for_nothing():
    notes = "[[{.a" * 30 + ",=" * 9000
    source = f'notes = \'{notes}\'\nhint = """\\"{notes}"""\n' + f"# {notes}\n" * 9 + MAP.decode()
    assert (read_encounter(source).notes, read_encounter(source).hint) == (notes, f'"{notes}')


def test_a_large_picture_does_not_count_as_text(tmp_path):
    pictured = long_game.with_portrait(battle(man("Ann", (1, 1))), long_game.checked_picture(long_game.png(1, 1800)))
    export_encounter(pictured, tmp_path / "big.toml")
    assert (tmp_path / "big.toml").stat().st_size > 4_000_000 and open_game(tmp_path / "big.toml").battle == pictured


def test_a_battle_that_could_not_be_opened_again_is_not_saved(monkeypatch):
    game = long_game.opening(1)
    monkeypatch.setattr(changes, "MOST_MOMENTS", 3)
    with pytest.raises(BadInput, match="limit of 3 moments"):
        saved_bytes(Game(game.moments * 4, 1))
