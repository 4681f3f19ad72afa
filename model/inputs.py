"""Turns comments into the token ids that the networks read. Training and serving both come through here."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import chain, groupby
from operator import iadd
from typing import NamedTuple, Protocol

from tokenizers import Tokenizer

from fessup.model.kinds import Task

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
CLS, SEP, MASK = 2, 3, 4

WINDOW = 126
WINDOW_STEP = 100
COMMENT_TOKENS = 48
CODE_TOKENS = 32
WORDS_REMEMBERED = 100_000
WORDS_AT_ONCE = 50

TRAITS = 8
TRAIT_VALUES = 8

_BETWEEN = "^"
_NOT_A_NAME = re.compile(r"[^\w\n]+|_")
_ROLES = {"doc": 1, "heading": 2}
_FAMILIES = {
    **dict.fromkeys(("yaml", "hcl", "toml", "ini", "properties", "nginx", "apacheconf", "unixconfig"), 1),
    **dict.fromkeys(("shell", "docker", "make", "cmake", "powershell", "batch", "fish"), 2),
    **dict.fromkeys(("css", "scss", "less", "sass"), 3),
    **dict.fromkeys(("html", "xml"), 4),
    **dict.fromkeys(("c", "cpp"), 5),
    "sql": 6,
}


class Passage(Protocol):
    """What the models need to know of a comment."""

    @property
    def text(self) -> str: ...
    @property
    def code(self) -> str: ...
    @property
    def trailing(self) -> bool: ...
    @property
    def role(self) -> str: ...
    @property
    def spaced(self) -> tuple[bool, bool]: ...
    @property
    def reach(self) -> int: ...
    @property
    def language(self) -> str: ...


class Row(NamedTuple):
    """One input to a network."""

    ids: list[int]
    traits: tuple[int, ...]
    owner: int
    """The index of the comment that it came from."""
    offset: int = 0
    """How many of that comment's tokens come before it."""


def tokenize(tokenizer: Tokenizer, texts: Sequence[str]) -> list[list[int]]:
    """No token spans a space, and most words recur, so the tokenizer is given each word once."""
    split = [text.replace("\n", " ").split(" ") for text in texts]
    ids = _met_by(tokenizer)
    if len(ids) > WORDS_REMEMBERED:
        ids.clear()
    ids.update(_encoded(tokenizer, set[str]().union(*split).difference(ids)))
    return [reduce(iadd, map(ids.__getitem__, each), []) for each in split]


def _encoded(tokenizer: Tokenizer, words: set[str]) -> Iterator[tuple[str, list[int]]]:
    """Most of a text's cost is fixed, so words are joined into lines, with a token of its own between them."""
    between = tokenizer.token_to_id(_BETWEEN) or 0
    alone = {word for word in words if _BETWEEN in word} if between else words
    yield from ((word, tokenizer.encode(word, add_special_tokens=False).ids) for word in alone)
    others = list(words - alone)
    starts = range(0, len(others), WORDS_AT_ONCE)
    lines = [f" {_BETWEEN} ".join([*others[at : at + WORDS_AT_ONCE], ""]) for at in starts]
    ids = list(chain.from_iterable(line.ids for line in tokenizer.encode_batch_fast(lines, add_special_tokens=False)))
    start = 0
    for word in others:
        end = ids.index(between, start)
        yield word, ids[start:end]
        start = end + 1


@lru_cache(maxsize=1)
def _met_by(tokenizer: Tokenizer) -> dict[str, list[int]]:
    return {}


def debt_rows(tokenizer: Tokenizer, texts: Sequence[str]) -> list[Row]:
    """Overlapping windows over each text, so that an admission at the end of a long comment is read too."""
    return [
        Row([CLS, *ids[offset : offset + WINDOW], SEP], (0,) * TRAITS, owner, offset)
        for owner, ids in enumerate(tokenize(tokenizer, texts))
        for offset in range(0, max(1, len(ids) - WINDOW + WINDOW_STEP), WINDOW_STEP)
    ]


def unhelpful_rows(tokenizer: Tokenizer, passages: Sequence[Passage]) -> list[Row]:
    """The start of each comment, then the names in the paragraph of code that it heads."""
    texts = tokenize(tokenizer, [passage.text[: 8 * COMMENT_TOKENS] for passage in passages])
    codes = tokenize(tokenizer, [_names(passage) for passage in passages])
    return [
        Row([CLS, *text[:COMMENT_TOKENS], SEP, *code[:CODE_TOKENS], SEP], _traits(passage), owner)
        for owner, (passage, text, code) in enumerate(zip(passages, texts, codes, strict=True))
    ]


def task_rows(tokenizer: Tokenizer, task: Task, passages: Sequence[Passage]) -> list[Row]:
    if task == "debt":
        return debt_rows(tokenizer, [passage.text for passage in passages])
    return unhelpful_rows(tokenizer, passages)


def _names(passage: Passage) -> str:
    # Documentation is never judged against its code, so reading that code would only cost time.
    lines = [] if passage.role == "doc" else passage.code.split("\n")[: passage.reach]
    return _NOT_A_NAME.sub(" ", "\n".join(lines))[: 8 * CODE_TOKENS].replace("\n", " ; ")


def _traits(passage: Passage) -> tuple[int, ...]:
    text, first_line = passage.text, passage.code.partition("\n")[0]
    return (
        1 + passage.trailing,
        _ROLES.get(passage.role, 0),
        passage.spaced[0] + 2 * passage.spaced[1],
        passage.reach,
        _FAMILIES.get(passage.language, 0),
        min(text.count("\n"), 4),
        text[:1].isupper() + text[:3].isupper(),
        "{,;:()}".find(first_line[-1:] or " ") + 1,
    )


def batches(rows: Sequence[Row], most_tokens: int) -> Iterator[list[int]]:
    """Indexes of rows that are equally long. Without padding, a row's score cannot depend on its neighbours."""
    length_of = [len(row.ids) for row in rows].__getitem__
    for length, group in groupby(sorted(range(len(rows)), key=length_of), key=length_of):
        indexes, size = list(group), max(1, most_tokens // length)
        yield from (indexes[start : start + size] for start in range(0, len(indexes), size))
