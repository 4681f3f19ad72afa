"""A comment's words, and how alike two comments are."""

import re
from collections.abc import Set

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.tags import from_marker

SUPPRESSION = re.compile(r"\bfessup:\s*ignore\b", re.I)

# These scripts put no spaces between words, so each character stands for one.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_FILLER = frozenset(
    {"a", "an", "the", "this", "that", "it", "its", "is", "are", "be", "to", "of", "for", "in", "on", "and", "we", "s"}
)
_MOST_TYPO_COMPARISONS = 200


def split(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def words_of(comment: Comment) -> tuple[str, ...]:
    """What is left when layout, case and punctuation are set aside."""
    return tuple(split(SUPPRESSION.sub(" ", from_marker(comment))))


def gist_of(words: tuple[str, ...], tag: str | None) -> frozenset[str]:
    return frozenset(words) - _FILLER - set(split(tag or ""))


def shared(ours: Set[str], theirs: Set[str]) -> int:
    """How many words two comments have in common, forgiving typos."""
    only_ours, only_theirs = ours - theirs, theirs - ours
    common = len(ours) - len(only_ours)
    if len(only_ours) * len(only_theirs) > _MOST_TYPO_COMPARISONS:
        return common
    typos = [(one, other) for one in only_ours for other in only_theirs if _is_typo(one, other)]
    return common + min(len({one for one, _ in typos}), len({other for _, other in typos}))


def likeness(ours: Set[str], theirs: Set[str]) -> float:
    """From 0, with no word in common, to 1."""
    return 2 * shared(ours, theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0


def _is_typo(one: str, other: str) -> bool:
    longest = max(len(one), len(other))
    slips = 1 if longest < 8 else 2
    if longest < 4 or abs(len(one) - len(other)) > slips or not (one + other).isalpha():
        return longest == 3 and sorted(one) == sorted(other) and one.isalpha()
    from rapidfuzz.distance import OSA

    return bool(OSA.distance(one, other, score_cutoff=slips) <= slips)
