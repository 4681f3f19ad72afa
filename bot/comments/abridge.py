"""Spares a reader the inside of enormous literals, on which some take hundreds of bytes for each character."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from fessup.bot.comments.span import Span

LONG = 10_000
LONG_WITH_LINES = 500_000
_KEPT = 100

_LONG_LINE = re.compile(rf"\n.{{{LONG}}}")
_LONG_RUN = re.compile("|".join(rf"(?<![{each}])[{each}]{{{LONG},}}" for each in (r"\w+/=", r"\w,. \t")))
_ESCAPE_OR_STRING = re.compile("|".join([r"\\.", *(rf"{q}(?:[^{q}\\]++|\\.|{q}{q})*+{q}" for q in "\"'`")]), re.S)
# Stands in for a string of many lines. If a comment is found in it, then the quotes belonged to no string.
_PROBE = "\n# x\n// x\n-- x\n; x\n% x\n/* x */\n<!-- x -->\nREM x\n"


class _Cut(NamedTuple):
    start: int
    end: int
    filler: str = ""


def read_abridged(read: Callable[[str], list[Span]], text: str) -> list[Span]:
    """The comments, with offsets into the whole text."""
    if len(text) < LONG or (len(text) < LONG_WITH_LINES and not _LONG_LINE.search("\n" + text)):
        return read(text)
    runs = (_Cut(run.start() + _KEPT, run.end() - _KEPT) for run in _LONG_RUN.finditer(text))
    cuts = sorted([*_long_strings(text), *runs])
    spans = _read_without(read, text, cuts)
    if spans is None:
        spans = _read_without(read, text, [cut for cut in cuts if not cut.filler])
    return spans or []


def _long_strings(text: str) -> Iterator[_Cut]:
    position = 0
    while found := _ESCAPE_OR_STRING.search(text, position):
        start, position = found.span()
        has_lines = text.find("\n", start, position) >= 0
        if position - start >= (LONG_WITH_LINES if has_lines else LONG):
            quotes = 3 if text.startswith(text[start] * 3, start) and text.endswith(text[start] * 3, 0, position) else 1
            yield _Cut(start + quotes, position - quotes, _PROBE if has_lines else "")
        elif has_lines:
            # Most likely an apostrophe, which must not turn the strings after it inside out.
            position = start + 1


def _read_without(read: Callable[[str], list[Span]], text: str, cuts: list[_Cut]) -> list[Span] | None:
    """None if a probe shows that a cut was wrong."""
    parts: list[str] = []
    made: list[_Cut] = []
    position = 0
    for cut in cuts:
        if cut.start >= position:
            parts.append(text[position : cut.start] + cut.filler)
            made.append(cut)
            position = cut.end
    seams = list(accumulate(map(len, parts)))
    shifts = [0, *accumulate(cut.end - cut.start - len(cut.filler) for cut in made)]
    spans = []
    for start, end, kind in read("".join(parts) + text[position:]):
        before, through = bisect_left(seams, start + 1), bisect_left(seams, end + 1)
        touched = range(before, min(through + 1, len(made)))
        if kind != "docstring" and any(made[at].filler and end > seams[at] - len(_PROBE) for at in touched):
            return None
        spans.append(Span(start + shifts[before], end + shifts[through], kind))
    return spans
