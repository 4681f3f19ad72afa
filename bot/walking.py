"""Which files on disk a scan covers."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fessup.bot.files import File, on_disk
from fessup.bot.repo.changes import listed
from fessup.bot.repo.repository import GitError, Repository
from fessup.model.errors import FessupError

_VERSION_CONTROL = {".git", ".hg", ".svn", ".jj"}


def find_files(paths: list[Path]) -> tuple[Path, list[File]]:
    """The project's root, and the files under the paths. Where git is at hand, those that it ignores are left out."""
    targets = [_locate(path) for path in paths]
    root = _root(Path(os.path.commonpath([target if target.is_dir() else target.parent for target in targets])))
    names: dict[str, None] = {}
    for target in targets:
        inside = (_known_to_git(root, target) or _walk(root, target)) if target.is_dir() else [_name(root, target)]
        names |= dict.fromkeys(inside)
    return root, [file for name in sorted(names) if (file := on_disk(root, name))]


def _locate(path: Path) -> Path:
    if not os.path.lexists(path):
        raise FessupError(f"There is no file or folder {path}. Check its spelling.")
    return path.resolve() if path.is_dir() else path.absolute().parent.resolve() / path.name


def _root(folder: Path) -> Path:
    for marks in ((".git",), ("fessup.toml", "pyproject.toml")):
        for candidate in (folder, *folder.parents):
            if any((candidate / mark).exists() for mark in marks):
                return candidate
    here = Path.cwd().resolve()
    return here if folder.is_relative_to(here) else folder


def _name(root: Path, path: Path) -> str:
    return path.relative_to(root).as_posix()


def _known_to_git(root: Path, folder: Path) -> list[str]:
    if (root / ".git").exists():
        with suppress(GitError), Repository(root) as repository:
            return listed(repository, "--cached", "--others", "--", _name(root, folder))
    return []


def _walk(root: Path, folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder, onerror=_refuse):
        folders[:] = set(folders) - _VERSION_CONTROL
        yield from (_name(root, Path(parent, name)) for name in files)


def _refuse(error: OSError) -> None:
    raise FessupError(f"Cannot list {error.filename}: {error.strerror}. Make it readable, or name other paths.")
