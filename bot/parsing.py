"""The work that is done for each file, and that can be handed to another process."""

from typing import NamedTuple

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.decode import decode
from fessup.bot.comments.extract import Contents, contents_of
from fessup.bot.files import MAX_COMMENT_CHARACTERS
from fessup.bot.ledger.matching import drop_unchanged
from fessup.bot.ledger.outline import Outline, code_above, outline
from fessup.bot.ledger.spot import Spot
from fessup.model.errors import FessupError


class Source(NamedTuple):
    path: str
    data: bytes
    language: str | None = None
    """For a file that is not source code by its own name."""


class Versions(NamedTuple):
    file: int
    old: Source | None
    new: Source | None

    def size(self) -> int:
        return sum(len(source.data) for source in (self.old, self.new) if source)


class Difference(NamedTuple):
    """The comments that one version of a file has and the other lacks."""

    file: int
    old: list[Spot]
    new: list[Spot]
    old_code: Outline | None
    new_code: Outline | None
    unreadable: str | None = None
    """The file's path, if either version is a notebook that is not valid."""
    stays_unreadable: bool = False


def comments_of(tags: tuple[str, ...], source: Source | None) -> list[Comment] | None:
    """None for a notebook that is not valid."""
    contents = _contents(source, decode(source.data), tags) if source else Contents([], [])
    return None if contents is None else contents.comments


def difference_of(tags: tuple[str, ...], versions: Versions) -> Difference:
    old, new = (_side(versions.file, source, tags) for source in (versions.old, versions.new))
    if old and new:
        return Difference(versions.file, *drop_unchanged(old[0], new[0]), old[1], new[1])
    latest = versions.new or versions.old
    return Difference(versions.file, [], [], None, None, latest and latest.path, new is None)


def is_too_long(comment: Comment) -> bool:
    return len(comment.text) > MAX_COMMENT_CHARACTERS


def _contents(source: Source, text: str, tags: tuple[str, ...]) -> Contents | None:
    try:
        return contents_of(source.path, text, tags, source.language)
    except FessupError:
        return None


def _side(file: int, source: Source | None, tags: tuple[str, ...]) -> tuple[list[Spot], Outline | None] | None:
    if source is None:
        return [], None
    text = decode(source.data)
    contents = _contents(source, text, tags)
    if contents is None:
        return None
    comments, shape = contents.comments, outline(text, contents.code)
    if b"\r" in source.data and b"\n" not in source.data:
        # To git, such a file is one line, so a suggestion to delete its first would delete all of it.
        comments = [comment._replace(without=None) for comment in comments]
    above = code_above(shape.lines) if comments else []
    return [Spot(source.path, one, file, above[one.line - 1], shape.depths[one.line - 1]) for one in comments], shape
