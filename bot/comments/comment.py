"""The unit that fessup judges."""

from typing import Literal, NamedTuple

Role = Literal["plain", "doc", "heading", "lead-in", "exempt"]


class Comment(NamedTuple):
    """A block comment, a docstring or a run of line comments, cut so that it holds at most one task."""

    line: int
    end_line: int
    text: str
    """Without comment delimiters; lines are joined by newlines."""
    code: str
    """What the comment describes: the rest of its own line, or else the next few lines of code."""
    trailing: bool = False
    """Whether code shares a line with it."""
    role: Role = "plain"
    """`doc` is API documentation, `lead-in` runs on into a task, `exempt` is a licence, directive or the like."""
    tag: str | None = None
    without: str | None = None
    """What its lines become when only the comment is deleted ("" for no line), or None where that is unsafe."""
    spaced: tuple[bool, bool] = (False, False)
    """Whether a blank line stands above it, and below it."""
    reach: int = 0
    """How many lines of `code` come before a blank line or another comment."""
    language: str = ""
