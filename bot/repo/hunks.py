"""The lines that git's diff adds."""

import re
from collections.abc import Iterator
from itertools import groupby

from fessup.bot.files import Change
from fessup.bot.repo.changes import RENAMES
from fessup.bot.repo.repository import Repository

# Keeps a command line within what Windows allows.
_ARGUMENT_CHARACTERS = 24_000
_PATCH = ("-r", "-p", "-U0", "--full-index", "--diff-algorithm=myers", "--indent-heuristic", *RENAMES)
_BLOBS = re.compile(r"^index (\w+)\.\.(\w+)", re.M)


def added_lines(repository: Repository, base: str, head: str, changes: list[Change]) -> dict[str, tuple[range, ...]]:
    by_blobs = {}
    for paths in _batches(changes):
        patch = repository.run("diff-tree", *_PATCH, base, head, "--", *paths).decode("latin-1")
        for section in patch.split("\ndiff --git "):
            header, found, hunks = section.partition("\n@@ ")
            if found and (blobs := _BLOBS.search(header)):
                by_blobs[blobs[1] if blobs[1].strip("0") else None, blobs[2]] = _added("@@ " + hunks)
    return {new.path: by_blobs.get((old.blob if old else None, new.blob or ""), ()) for old, new in changes if new}


def _batches(changes: list[Change]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for change in changes:
        paths = {file.path for file in change if file}
        batch += paths
        size += sum(len(path) + 3 for path in paths)
        if size > _ARGUMENT_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _added(hunks: str) -> tuple[range, ...]:
    from unidiff.patch import PatchSet

    # unidiff misreads some paths, so it gets none: a section is known by its blobs.
    (file,) = PatchSet("--- a/file\n+++ b/file\n" + hunks.removesuffix("\n") + "\n")
    numbers = [line.target_line_no for hunk in file for line in hunk if line.is_added and line.target_line_no]
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return tuple(range(run[0], run[-1] + 1) for run in runs)
