"""A comment in its place."""

from dataclasses import dataclass
from functools import cached_property

from fessup.bot.comments.comment import Comment
from fessup.bot.ledger.words import SUPPRESSION, gist_of, words_of


@dataclass(eq=False)
class Spot:
    path: str
    comment: Comment
    file: int = 0
    """The same on both sides of a change, whatever the file is renamed to."""
    above: int = 0
    """Stands for the code just above it."""
    depth: int = 0

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words_of(self.comment)

    @cached_property
    def gist(self) -> frozenset[str]:
        return gist_of(self.words, self.comment.tag)

    @cached_property
    def subject(self) -> str:
        """The first line of the code that it describes."""
        return "".join(self.comment.code.partition("\n")[0].split())

    @property
    def is_suppressed(self) -> bool:
        return "fessup:" in self.comment.text.lower() and SUPPRESSION.search(self.comment.text) is not None

    @property
    def position(self) -> tuple[str, int, str]:
        return self.path, self.comment.line, self.comment.text


Pair = tuple[Spot | None, Spot | None]
"""A comment before and after a change. None is a side that it is missing from."""
