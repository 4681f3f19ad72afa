"""A file's code without its comments, to tell whether a change touched what a comment described."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple, TypeAlias
from zlib import crc32

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.layout import CODE_LINE_LENGTH
from fessup.bot.ledger.spot import Spot

Outline: TypeAlias = "array[int]"
"""A checksum of the code on each line."""
Lines = tuple[int, ...]

BLANK, COMMENT = 0, 1
_DESCRIBED_LINES = 4
_DELIMITERS = "/*#\"'<!->=% \t"


def outline(text: str, comments: list[Comment]) -> Outline:
    lines = array("I", map(_checksum, text.split("\n")))
    for comment in comments:
        for row in range(comment.line - 1, min(comment.end_line, len(lines))):
            lines[row] = COMMENT
        if comment.trailing:
            lines[comment.line - 1] = _checksum(comment.code)
    return lines


def code_above(lines: Outline) -> list[int]:
    """For each row, the last code before it."""
    return list(accumulate(lines, lambda last, line: line if line > COMMENT else last, initial=BLANK))


def _checksum(line: str) -> int:
    line = line.strip()[:CODE_LINE_LENGTH]
    if not line.strip(_DELIMITERS):
        return COMMENT if line else BLANK
    return crc32("".join(line.split()).encode(errors="replace"))


class _Place(NamedTuple):
    described: Lines
    seam: Lines
    """The two lines that the comment stood between."""
    neighbour: Lines
    """The one of those two that it did not describe."""

    @property
    def parted(self) -> Lines:
        """The seam, had a blank line taken the comment's place."""
        return (BLANK, self.described[0]) if self.neighbour else ()


def untouched(spots: list[Spot], old: Mapping[int, Outline], new: Mapping[int, Outline]) -> set[Spot]:
    """The old comments whose code is all still there, with nothing written in their place."""
    if not spots:
        return set()
    places = {spot: place for file, group in _by_file(spots) for spot, place in _places(old[file], group)}
    wanted = {lines for place in places.values() for lines in (*place, place.parted) if lines}
    lost_in: dict[int, Counter[Lines]] = {}
    lost: Counter[Lines] = Counter()
    starts = {lines[0] for lines in wanted}
    for file in old.keys() | new.keys():
        lost_in[file] = _occurrences(old.get(file, ()), wanted, starts)
        lost_in[file].subtract(_occurrences(new.get(file, ()), wanted, starts))
        lost.update(lost_in[file])

    def is_untouched(spot: Spot, place: _Place) -> bool:
        here = lost_in[spot.file]
        if not place.described:
            return spot.file in new and max(new[spot.file]) <= COMMENT
        if here[place.described] > 0:
            # A single line, such as `pass`, may turn up in another file by chance.
            return len(place.described) > 1 and lost[place.described] <= 0
        return here[place.seam] <= 0 or here[place.neighbour] > 0 or here[place.parted] < 0

    return {spot for spot, place in places.items() if is_untouched(spot, place)}


def _by_file(spots: list[Spot]) -> Iterable[tuple[int, Iterable[Spot]]]:
    return groupby(sorted(spots, key=lambda spot: spot.file), lambda spot: spot.file)


def _places(lines: Outline, spots: Iterable[Spot]) -> Iterable[tuple[Spot, _Place]]:
    code, index_of = _compact(lines)
    for spot in spots:
        row = min(spot.comment.line, len(lines)) - 1
        at = index_of[row]
        before, after = code[at - 1], code[at] if at < len(code) else BLANK
        if spot.comment.trailing:
            yield spot, _Place((after,), (before, after), (before,) if before else ())
        elif after:
            described = tuple(takewhile(bool, code[at : at + _DESCRIBED_LINES]))
            yield spot, _Place(described, (before, after), (before,) if before else ())
        else:
            # It closes a paragraph or the file, so it speaks of what is above it.
            end = at if before else at - 1
            described = tuple(takewhile(bool, reversed(code[max(0, end - _DESCRIBED_LINES) : end])))[::-1]
            yield spot, _Place(described, (described[-1], BLANK) if described else (), ())


def _compact(lines: Iterable[int]) -> tuple[list[int], list[int]]:
    """The code, with one blank around each paragraph, and for each row the index of what follows from there on."""
    code, index_of = [BLANK], []
    for line in (*lines, BLANK):
        index_of.append(len(code))
        if line > COMMENT or (line == BLANK and code[-1] != BLANK):
            code.append(line)
    return code, index_of


def _occurrences(lines: Iterable[int], wanted: set[Lines], starts: set[int]) -> Counter[Lines]:
    code = _compact(lines)[0]
    runs = (
        tuple(code[start:end])
        for start, line in enumerate(code)
        if line in starts
        for end in range(start + 1, min(start + _DESCRIBED_LINES, len(code)) + 1)
    )
    return Counter(run for run in runs if run in wanted)
