"""What .gitattributes files say about vendored and generated code.

Git itself can only answer for a revision other than the checked-out one from 2.40 on, and a scan needs no git.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from fessup.bot.comments.decode import decode

_LINE = re.compile(r'\s*(?:"((?:[^"\\]|\\.)+)"|([^\s#!]\S*))\s(.*)')
_STATE = re.compile(r"(?<!\S)([-!]?)linguist-(vendored|generated)(?:=(\S*))?(?!\S)")
_NOT_LITERAL = re.compile(r"\[.*\]|[*?/\\\s]")

Marks = dict[str, bool | None]
"""For "vendored" and "generated": set, unset, or left to the defaults."""


class _Rule(NamedTuple):
    folder: str
    glob: str
    literal: str
    """Part of every path that matches. Most paths lack it, which spares importing pathspec."""
    marks: Marks


class Attributes:
    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._rules_for = cache(self._collect)

    def of(self, path: str) -> Marks:
        marks: Marks = {}
        for folder, glob, literal, states in self._rules_for(path.rpartition("/")[0]):
            pattern = _compiled(glob) if literal in path else None
            # Unlike in .gitignore, a pattern that matches a folder does not reach the files in it.
            if pattern and (match := pattern.search(path.removeprefix(folder))) and not any(match.groupdict().values()):
                marks |= states
        return marks

    def _collect(self, folder: str) -> list[_Rule]:
        inherited = self._rules_for(folder.rpartition("/")[0]) if folder else []
        prefix = folder + "/" if folder else ""
        lines = marking_lines(self._read(prefix + ".gitattributes"))
        return inherited + [rule for line in lines if (rule := _rule(prefix, line))]


def marking_lines(data: bytes | None) -> list[str]:
    return [line for line in decode(data or b"").split("\n") if _STATE.search(line)]


def _rule(folder: str, line: str) -> _Rule | None:
    parts = _LINE.match(line)
    if parts is None:
        return None
    glob, states = parts[1] or parts[2], _STATE.findall(parts[3])
    marks: Marks = {name: None if sign == "!" else not sign and value != "false" for sign, name, value in states}
    return _Rule(folder, glob, max(_NOT_LITERAL.split(glob), key=len), marks)


@cache
def _compiled(glob: str) -> re.Pattern[str] | None:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    try:
        return GitIgnoreSpecPattern(glob).regex
    except (ValueError, re.error):
        return None
