"""Files and changes to them, wherever they are kept."""

import os
import stat
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from fessup.model.errors import FessupError

MAX_FILE_BYTES = 20_000_000
MAX_NOTEBOOK_BYTES = 50_000_000
# A syntax tree takes some 200 bytes a token, and a run must fit in a gigabyte.
MAX_FILE_TOKENS = 3_000_000
MAX_COMMENT_CHARACTERS = 1_000_000
FILES_WORTH_A_BAR = 200

# Turns each byte into "w" for part of a word, " " for a space, or "." for a token of its own.
_CLASSES = b"".join(
    b"w" if byte > 127 or chr(byte).isalnum() else b" " if byte in b" \t" else b"." for byte in range(256)
)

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


def is_too_large(path: str, data: bytes) -> bool:
    if len(data) > size_limit(path):
        return True
    if len(data) <= MAX_FILE_TOKENS or path.endswith(".ipynb"):
        return False
    # UTF-16 pads its characters with NULs.
    classes = data.translate(_CLASSES, b"\0\r")
    return classes.count(b".") + classes.count(b".w") + classes.count(b" w") > MAX_FILE_TOKENS


def on_disk(root: Path, path: str) -> File | None:
    """None for what is gone, and for pipes and devices, which could block a read for ever."""
    try:
        mode = os.lstat(f"{root}/{path}").st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return File(path, kind="symbolic link")
    if stat.S_ISDIR(mode):
        return File(path.rstrip("/"), kind="submodule") if (root / path / ".git").exists() else None
    return File(path) if stat.S_ISREG(mode) else None


def read_from_disk(root: Path, file: File, limit: int) -> bytes:
    try:
        # Building a Path takes longer than reading a small file.
        with open(f"{root}/{file.path}", "rb") as stream:  # noqa: PTH123
            return stream.read(min(limit, os.fstat(stream.fileno()).st_size))
    except OSError as error:
        raise FessupError(f"Cannot read {file.path}: {error.strerror}. Make it readable, or exclude it.") from None


def read_if_present(root: Path, path: str) -> bytes | None:
    return read_from_disk(root, File(path), MAX_FILE_BYTES) if (root / path).is_file() else None
