"""Pairs old comments with new ones, one to one, in linear time. Swapping the sides swaps the pairs."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import nlargest
from itertools import product

from fessup.bot.ledger.spot import Pair, Spot
from fessup.bot.ledger.words import shared, split

Key = Callable[[Spot], Hashable]

# The nearer two comments stand, the less alike they need be to count as one comment, edited.
_SAME_PLACE, _SAME_FILE, _ANYWHERE = 0.55, 0.7, 0.85
_MOST_PAIRS_IN_A_BUCKET = 49
_TELLING_WORDS = 4


def _as_written(spot: Spot) -> Hashable:
    # Of a comment's roles, only this one bears on debt.
    return spot.comment.text, spot.comment.tag, spot.comment.role == "lead-in"


def _opening(spot: Spot) -> Hashable:
    """A task's first line, which still names it when other comment lines come or go below it."""
    words = tuple(split(spot.comment.text.partition("\n")[0]))
    return (spot.file, words) if spot.comment.tag and len(words) > 1 else spot


_UNCHANGED: tuple[Key, ...] = (
    lambda spot: (_as_written(spot), spot.comment.code, spot.above),
    lambda spot: (_as_written(spot), spot.comment.code),
    lambda spot: (_as_written(spot), spot.subject, spot.depth),
    lambda spot: (_as_written(spot), spot.above, spot.depth),
    lambda spot: (_as_written(spot), spot.subject),
    lambda spot: (_as_written(spot), spot.above),
    lambda spot: (_as_written(spot), spot.depth),
    _as_written,
)
_SAME_WORDS: tuple[Key, ...] = (
    lambda spot: (spot.words, spot.comment.tag, spot.file, spot.subject),
    lambda spot: (spot.words, spot.comment.tag, spot.file),
    lambda spot: (spot.words, spot.comment.tag, spot.subject),
    lambda spot: (spot.words, spot.comment.tag),
    _opening,
)


def drop_unchanged(old: list[Spot], new: list[Spot]) -> tuple[list[Spot], list[Spot]]:
    """One file's comments, less those that both sides have. Their code only decides which copy is the extra one."""
    return _by_keys(old, new, _UNCHANGED)[1:]


def match(old: list[Spot], new: list[Spot]) -> list[Pair]:
    """Every comment is in exactly one pair."""
    old, new = (sorted(side, key=lambda spot: spot.position) for side in (old, new))
    pairs, old, new = _by_keys(old, new, _SAME_WORDS)
    pairs += _by_likeness(old, new) if old and new else []
    taken = {spot for pair in pairs for spot in pair}
    lone = [(spot, None) for spot in old if spot not in taken], [(None, spot) for spot in new if spot not in taken]
    return [*pairs, *lone[0], *lone[1]]


def _by_keys(old: list[Spot], new: list[Spot], keys: Iterable[Key]) -> tuple[list[Pair], list[Spot], list[Spot]]:
    pairs: list[Pair] = []
    for key in keys:
        if not old or not new:
            break
        waiting: defaultdict[Hashable, deque[Spot]] = defaultdict(deque)
        for spot in old:
            waiting[key(spot)].append(spot)
        found = [(queue.popleft(), spot) for spot in new if (queue := waiting.get(key(spot)))]
        taken = {spot for pair in found for spot in pair}
        old, new = [spot for spot in old if spot not in taken], [spot for spot in new if spot not in taken]
        pairs += found
    return pairs, old, new


def _by_likeness(old: list[Spot], new: list[Spot]) -> Iterator[Pair]:
    scored = [(score, one, other) for one, other in _candidates(old, new) if (score := _score(one, other))]
    scored.sort(key=lambda each: (-each[0], sorted((each[1].position, each[2].position))))
    taken: set[Spot] = set()
    for _, one, other in scored:
        if one not in taken and other not in taken:
            taken |= {one, other}
            yield one, other


def _candidates(old: list[Spot], new: list[Spot]) -> Iterable[tuple[Spot, Spot]]:
    """Comments that share a place or a word. In a crowded bucket, each meets only its opposite number."""
    buckets: defaultdict[Hashable, tuple[list[Spot], list[Spot]]] = defaultdict(lambda: ([], []))
    for side, spots in enumerate((old, new)):
        for spot in spots:
            for key in _bucket_keys(spot):
                buckets[key][side].append(spot)
    found: dict[tuple[Spot, Spot], None] = {}
    for ours, theirs in buckets.values():
        is_small = len(ours) * len(theirs) <= _MOST_PAIRS_IN_A_BUCKET
        found |= dict.fromkeys(product(ours, theirs) if is_small else zip(ours, theirs, strict=False))
    return found


def _bucket_keys(spot: Spot) -> Iterator[Hashable]:
    yield from ((spot.file, bool(spot.comment.tag)), (spot.file, "on", spot.subject), (spot.file, "under", spot.above))
    yield from (spot.file, ("on", spot.subject), spot.gist)
    numbers = nlargest(2, filter(str.isdigit, spot.gist))
    for word in {*nlargest(_TELLING_WORDS, spot.gist, key=lambda word: (len(word), word)), *numbers}:
        yield from (word, (spot.file, word))


def _score(one: Spot, other: Spot) -> float:
    """How well two comments match; 0 where they are different comments."""
    same_file = one.file == other.file
    same_place = same_file and (one.subject == other.subject or one.above == other.above)
    fewer, more = sorted((len(one.gist), len(other.gist)))
    both_tagged = bool(one.comment.tag and other.comment.tag)
    if not fewer:
        return _SAME_PLACE if same_place and (both_tagged or not more) else 0
    needed = _SAME_PLACE if same_place else _SAME_FILE if same_file else _ANYWHERE
    if not same_place and 2 * fewer < needed * (fewer + more):
        return 0
    common = shared(one.gist, other.gist)
    alike = 2 * common / (fewer + more)
    only_grew_or_shrank = same_place and common >= 0.9 * fewer
    if alike < needed and not only_grew_or_shrank:
        return 0
    return alike + 0.2 * both_tagged + 0.1 * same_place + 0.05 * same_file
