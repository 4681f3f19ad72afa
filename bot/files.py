"""Files and changes to them, wherever they are kept."""

import os
import stat
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from fessup.model.errors import FessupError

# A syntax tree can take 200 bytes for each byte of dense code, and a run must fit in a gigabyte.
MAX_FILE_BYTES = 4_000_000
MAX_NOTEBOOK_BYTES = 50_000_000
MAX_COMMENT_CHARACTERS = 1_000_000

Kind = Literal["file", "symbolic link", "submodule"]


class File(NamedTuple):
    path: str
    blob: str | None = None
    """Git's id for the content, or None if it is to be read from disk."""
    kind: Kind = "file"


class Change(NamedTuple):
    old: File | None
    new: File | None


Reader = Callable[[File, int], bytes]
"""Gives a file's first so many bytes."""


def size_limit(path: str) -> int:
    # Most of a notebook is images in its outputs, which cost little to pass over.
    return MAX_NOTEBOOK_BYTES if path.endswith(".ipynb") else MAX_FILE_BYTES


def on_disk(root: Path, path: str) -> File | None:
    """None for what is gone, and for pipes and devices, which could block a read for ever."""
    try:
        mode = os.lstat(root / path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return File(path, kind="symbolic link")
    if stat.S_ISDIR(mode):
        return File(path.rstrip("/"), kind="submodule") if (root / path / ".git").exists() else None
    return File(path) if stat.S_ISREG(mode) else None


def read_from_disk(root: Path, file: File, limit: int) -> bytes:
    try:
        with (root / file.path).open("rb") as stream:
            return stream.read(min(limit, os.fstat(stream.fileno()).st_size))
    except OSError as error:
        raise FessupError(f"Cannot read {file.path}: {error.strerror}. Make it readable, or exclude it.") from None


def read_if_present(root: Path, path: str) -> bytes | None:
    return read_from_disk(root, File(path), MAX_FILE_BYTES) if (root / path).is_file() else None
