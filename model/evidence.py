"""Maps attention from tokens back to the comment's own words."""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from tokenizers import Tokenizer

from fessup.model.inputs import SEP
from fessup.model.scorer import Score

MOST_WORDS = 5
LEAST_SHARE_OF_STRONGEST = 0.25

_PART_OF_THE_NEXT = {"for", "not", "no", "don't", "doesn't", "can't", "isn't"}
_WORD = re.compile(r"\w+(?:['\u2019-]\w+)*|[^\w\s]+")


class Word(NamedTuple):
    start: int
    end: int
    attention: float


def weigh_words(tokenizer: Tokenizer, text: str, score: Score) -> list[Word]:
    spans = [match.span() for match in _WORD.finditer(text)]
    starts = [start for start, _ in spans]
    totals = [0.0] * len(spans)
    read = score.row.ids.index(SEP) - 1
    offsets = tokenizer.encode(text, add_special_tokens=False).offsets[score.row.offset : score.row.offset + read]
    for (start, _), attention in zip(offsets, score.attention[1:].tolist(), strict=False):
        totals[bisect_right(starts, start) - 1] += attention
    return [Word(start, end, total) for (start, end), total in zip(spans, totals, strict=True)]


def strongest(text: str, words: list[Word]) -> list[Word]:
    """The words with the highest attention, in the text's order. Punctuation alone tells a reader nothing."""
    readable = [word for word in words if text[word.start].isalnum() or text[word.start] in "_?"] or words
    top = sorted(readable, key=lambda word: -word.attention)[:MOST_WORDS]
    chosen = {word for word in top if word.attention >= LEAST_SHARE_OF_STRONGEST * top[0].attention > 0}
    leading = (first for first, second in pairwise(words) if second in chosen and first.end + 1 == second.start)
    return sorted(chosen | {word for word in leading if text[word.start : word.end].lower() in _PART_OF_THE_NEXT})


def phrases(text: str, words: list[Word]) -> tuple[str, ...]:
    """Neighbouring words are joined."""
    spans: list[tuple[int, int]] = []
    for start, end, _ in words:
        if spans and text[spans[-1][1] : start] in ("", " "):
            start = spans.pop()[0]
        spans.append((start, end))
    return tuple(dict.fromkeys(text[start:end] for start, end in spans))
