"""The `outflank` program: the window, unless a command is named."""

import sys
from pathlib import Path

from outflank.core.files.own_bestiary import use_bestiary

COMMANDS = ("generate", "import", "odds", "play", "print", "rules", "simulate", "studies", "threats")


def _own_bestiary() -> Path:
    from outflank.gui.base import user_data

    return user_data.folder() / "bestiary.toml"


def main() -> None:
    arguments = sys.argv[1:]
    use_bestiary(_own_bestiary)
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
