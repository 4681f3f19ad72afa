"""The files that differ between two states, and those of one state.

Only plumbing commands are used, since a user's diff settings do not reach them.
"""

import os
import shutil
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from fessup.bot.files import Change, File, Kind, on_disk
from fessup.bot.repo.repository import Repository
from fessup.model.errors import FessupError

RENAMES = ("-M", "-l1000")
_RAW = ("--raw", "-z", "--no-abbrev", "--ignore-submodules=dirty", *RENAMES)
_KINDS: dict[str, Kind] = {"120000": "symbolic link", "160000": "submodule"}


def between(repository: Repository, base: str, head: str) -> list[Change]:
    return list(_parse(repository.run("diff-tree", "-r", *_RAW, base, head, "--")))


def staged(repository: Repository, base: str) -> list[Change]:
    return list(_parse(repository.run("diff-index", "--cached", *_RAW, base, "--")))


def in_working_tree(repository: Repository, base: str) -> list[Change]:
    """Untracked files count as added, unless git ignores them."""
    with TemporaryDirectory() as folder:
        # Only a refreshed index tells touched files from changed ones, and the user's own must stay as it is.
        copy = {"GIT_INDEX_FILE": f"{folder}/index"}
        if (index := repository.git_path("index")).exists():
            shutil.copy2(index, copy["GIT_INDEX_FILE"])
            repository.run("update-index", "--no-split-index", "-q", "--unmerged", "--refresh", env=copy)
        tracked = list(_parse(repository.run("diff-index", *_RAW, base, "--", env=copy)))
    untracked = (on_disk(repository.root, path) for path in listed(repository, "--others"))
    return tracked + [Change(None, file) for file in untracked if file]


def listed(repository: Repository, *which: str) -> list[str]:
    return _fields(repository.run("ls-files", "-z", "--exclude-standard", *which))


def at_revision(repository: Repository, revision: str) -> list[File]:
    entries = (entry.partition("\t") for entry in _fields(repository.run("ls-tree", "-r", "-z", revision)))
    return [File(path, about.split()[2], _KINDS.get(about[:6], "file")) for about, _, path in entries]


def _fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _parse(output: bytes) -> Iterator[Change]:
    fields = iter(_fields(output))
    for header in fields:
        old_mode, new_mode, old_blob, new_blob, status = header[1:].split()
        old_path = next(fields)
        new_path = next(fields) if status[0] in "RC" else old_path
        if status == "U":
            raise FessupError(f"{old_path} has an unresolved conflict. Resolve it and stage it first.")
        yield Change(_file(old_path, old_mode, old_blob), _file(new_path, new_mode, new_blob))


def _file(path: str, mode: str, blob: str) -> File | None:
    return File(path, blob if blob.strip("0") else None, _KINDS.get(mode, "file")) if int(mode) else None
