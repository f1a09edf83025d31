"""What the program keeps between evenings: house rules, parties, campaigns, recent files and the speed of animation."""

import re
from itertools import count
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

from outflank.core.files.disk import is_device_name, make_folder
from outflank.core.files.house_rules import save_rules
from outflank.core.model.house import RuleSet

MOST_RECENT = 8


def folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "Outflank"


def saved_rules() -> list[Path]:
    return sorted((folder() / "rules").glob("*.toml"))


def file_name(title: str) -> str:
    """A title as the name of a file, without an ending."""
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", title).strip(". ")[:80] or "Untitled"
    return f"_{name}" if is_device_name(name) else name


def rules_path(title: str) -> Path:
    return folder() / "rules" / f"{file_name(title)}.toml"


def store_rules(rules: RuleSet) -> None:
    path = rules_path(rules.title)
    make_folder(path.parent)
    save_rules(rules, path)


def party_in_use() -> str:
    """The name of the saved party that the window works with. The first party has none."""
    return str(_settings().value("party", ""))


def use_party(name: str) -> None:
    _settings().setValue("party", name)


def party_path(name: str | None = None) -> Path:
    """The file of the party of that name, or else of the one in use."""
    name = party_in_use() if name is None else name
    return folder() / "parties" / f"{file_name(name)}.toml" if name else folder() / "party.toml"


def saved_parties() -> list[str]:
    return [""] * party_path("").exists() + sorted(path.stem for path in (folder() / "parties").glob("*.toml"))


def _unused(title: str, home: Path) -> str:
    """A name for a new file that no other in a folder has, nor any that was removed from it."""
    name, taken = file_name(title)[:70].strip(), {path.stem.casefold() for path in home.glob("**/*.*")}
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each.casefold() not in taken)


def free_party_name(title: str) -> str:
    return _unused(title, folder() / "parties")


def saved_campaigns() -> list[Path]:
    """The campaigns' files, the last played first."""
    return sorted((folder() / "campaigns").glob("*.campaign"), key=lambda path: -path.lstat().st_mtime_ns)


def free_campaign_path(title: str) -> Path:
    return folder() / "campaigns" / f"{_unused(title, folder() / 'campaigns')}.campaign"


def _settings() -> QSettings:
    return QSettings(str(folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    found = _settings().value("recent", [])
    return [Path(str(name)) for name in (found if isinstance(found, list) else [found]) if name]


def note_recent(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    _settings().setValue("recent", [str(each) for each in paths][:MOST_RECENT])


def animation_speed() -> str:
    return str(_settings().value("animation", ""))


def note_animation_speed(name: str) -> None:
    _settings().setValue("animation", name)
