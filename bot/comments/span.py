"""Where a reader found a comment."""

from typing import Literal, NamedTuple

Kind = Literal["comment", "docstring", "declaration"]


class Span(NamedTuple):
    """Character offsets of one comment, delimiters included."""

    start: int
    end: int
    kind: Kind = "comment"
    """`declaration` marks a place where a plain comment documents whatever follows it."""


class Parsed(NamedTuple):
    spans: list[Span]
    """In order."""
    error_row: int | None = None
    """Where the first syntax error is, counting from 0."""
