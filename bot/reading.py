"""Reads the two sides of a change."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from fessup.bot.comments.decode import decode
from fessup.bot.comments.languages import language_of
from fessup.bot.files import Change, File, Reader, is_too_large, size_limit
from fessup.bot.ledger.spot import Spot
from fessup.bot.ledger.words import split
from fessup.bot.parallel import spread
from fessup.bot.parsing import Difference, Source, Versions, difference_of, is_too_long
from fessup.bot.report import Skipped
from fessup.bot.skip import COMMENT_TOO_LONG, INVALID_NOTEBOOK, TOO_LARGE, WRONG_ENCODING, Rules, language_in, unpadded


@dataclass(slots=True)
class Reading:
    differences: list[Difference] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    refused: list[Skipped] = field(default_factory=list)
    """The skipped files that should have been checked, but are past a limit or cannot be read."""
    hidden: list[Skipped] = field(default_factory=list)
    """The skipped files that were checked before the change."""
    unseen: list[tuple[int, Change, str | None]] = field(default_factory=list)
    """The sides that were not checked, each with the language of its other side if that one was."""

    @property
    def old(self) -> list[Spot]:
        return [spot for difference in self.differences for spot in difference.old]

    @property
    def new(self) -> list[Spot]:
        return [spot for difference in self.differences for spot in difference.new]

    def refuse(self, skipped: Skipped) -> None:
        self.skipped.append(skipped)
        self.refused.append(skipped)


def read_changes(changes: Iterable[tuple[int, Change]], read: Reader, rules: Rules, tags: tuple[str, ...]) -> Reading:
    """Each change comes with the number that its comments will know their file by."""
    reading = Reading()
    versions = (each for file, change in changes if (each := _open(file, change, read, rules, reading)))
    for difference in spread(partial(difference_of, tags), versions, Versions.size):
        if difference.unreadable:
            # Refusing a change that repairs or deletes it would leave no way forward.
            note = reading.refuse if difference.stays_unreadable else reading.skipped.append
            note(Skipped(difference.unreadable, INVALID_NOTEBOOK))
        elif long := next((spot for spot in difference.new if is_too_long(spot.comment)), None):
            reading.refuse(Skipped(long.path, COMMENT_TOO_LONG))
        else:
            reading.differences.append(difference)
    return reading


def read_unseen(reading: Reading, sought: list[Spot], read: Reader, tags: tuple[str, ...]) -> Reading:
    """The changes to skipped files, as far as they might hold one of the comments that are sought."""
    clues: dict[str, set[str]] = {}
    for spot in sought:
        if longest := sorted(spot.words, key=len)[-2:]:
            clues.setdefault(longest[-1], set()).add(longest[0])

    def is_promising(source: Source | None) -> bool:
        words = set(split(decode(source.data))) if source else set()
        return any(not words.isdisjoint(clues[word]) for word in words if word in clues)

    def versions() -> Iterator[Versions]:
        for file, change, language in reading.unseen:
            old, new = (_source(side, read, language) for side in change)
            if language or is_promising(old) or is_promising(new):
                yield Versions(file, old, new)

    return Reading(list(spread(partial(difference_of, tags), versions(), Versions.size)))


def _source(file: File | None, read: Reader, language: str | None) -> Source | None:
    if file is None or file.kind != "file":
        return None
    data = read(file, size_limit(file.path) + 1)
    borrowed = None if language == "notebook" or language_in(file.path, data) else language
    return None if is_too_large(file.path, data) else Source(file.path, unpadded(data), borrowed)


def _open(number: int, change: Change, read: Reader, rules: Rules, reading: Reading) -> Versions | None:
    if _is_only_renamed(change, rules):
        return None
    opened = [rules.open(file, read) if file else None for file in change]
    if isinstance(opened[1], Skipped) and opened[1].reason == WRONG_ENCODING:
        reading.refuse(opened[1])
        return None
    skipped = [each for each in opened if isinstance(each, Skipped)]
    should_be_checked = isinstance(opened[1], bytes) or (
        skipped[-1:] == [opened[1]] and skipped[-1].reason == TOO_LARGE
    )
    if change.new and should_be_checked and any(each.reason == TOO_LARGE for each in skipped):
        reading.refuse(Skipped(change.new.path, TOO_LARGE))
        return None
    if skipped and not isinstance(opened[1], bytes):
        reading.skipped.append(skipped[-1])
        if isinstance(opened[0], bytes):
            reading.hidden.append(skipped[-1])
    old, new = (
        Source(file.path, data) if file and isinstance(data, bytes) else None
        for file, data in zip(change, opened, strict=True)
    )
    seen, unseen = new or old, Change(None if old else change.old, None if new else change.new)
    if any(unseen) and (seen or skipped):
        reading.unseen.append((number, unseen, language_in(seen.path, seen.data) if seen else None))
    return Versions(number, old, new) if seen else None


def _is_only_renamed(change: Change, rules: Rules) -> bool:
    old, new = change
    if not old or not new or old.blob != new.blob or old.kind != new.kind:
        return False
    if language_of(old.path) != language_of(new.path) or (".min." in old.path) != (".min." in new.path):
        return False
    return rules.by_path(old.path) is None and rules.by_path(new.path) is None
