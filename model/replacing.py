"""Replaces several files of a folder together: all of them, or none."""

import shutil
from pathlib import Path
from tempfile import mkdtemp

from fessup.model.errors import FessupError


def replace_files(folder: Path, files: dict[str, bytes]) -> None:
    """The folder's other files stay as they are."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _swap_in(folder, files, Path(mkdtemp(prefix=".writing-", dir=folder)))
    except OSError as error:
        raise FessupError(f"cannot write to {folder}: {error.strerror}; give another folder, or make room") from error


def _swap_in(folder: Path, files: dict[str, bytes], staging: Path) -> None:
    begun = []
    try:
        for name, content in files.items():
            (staging / name).write_bytes(content)
        for name in files:
            begun.append(name)
            if (folder / name).is_file():
                (folder / name).replace(staging / f"{name}.old")
            (staging / name).replace(folder / name)
    except BaseException:
        for name in begun:
            if (staging / f"{name}.old").exists():
                (staging / f"{name}.old").replace(folder / name)
            elif not (staging / name).exists():
                (folder / name).unlink()
        # Only now: if putting them back fails too, the old files are still in there.
        shutil.rmtree(staging, ignore_errors=True)
        raise
    shutil.rmtree(staging, ignore_errors=True)
