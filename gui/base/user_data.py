"""What the program keeps between evenings: saved house rules, recent files and the speed of animation."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

from outflank.core.files.disk import make_folder
from outflank.core.files.house_rules import save_rules
from outflank.core.model.house import RuleSet

MOST_RECENT = 8


def folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "Outflank"


def saved_rules() -> list[Path]:
    return sorted((folder() / "rules").glob("*.toml"))


def file_name(title: str) -> str:
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", title).strip(". ")[:80] or "Untitled"


def rules_path(title: str) -> Path:
    return folder() / "rules" / f"{file_name(title)}.toml"


def store_rules(rules: RuleSet) -> None:
    path = rules_path(rules.title)
    make_folder(path.parent)
    save_rules(rules, path)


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
