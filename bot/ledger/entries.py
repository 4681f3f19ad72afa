"""Turns matched, scored comments into entries: what is new, what is removed, and whether it counts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from fessup.bot.judge import Verdict
from fessup.bot.ledger.matching import match
from fessup.bot.ledger.regrouping import regrouped
from fessup.bot.ledger.spot import Pair, Spot
from fessup.bot.ledger.words import likeness
from fessup.bot.report import Category, Status

_NEAR_IDENTICAL = 0.85
_SMALL_STEP = 0.25


@dataclass(slots=True)
class Entry:
    spot: Spot
    category: Category
    verdict: Verdict
    status: Status
    reason: str | None = None

    @property
    def counted(self) -> bool:
        return self.status in ("new", "removed") and self.reason is None


@dataclass(frozen=True, slots=True)
class Scores:
    """One category's verdicts. A suppressed comment has none."""

    category: Category
    verdicts: Mapping[Spot, Verdict]
    threshold: float
    ignored_kinds: tuple[str, ...]

    def reaches(self, spot: Spot | None) -> bool:
        return spot is not None and spot in self.verdicts and self.verdicts[spot].score >= self.threshold

    def is_finding(self, spot: Spot | None) -> bool:
        return spot is not None and self.reaches(spot) and self.verdicts[spot].kind not in self.ignored_kinds


def enter(pairs: list[Pair], categories: Iterable[Scores]) -> list[Entry]:
    entries = [entry for scores in categories for entry in _entries(pairs, scores)]
    files = {entry.spot.file for entry in entries if entry.counted}
    nearby = (pair for pair in pairs if any(spot and spot.file in files for spot in pair))
    waive(entries, regrouped(nearby), "the comment was only split from or joined to another")
    return entries


def waive(entries: Iterable[Entry], spots: set[Spot], reason: str) -> None:
    for entry in entries:
        if entry.counted and entry.spot in spots:
            entry.reason = reason


def waive_found(entries: list[Entry], status: Status, others: list[Spot], reason: str) -> None:
    """Waives the entries of one status that are found among `others`, each of which vouches for one."""
    ours = list(dict.fromkeys(entry.spot for entry in entries if entry.status == status))
    found = {mine for other, mine in match(others, ours) if other and mine and _is_same(other, mine)}
    waive(entries, found, reason)


def _is_same(one: Spot, other: Spot) -> bool:
    # Two people may well write the same short comment, about different code.
    if one.file != other.file and one.subject != other.subject:
        return False
    if one.comment.tag or other.comment.tag:
        return bool(one.comment.tag and other.comment.tag)
    return likeness(one.gist, other.gist) >= _NEAR_IDENTICAL


def _entries(pairs: list[Pair], scores: Scores) -> Iterator[Entry]:
    for old, new in pairs:
        was, now = scores.is_finding(old), scores.is_finding(new)
        if old and new and was and now:
            moved = old.file != new.file and old.words == new.words
            yield Entry(new, scores.category, scores.verdicts[new], "moved" if moved else "edited")
        elif new and now:
            reason = _not_charged(old, new, scores) if old else None
            yield Entry(new, scores.category, scores.verdicts[new], "new", reason)
        elif old and was:
            reason = _not_credited(old, new, scores) if new else None
            yield Entry(old, scores.category, scores.verdicts[old], "removed", reason)


def _not_charged(old: Spot, new: Spot, scores: Scores) -> str | None:
    if new.comment.tag and not old.comment.tag and scores.category == "debt" and not scores.reaches(old):
        return None
    if old.is_suppressed or scores.reaches(old):
        return "the comment was there before, suppressed"
    return "nearly the same comment was there before" if _barely_differ(old, new, scores) else None


def _not_credited(old: Spot, new: Spot, scores: Scores) -> str | None:
    if new.is_suppressed or scores.reaches(new):
        return "the comment is still there, suppressed"
    if old.comment.tag and not new.comment.tag and old.gist <= new.gist and scores.category == "debt":
        return "only the tag was dropped"
    return "nearly the same comment is still there" if _barely_differ(old, new, scores) else None


def _barely_differ(old: Spot, new: Spot, scores: Scores) -> bool:
    """A few words can make a long comment an admission, so beyond typos the score must have moved little too."""
    alike = likeness(old.gist, new.gist)
    step = abs(scores.verdicts[old].score - scores.verdicts[new].score)
    return alike == 1 or (alike >= _NEAR_IDENTICAL and step < _SMALL_STEP)
