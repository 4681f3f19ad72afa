"""Tells whether a change touched the code that a deleted comment described."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, takewhile
from typing import NamedTuple

from fessup.bot.ledger.outline import BLANK, COMMENT, Outline
from fessup.bot.ledger.spot import Spot

Lines = tuple[int, ...]

_PARAGRAPH_LINES = 4
_BLOCK_LINES = 40


class _Place(NamedTuple):
    described: Lines
    seam: Lines = ()
    """The lines on either side of the comment, which code written in its place would part."""
    neighbour: Lines = ()
    """The line above it. An edit to that parts the seam too, but is no fix."""
    spaced: Lines = ()
    """The seam, had a blank line taken the comment's place."""


class _Code(NamedTuple):
    """A file without its comments, and with one blank line around each paragraph."""

    lines: list[int]
    depths: list[int]
    index_of: list[int]
    """For each row of the file, where its code, or whatever follows it, is in `lines`."""


def untouched(spots: list[Spot], old: Mapping[int, Outline], new: Mapping[int, Outline]) -> set[Spot]:
    """The old comments whose code is all still there, with nothing written in their place."""
    if not spots:
        return set()
    places: dict[Spot, _Place] = {}
    for file, group in groupby(sorted(spots, key=lambda spot: spot.file), lambda spot: spot.file):
        code = _compact(old[file])
        places |= {spot: _place(code, spot) for spot in group}
    lost_in = _losses({lines for place in places.values() for lines in place if lines}, old, new)
    lost: Counter[Lines] = Counter()
    for losses in lost_in.values():
        lost.update(losses)

    def is_untouched(spot: Spot, place: _Place) -> bool:
        here = lost_in[spot.file]
        if not place.described:
            return spot.file in new and max(new[spot.file].lines) <= COMMENT
        if here[place.described] > 0:
            # A single line, such as `pass`, may turn up in another file by chance.
            return len(place.described) > 1 and lost[place.described] <= 0
        return here[place.seam] <= 0 or here[place.neighbour] > 0 or here[place.spaced] < 0

    return {spot for spot, place in places.items() if is_untouched(spot, place)}


def _place(code: _Code, spot: Spot) -> _Place:
    at = code.index_of[spot.comment.line - 1]
    before, after = code.lines[at - 1], code.lines[at] if at < len(code.lines) else BLANK
    if not after:
        # It closes a paragraph or the file, so it speaks of what is above it.
        end = at if before else at - 1
        above = tuple(takewhile(bool, reversed(code.lines[max(0, end - _PARAGRAPH_LINES) : end])))[::-1]
        return _Place(above, (above[-1], BLANK) if above else ())
    described = _statement(code, at, 1 if spot.comment.trailing else _PARAGRAPH_LINES)
    if before:
        return _Place(described, (before, after), (before,), (before, BLANK, after))
    if spot.comment.spaced[1] and at > 1:
        return _Place(described, (code.lines[at - 2], BLANK, after), (code.lines[at - 2],))
    return _Place(described, (BLANK, after))


def _statement(code: _Code, start: int, least: int) -> Lines:
    """The first few lines of a paragraph, and the rest of a block that they open."""
    end = start + len(list(takewhile(bool, code.lines[start : start + least])))
    for index in range(end, min(start + _BLOCK_LINES, len(code.lines))):
        if code.lines[index]:
            if code.depths[index] <= code.depths[start]:
                break
            end = index + 1
    return tuple(code.lines[start:end])


def _compact(outline: Outline) -> _Code:
    code = _Code([BLANK], [0], [])
    for line, depth in (*zip(*outline, strict=True), (BLANK, 0)):
        code.index_of.append(len(code.lines))
        if line > COMMENT or (line == BLANK and code.lines[-1] != BLANK):
            code.lines.append(line)
            code.depths.append(depth)
    return code


def _losses(wanted: set[Lines], old: Mapping[int, Outline], new: Mapping[int, Outline]) -> dict[int, Counter[Lines]]:
    """For each file, how many times fewer it has each of the wanted runs of lines."""
    lengths: defaultdict[int, set[int]] = defaultdict(set)
    for lines in wanted:
        lengths[lines[0]].add(len(lines))
    losses: defaultdict[int, Counter[Lines]] = defaultdict(Counter)
    for file, outline in old.items():
        losses[file].update(filter(wanted.__contains__, _runs(_compact(outline).lines, lengths)))
    for file, outline in new.items():
        losses[file].subtract(filter(wanted.__contains__, _runs(_compact(outline).lines, lengths)))
    return losses


def _runs(lines: list[int], lengths: Mapping[int, Iterable[int]]) -> Iterator[Lines]:
    for start, line in enumerate(lines):
        yield from (tuple(lines[start : start + each]) for each in lengths.get(line, ()) if start + each <= len(lines))
