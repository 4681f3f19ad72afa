"""The shape of a file's code, small enough to keep for every file of a change."""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.layout import CODE_LINE_LENGTH

BLANK, COMMENT = 0, 1
_DELIMITERS = "/*#\"'<!->=% \t"


class Outline(NamedTuple):
    lines: Sequence[int]
    """For each row: BLANK, COMMENT, or a checksum of its code."""
    depths: bytes


def outline(text: str, comments: list[Comment]) -> Outline:
    rows = text.split("\n")
    lines = array("I", map(_checksum, rows))
    for comment in comments:
        for row in range(comment.line - 1, min(comment.end_line, len(lines))):
            lines[row] = COMMENT
        if comment.trailing:
            lines[comment.line - 1] = _checksum(comment.code)
    return Outline(lines, bytes(map(_depth, rows)))


def code_above(lines: Sequence[int]) -> list[int]:
    """For each row, the last code before it."""
    return list(accumulate(lines, lambda last, line: line if line > COMMENT else last, initial=BLANK))


def _checksum(line: str) -> int:
    line = line.strip()[:CODE_LINE_LENGTH]
    if not line.strip(_DELIMITERS):
        return COMMENT if line else BLANK
    return crc32("".join(line.split()).encode(errors="replace"))


def _depth(line: str) -> int:
    """A bracket at the start of a line still belongs to the statement that it is level with."""
    code = line.lstrip()
    return min(len(line) - len(code) + code.startswith((")", "]", "{", "}")), 255)
