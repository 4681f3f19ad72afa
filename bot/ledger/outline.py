"""The shape of a file's code, small enough to keep for every file of a change."""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from fessup.bot.comments.layout import CODE_LINE_LENGTH

BLANK, COMMENT = 0, 1


class Outline(NamedTuple):
    lines: Sequence[int]
    """For each row: BLANK, COMMENT, or a checksum of its code."""
    depths: bytes


def outline(text: str, code: list[str | None]) -> Outline:
    return Outline(array("I", map(_checksum, code)), bytes(map(_depth, text.split("\n"))))


def code_above(lines: Sequence[int]) -> list[int]:
    """For each row, the last code before it."""
    return list(accumulate(lines, lambda last, line: line if line > COMMENT else last, initial=BLANK))


def _checksum(line: str | None) -> int:
    if line is None:
        return COMMENT
    line = line.strip()[:CODE_LINE_LENGTH]
    return crc32("".join(line.split()).encode(errors="replace")) if line else BLANK


def _depth(line: str) -> int:
    """A bracket at the start of a line still belongs to the statement that it is level with."""
    code = line.lstrip()
    return min(len(line) - len(code) + code.startswith((")", "]", "{", "}")), 255)
