"""Recognises comments that were only split or joined, as when code is put between two of their lines or taken out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from fessup.bot.ledger.spot import Pair, Spot
from fessup.bot.ledger.words import split

_PHRASE = 3


def regrouped(pairs: Iterable[Pair]) -> set[Spot]:
    """The comments whose every phrase is as common in the file's other version, and likewise their partner's."""
    pairs = list(pairs)
    files: defaultdict[int, tuple[list[Spot], list[Spot]]] = defaultdict(lambda: ([], []))
    for pair in pairs:
        for side, spot in enumerate(pair):
            if spot:
                files[spot.file][side].append(spot)
    kept = {spot for old, new in files.values() if old and new for spot in _kept(old, new)}
    return {spot for pair in pairs if kept.issuperset(filter(None, pair)) for spot in pair if spot}


def _kept(old: list[Spot], new: list[Spot]) -> Iterator[Spot]:
    words = {spot: split(spot.comment.text) for spot in (*old, *new)}
    lengths = {min(len(each), _PHRASE) for each in words.values() if each}
    gained: Counter[int] = Counter()
    for side, count in ((new, gained.update), (old, gained.subtract)):
        stream = [word for spot in sorted(side, key=lambda spot: spot.comment.line) for word in words[spot]]
        for length in lengths:
            count(_phrases(stream, length))
    for side, sign in ((new, 1), (old, -1)):
        for spot in side:
            length = min(len(words[spot]), _PHRASE)
            if length and all(sign * gained[phrase] <= 0 for phrase in _phrases(words[spot], length)):
                yield spot


def _phrases(words: Sequence[str], length: int) -> Iterator[int]:
    return map(hash, zip(*(words[start:] for start in range(length)), strict=False))
