"""A file from a later Outflank is refused by its number, and is never saved over."""

import io
import zipfile

import pytest

from outflank.core.campaign.storage import read_campaign
from outflank.core.errors import BadInput
from outflank.core.files.bestiary import read_bestiary
from outflank.core.files.house_rules import rules_file
from outflank.core.files.opening import game_file
from outflank.core.files.party import read_party
from outflank.core.files.storage import journal
from outflank.core.files.storage.store import StoredFile

TOML, JSON = b"format = 99\nnovelty = 1\n", b'{"format": 99, "moments": "of another shape"}'


def zipped(member):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(member, JSON)
    return packed.getvalue()


NEWER = {
    "encounter": (TOML, game_file),
    "house rules": (TOML, rules_file),
    "saved battle": (zipped("battle.json"), game_file),
    "autosave": (journal.MAGIC + journal._record(b"H", JSON), game_file),
    "party": (TOML, lambda path: StoredFile(path, read_party)),
    "bestiary": (TOML, lambda path: StoredFile(path, read_bestiary)),
    "campaign": (zipped("campaign.json"), lambda path: StoredFile(path, read_campaign)),
}


@pytest.mark.parametrize("kind", NEWER)
def test_it_is_refused_and_left_as_it_is(kind, tmp_path):
    (data, file_at), path = NEWER[kind], tmp_path / "newer"
    path.write_bytes(data)
    file = file_at(path)
    with pytest.raises(BadInput, match="format 99, from a newer Outflank"):
        file.open()
    with pytest.raises(BadInput, match="cannot be written: it is from a newer Outflank"):
        file.save(b"older", anyway=True)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], data)
