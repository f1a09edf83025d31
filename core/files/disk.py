"""Reading and writing whole files, with errors that a referee can act on."""

import errno
import glob
import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from outflank.core.errors import BadInput

LARGEST_FILE = 64 * 1024 * 1024
UNICODE = ("utf_8", "utf_16")
WINDOWS_WESTERN = "cp1252"
STALE_DRAFT = 3600  # seconds, after which a draft can only be what a killed program left

_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your share of the disk is full",
    errno.EROFS: "the disk is read-only",
    errno.EACCES: "the folder is read-only, or another program has the file open",
    errno.EPERM: "the folder is read-only, or the file is locked",
    errno.EINVAL: 'this disk does not allow that name; leave out any of : * ? " < > |',
    errno.ENOENT: "the folder is not there",
}


@contextmanager
def naming_errors(path: Path) -> Iterator[None]:
    """Put the file's name before any error about it, and keep whatever the error quotes to one line."""
    try:
        yield
    except BadInput as error:
        raise BadInput(re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", f"{path}: {error}")) from error


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    """Read a whole file. One that is unreadable, empty or too large raises `BadInput`."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            data = b"" if size > largest else file.read((size or largest) + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {(error.strerror or str(error)).lower()}") from error
    if max(size, len(data)) > largest:
        raise BadInput(f"is past the limit of {largest >> 20} MB for a file")
    if re.fullmatch(rb"(\xef\xbb\xbf)?\s*", data):
        raise BadInput("the file is empty")
    return data


def text_and_encoding(data: bytes, code_pages: Sequence[str] = (WINDOWS_WESTERN,)) -> tuple[str, str]:
    """The text of a file, with every line ending as a newline, and its encoding: Unicode, or one of `code_pages`."""
    from charset_normalizer import from_bytes  # not needed at launch

    if len(data) > LARGEST_FILE:
        raise BadInput(f"is past the limit of {LARGEST_FILE >> 20} MB for a file")
    # With no sample to judge, the first encoding that fits is taken. Samples misjudge short files and text maps.
    encodings = [*UNICODE, *code_pages]
    match = from_bytes(data, cp_isolation=encodings, steps=1, chunk_size=0, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise BadInput("is not a text file, or its encoding is unusual; if it is text, save it as UTF-8")
    return str(match).replace("\r\n", "\n").replace("\r", "\n"), match.encoding


def decode_text(data: bytes) -> str:
    """The text of a file, with every line ending as a newline."""
    return text_and_encoding(data)[0]


class Unwritable(BadInput):
    """A file or folder could not be written. The message gives the cause in plain words."""

    def __init__(self, path: Path, cause: OSError | str) -> None:
        if isinstance(cause, OSError):
            cause = _CAUSES.get(cause.errno) or (cause.strerror or str(cause)).lower()
        super().__init__(f"{path}: cannot be written: {cause}")
        self.cause = cause


def flush(file: BinaryIO) -> None:
    """Force what was written onto the disk, so that a power cut can no longer lose it."""
    file.flush()
    if sys.platform == "darwin":
        import fcntl

        # There a plain fsync stops at the drive's own cache. Network disks refuse the full one.
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
    os.fsync(file.fileno())


def _flush_folder(folder: Path) -> None:
    # Windows and some network disks cannot do it.
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _replace(draft: Path, target: Path) -> None:
    # On Windows a virus scanner or an indexer often holds a file open for a moment.
    for wait in (0.02, 0.1, 0.4) if sys.platform == "win32" else ():
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(wait)
    draft.replace(target)


def is_device_name(name: str) -> bool:
    """Whether this system keeps a name for a device, as Windows does CON and NUL, whatever follows a dot."""
    return sys.platform == "win32" and bool(re.match(r"(?i)(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)", name))


def write_bytes(path: Path, data: bytes) -> None:
    """Write a file atomically: the old one stays until the new one is wholly on disk."""
    if is_device_name(path.name):
        raise Unwritable(path, "Windows keeps that name for a device")
    target = Path(os.path.realpath(path))
    stem = f".{target.name[:40]}."
    draft = target.parent / f"{stem}{os.urandom(4).hex()}.part"
    try:
        if target.exists() and not target.is_file():
            raise Unwritable(path, "it is a folder or a device")
        if target.exists() and not target.stat().st_mode & 0o222:
            raise Unwritable(path, "the file is read-only")
        try:
            with draft.open("xb") as file:
                file.write(data)
                flush(file)
            with suppress(OSError):
                draft.chmod(target.stat().st_mode)
            _replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise Unwritable(path, error) from error
    _flush_folder(target.parent)
    with suppress(OSError):
        for stray in target.parent.glob(f"{glob.escape(stem)}{'[0-9a-f]' * 8}.part"):
            if time.time() - stray.stat().st_mtime > STALE_DRAFT:
                stray.unlink()


def make_folder(folder: Path) -> None:
    """Make a folder and its parents, or raise `Unwritable`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Unwritable(folder, error) from error
