"""An unexpected error in a command, where there is no window to tell of it."""

import sys
import traceback

from outflank.core.errors import BadInput
from outflank.core.files.storage.error_log import write_log
from outflank.gui.base import user_data


def report_error(error: Exception) -> int:
    """Log an unexpected error of a command, tell the user, and return the exit status."""
    try:
        log = write_log(user_data.folder() / "logs", error)
    except BadInput:
        traceback.print_exception(error)
    else:
        print(f"outflank: something went wrong ({error!r}). To report it, send {log}", file=sys.stderr)
    return 1
