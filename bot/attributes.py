"""What .gitattributes files say about vendored and generated code.

Git itself can only answer for a revision other than the checked-out one from 2.40 on, and a scan needs no git.
"""

import re
from collections.abc import Callable
from functools import cache

from fessup.bot.comments.decode import decode

_LINE = re.compile(r'\s*(?:"((?:[^"\\]|\\.)+)"|([^\s#!]\S*))\s(.*)')
_STATE = re.compile(r"(?<!\S)([-!]?)linguist-(vendored|generated)(?:=(\S*))?(?!\S)")

Marks = dict[str, bool | None]
"""For "vendored" and "generated": set, unset, or left to the defaults."""
_Rule = tuple[str, re.Pattern[str], Marks]


class Attributes:
    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._rules_for = cache(self._collect)

    def of(self, path: str) -> Marks:
        marks: Marks = {}
        for folder, pattern, states in self._rules_for(path.rpartition("/")[0]):
            # Unlike in .gitignore, a pattern that matches a folder does not reach the files in it.
            if (match := pattern.search(path.removeprefix(folder))) and not any(match.groupdict().values()):
                marks |= states
        return marks

    def _collect(self, folder: str) -> list[_Rule]:
        inherited = self._rules_for(folder.rpartition("/")[0]) if folder else []
        prefix = folder + "/" if folder else ""
        lines = marking_lines(self._read(prefix + ".gitattributes"))
        return inherited + [(prefix, *rule) for line in lines if (rule := _rule(line))]


def marking_lines(data: bytes | None) -> list[str]:
    return [line for line in decode(data or b"").split("\n") if _STATE.search(line)]


def _rule(line: str) -> tuple[re.Pattern[str], Marks] | None:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    parts = _LINE.match(line)
    try:
        pattern = GitIgnoreSpecPattern(parts[1] or parts[2]).regex if parts else None
    except (ValueError, re.error):
        return None
    if parts is None or pattern is None:
        return None
    states = _STATE.findall(parts[3])
    return pattern, {name: None if sign == "!" else not sign and value != "false" for sign, name, value in states}
