"""Recognises comments that were only split or joined, as when code is put between two of their lines or taken out."""

from collections import Counter
from collections.abc import Iterable

from fessup.bot.ledger.spot import Pair, Spot
from fessup.bot.ledger.words import split


def regrouped(pairs: Iterable[Pair]) -> set[Spot]:
    """The comments whose every line is as common in the file's other version, and likewise their partner's."""
    pairs = list(pairs)
    lines = {spot: _lines(spot) for pair in pairs for spot in pair if spot}
    gained = Counter(line for _, new in pairs if new for line in lines[new])
    gained.subtract(line for old, _ in pairs if old for line in lines[old])

    def is_kept(spot: Spot | None, sign: int) -> bool:
        return spot is None or (bool(lines[spot]) and all(sign * gained[line] <= 0 for line in lines[spot]))

    return {spot for old, new in pairs if is_kept(old, -1) and is_kept(new, 1) for spot in (old, new) if spot}


def _lines(spot: Spot) -> list[tuple[int, str]]:
    return [(spot.file, " ".join(words)) for line in spot.comment.text.split("\n") if (words := split(line))]
