"""Reading and writing whole files, with errors that a referee can act on."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from outflank.core.errors import BadInput

LARGEST_FILE = 64 * 1024 * 1024


@contextmanager
def named(path: Path) -> Iterator[None]:
    """Put the file's name before any error about it, and keep whatever the error quotes to one line."""
    try:
        yield
    except BadInput as error:
        raise BadInput(re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", f"{path}: {error}")) from error


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {(error.strerror or str(error)).lower()}") from error
    if len(data) > LARGEST_FILE:
        raise BadInput(f"is past the limit of {LARGEST_FILE >> 20} MB for a file")
    if not data.removeprefix(codecs.BOM_UTF8).strip():
        raise BadInput("the file is empty")
    return data


def decoded(data: bytes) -> str:
    """Text as editors save it: UTF-8 or UTF-16, or else the Windows code page."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise BadInput("is not a text file")


def write_bytes(path: Path, data: bytes) -> None:
    """All or nothing: the old file stays until the new one is wholly on disk."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name}.{os.getpid()}.part"
    try:
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {(error.strerror or str(error)).lower()}") from error
