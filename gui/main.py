"""The `outflank` program: the window, unless a command is named."""

import gc
import sys
from io import TextIOWrapper
from pathlib import Path

from outflank.core.files.own_bestiary import use_bestiary

COMMANDS = ("generate", "import", "odds", "play", "print", "rules", "simulate", "studies", "threats")


def _own_bestiary() -> Path:
    from outflank.gui.base import user_data

    return user_data.folder() / "bestiary.toml"


def collect_less_often() -> None:
    """Python's usual pace of collecting garbage takes a tenth of the launch, and pauses a long game again and again."""
    gc.set_threshold(50_000)


def main() -> None:
    collect_less_often()
    arguments = sys.argv[1:]
    use_bestiary(_own_bestiary)
    # Windows would give a pipe or a file its own code page, which lacks the minus sign and the letters of many names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # The window starts sooner without the command-line library.
    if len(arguments) <= 1 and not any(word in COMMANDS or word.startswith("-") for word in arguments):
        sys.exit(_window(Path(arguments[0]) if arguments else None))
    from outflank.gui.cli import app

    try:
        app(prog_name="outflank")
    except Exception as error:
        from outflank.gui.base.command_errors import report_error

        sys.exit(report_error(error))


def _window(path: Path | None) -> int:
    from outflank.gui.base.display import window_problem

    if problem := window_problem():
        print(problem, file=sys.stderr)
        return 2
    from outflank.gui.app import run

    return run(path)


if __name__ == "__main__":
    main()
