"""Globs with the meaning that they have in .gitignore."""

from collections.abc import Callable
from functools import cache


@cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Tells whether a path, or a folder above it, matches."""
    if not patterns:
        return lambda path: False
    from pathspec import PathSpec

    return PathSpec.from_lines("gitignore", patterns, backend="simple").match_file
