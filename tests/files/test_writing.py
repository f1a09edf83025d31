"""What may replace a file, and what is kept of it."""

import sys

import pytest
from typer.testing import CliRunner

from helpers.scripted import DATA, encounter, man, monster
from outflank.core import BadInput, Encounter
from outflank.core.files.importing import OwnFile, read_import
from outflank.core.files.opening import open_game
from outflank.core.files.storage.store import BACKUPS
from outflank.core.files.writing import BATTLE, CSV, ENCOUNTER, HOUSE_RULES, MARKDOWN, PDF, PNG, write_file
from outflank.gui.cli import app

DUEL = encounter(man("Ada", (4, 4), hp=4), monster("Orc", (5, 4), hp=4), rules="classic")
SAVED = (DATA / "mid-fend.outflank").read_bytes()
KINDS = BATTLE, ENCOUNTER, HOUSE_RULES, PDF, PNG, MARKDOWN, CSV
KNOWN_BY_CONTENT = {
    "battle": (SAVED, BATTLE),
    "encounter": (DUEL.encode(), ENCOUNTER),
    "encounter from Notepad": ("[map]\r\nwidth = 5\r\nheight = 5\r\n".encode("utf-16"), ENCOUNTER),
    "encounter with a slip": (b'rules = "glory\nMap = { width = 5 }', ENCOUNTER),
    "house rules": (b'rules = "glory"\n[[weapon]]\nname = "sword"\n', HOUSE_RULES),
    "party": (b'format = 1\n[[member]]\nname = "Ada"\nweapon = "sword"\n', None),
    "bestiary": (b'format = 1\n[[creature]]\nname = "Orc"\narmor = "chain"\n', None),
    "autosave": (b"Outflank autosave\nH", None),
    "campaign": ((DATA / "campaign-1" / "on-a-job.campaign").read_bytes(), None),
    "pdf": (b"%PDF-1.4\n", PDF),
    "png": (b"\x89PNG\r\n", PNG),
}
COMMANDS = {
    "print": ("print", "duel.toml"),
    "report": ("print", "duel.toml", "--sheet", "report"),
    "import": ("import", "orcs.txt"),
    "play": ("play", "duel.toml"),
    "generate": ("generate", "party.toml"),
}


@pytest.fixture
def run(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "duel.toml").write_text(DUEL, encoding="utf-8")
    (tmp_path / "orcs.txt").write_text("12 Orcs: AC 6, HD 3, #AT 1, D 1d6, MV 120' (40'), ML 8")
    return lambda *words: CliRunner().invoke(app, list(words))


def copies(folder):
    return [path.read_bytes() for path in sorted(folder.glob(f"{BACKUPS}/*"))]


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
@pytest.mark.parametrize("what", KNOWN_BY_CONTENT)
def test_content_outweighs_a_name(tmp_path, what, kind):
    (old, own), path = KNOWN_BY_CONTENT[what], tmp_path / f"mine{kind.suffix}"
    path.write_bytes(old)
    if kind == own:
        write_file(path, b"new", kind)
        assert (path.read_bytes(), copies(tmp_path)) == (b"new", [old])
    else:
        with pytest.raises(BadInput, match=f"is not replaced by {kind.name}"):
            write_file(path, b"new", kind)
        assert path.read_bytes() == old


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
@pytest.mark.parametrize("name", ["notes.txt", "notes.md", "party.CSV", "Level 1.5"])
def test_plain_text_goes_by_its_name(tmp_path, name, kind):
    (path := tmp_path / name).write_bytes(b"The duke is a vampire.")
    if (name, kind) in (("notes.md", MARKDOWN), ("party.CSV", CSV)):
        write_file(path, b"new", kind)
        assert copies(tmp_path) == [b"The duke is a vampire."]
    else:
        with pytest.raises(BadInput, match="a file of another kind"):
            write_file(path, b"new", kind)
        assert path.read_bytes() == b"The duke is a vampire."


def test_what_is_of_a_kind_in_name_only_is_kept_for_good(tmp_path):
    (path := tmp_path / "lair.toml").write_bytes(b"ideas")
    for number in range(8):
        write_file(path, f"{DUEL}# {number}".encode(), ENCOUNTER)
    assert len(copies(tmp_path)) == 5 + 1 and b"ideas" in copies(tmp_path)


@pytest.mark.parametrize(
    ("command", "name", "old"),
    [
        ("print", "evening.outflank", SAVED),
        ("print", "evening.pdf", SAVED),
        ("print", "lair.toml", DUEL.encode()),
        ("report", "evening.md", SAVED),
        ("import", "evening.toml", SAVED),
        ("import", "notes.md", b"# Notes"),
        ("import", "party.toml", KNOWN_BY_CONTENT["party"][0]),
        ("play", "lair.toml", DUEL.encode()),
        ("play", "lair.outflank", DUEL.encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_command_replaces_a_file_of_another_kind(run, tmp_path, command, name, old):
    (tmp_path / name).write_bytes(old)
    result = run(*COMMANDS[command], "-o", name)
    assert result.exit_code == 2 and "is not replaced by" in result.output
    assert (tmp_path / name).read_bytes() == old
    assert {path.name for path in tmp_path.iterdir()} == {"duel.toml", "orcs.txt", name}


@pytest.mark.parametrize(
    ("command", "name", "old"),
    [
        ("report", "notes.md", b"# Notes"),
        ("print", "module.pdf", b"%PDF-1.4\n"),
        ("import", "lair.toml", DUEL.encode()),
        ("import", "evening.outflank", SAVED),
        ("play", "evening.outflank", SAVED),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_command_keeps_what_it_replaces(run, tmp_path, command, name, old):
    (tmp_path / name).write_bytes(old)
    assert run(*COMMANDS[command], "-o", name).exit_code == 0
    assert (tmp_path / name).read_bytes() != old and copies(tmp_path) == [old]


def test_a_script_cannot_save_over_an_encounter(run, tmp_path):
    (tmp_path / "lair.toml").write_text(DUEL, encoding="utf-8")
    with pytest.raises(BadInput, match="that is an encounter"):
        Encounter("duel.toml").play(save="lair.toml")


def test_each_import_has_dice_of_its_own(run, tmp_path):
    for name in ("a.outflank", "b.outflank"):
        run("import", "orcs.txt", "-o", name)
    first, second = open_game(tmp_path / "a.outflank"), open_game(tmp_path / "b.outflank")
    assert first.seed != second.seed
    assert [each.hp for each in first.battle.figures] != [each.hp for each in second.battle.figures]


def test_a_script_gets_new_dice_for_each_fight_of_an_encounter_and_a_saved_battles_own(run):
    duel = Encounter("duel.toml")
    first, second = duel.play(save="first.outflank"), duel.play()
    assert first.seed != second.seed and Encounter("first.outflank").play().seed == first.seed


def test_a_battle_that_was_saved_at_a_question_can_be_added_to(run, tmp_path):
    assert run("import", str(DATA / "mid-fend.outflank"), "orcs.txt", "-o", "more.outflank").exit_code == 0
    assert len(open_game(tmp_path / "more.outflank").battle.figures) == 19 + 12


@pytest.mark.parametrize("name", ["Level 1.5", "Level 1.5.toml"])
def test_a_dot_in_the_name_stays_in_the_title(run, tmp_path, name):
    run("import", "orcs.txt", "-o", name)
    assert open_game(tmp_path / name).battle.title == "Level 1.5"


def test_an_import_names_the_creatures_that_it_could_not_write(run, tmp_path):
    (tmp_path / "crypt.csv").write_text("Name,AC,HD\nOrc,6,1\nGhost,3,\n")
    assert run("import", "crypt.csv", "-o", "crypt.toml").output.endswith("nor a class: Ghost.\n")


@pytest.mark.parametrize(
    ("command", "name", "words"),
    [
        ("print", "new.outflank", "the name of a saved battle; for a PDF, end it in .pdf"),
        ("print", "map.JPG", "the name of an image; for a PDF, end it in .pdf"),
        ("report", "report.txt", "the name of a text file; for a PDF, end it in .pdf"),
        ("import", "orcs.csv", "the name of a CSV file; for an encounter, end it in .toml"),
        ("play", "after.toml", "the name of a TOML file; for a saved battle, end it in .outflank"),
        ("generate", "job.outflank", "the name of a saved battle; for an encounter, end it in .toml"),
    ],
)
def test_no_command_gives_a_new_file_the_name_of_another_kind(run, tmp_path, command, name, words):
    result = run(*COMMANDS[command], "-o", name)
    assert result.exit_code == 2 and words in result.output
    assert {path.name for path in tmp_path.iterdir()} == {"duel.toml", "orcs.txt"}


@pytest.mark.parametrize(("name", "kind"), [("Level 1.5", PDF), ("a.PDF", PDF), ("a", BATTLE), ("a.txt", ENCOUNTER)])
def test_a_name_that_promises_no_other_kind_is_used(tmp_path, name, kind):
    write_file(tmp_path / name, b"new", kind)
    assert (tmp_path / name).read_bytes() == b"new"


def test_import_tells_our_own_files_by_their_content(tmp_path):
    def imported(what):
        (tmp_path / "file").write_bytes(KNOWN_BY_CONTENT[what][0])
        return read_import(tmp_path / "file")

    for what in ("battle", "autosave", "encounter from Notepad", "encounter with a slip"):
        assert imported(what) == OwnFile(tmp_path / "file")
    for what in ("campaign", "party", "bestiary"):
        with pytest.raises(BadInput, match=f"this is a {what} of Outflank’s own"):
            imported(what)


def test_import_takes_the_name_of_an_encoding(run, tmp_path):
    (tmp_path / "cast.csv").write_bytes("Name;HD\nŁucja;1\n".encode("cp1250"))
    assert run("import", "cast.csv", "--encoding", "cp1250", "-o", "cast.toml").exit_code == 0
    assert open_game(tmp_path / "cast.toml").battle.figures[0].name == "Łucja"


def test_on_windows_the_name_of_a_device_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(BadInput, match="Windows keeps that name for a device"):
        patch.setattr(sys, "platform", "win32")
        write_file(tmp_path / "con.pdf", b"%PDF", PDF)
