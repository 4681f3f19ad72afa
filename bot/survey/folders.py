"""Chooses the folders to total by."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping

_LARGEST_SHARE = 1 / 3


def group(weights: Mapping[str, int]) -> dict[str, str]:
    """Each path's folder. One that holds much of the weight gives way to its parts, so that src/ is not the answer.

    A name that ends in `*` stands for a folder's own files, without those of its subfolders.
    """
    most = sum(weights.values()) * _LARGEST_SHARE
    folders: dict[str, str] = {}
    pending = [list(weights)]
    while pending:
        paths = pending.pop()
        shared = posixpath.commonprefix(paths)
        folder = shared[: shared.rfind("/") + 1]
        parts = defaultdict(list)
        for path in paths:
            name, slash, _ = path.removeprefix(folder).partition("/")
            parts[name if slash else None].append(path)
        if folder and (list(parts) == [None] or sum(weights[path] for path in paths) <= most):
            folders |= dict.fromkeys(paths, folder)
        else:
            folders |= dict.fromkeys(parts.pop(None, ()), folder + "*")
            pending += parts.values()
    return folders
