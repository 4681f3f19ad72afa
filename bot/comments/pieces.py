"""Cuts a comment so that each task is an item of its own."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from fessup.bot.comments.tags import find_markers

_SUPPRESSION_ALONE = re.compile(r"(?i)\s*fessup:\s*ignore\b.*")


class Piece(NamedTuple):
    first: int
    last: int
    """Indexes into the comment's lines."""
    text: str
    tag: str | None = None
    leads_in: bool = False


def cut(lines: list[str], extra_tags: tuple[str, ...]) -> Iterator[Piece]:
    """A task runs from its marker's line to the end of the paragraph, or to the next marker."""
    text = "\n".join(lines)
    markers = find_markers(text, extra_tags)
    if not markers:
        yield from _piece(lines, 0, len(lines))
        return
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    rows = [bisect_right(starts, marker.start) - 1 for marker in markers]
    marked = set(rows)
    # A suppression on a line of its own belongs to the task below it.
    tops = [row - bool(row and row - 1 not in marked and _SUPPRESSION_ALONE.fullmatch(lines[row - 1])) for row in rows]
    done = 0
    for index, (marker, row) in enumerate(zip(markers, tops, strict=True)):
        following = tops[index + 1] if index + 1 < len(rows) else len(lines)
        shares_line = index and rows[index - 1] == rows[index]
        row, begin = (rows[index], marker.start) if shares_line else (row, starts[row])
        yield from _before_task(lines, done, row)
        if following <= rows[index]:
            done, end = rows[index] + 1, markers[index + 1].start
        else:
            is_bare = not text[marker.end : starts[rows[index] + 1]].strip(" \n:")
            done = _paragraph_end(lines, rows[index], following, is_bare)
            end = starts[done]
        yield Piece(row, done - 1, text[begin:end].strip(), marker.tag)
    yield from _piece(lines, done, len(lines))


def _paragraph_end(lines: list[str], row: int, limit: int, is_heading: bool) -> int:
    """A marker that stands alone on its line heads the next paragraph."""
    end = row + 1
    if is_heading and end + 1 < limit and not lines[end] and lines[end + 1]:
        end += 1
    while end < limit and lines[end]:
        end += 1
    return end


def _before_task(lines: list[str], start: int, task: int) -> Iterator[Piece]:
    paragraph = task
    while paragraph > start and lines[paragraph - 1]:
        paragraph -= 1
    yield from _piece(lines, start, paragraph)
    yield from _piece(lines, paragraph, task, leads_in=True)


def _piece(lines: list[str], start: int, stop: int, leads_in: bool = False) -> Iterator[Piece]:
    if filled := [row for row in range(start, stop) if lines[row]]:
        yield Piece(filled[0], filled[-1], "\n".join(lines[filled[0] : filled[-1] + 1]).strip(), None, leads_in)
