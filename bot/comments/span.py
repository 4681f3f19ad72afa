"""Where a reader found a comment."""

from typing import Literal, NamedTuple


class Span(NamedTuple):
    """Character offsets of one comment, delimiters included."""

    start: int
    end: int
    kind: Literal["comment", "docstring", "declaration"] = "comment"
    """`declaration` marks a place where a plain comment documents whatever follows it."""
