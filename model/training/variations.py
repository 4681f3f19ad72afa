"""Texts near the line between debt and not debt, for the teacher to judge. None keeps the label of its source."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from fessup.model.inputs import Row
from fessup.model.training.examples import Pair
from fessup.model.training.fit import Example

NEIGHBOURS = 30
SWAPPED_SHARE = 0.1
CONTEXT_TOKENS = 9
REWORDINGS = 4

_SENTENCE_END = re.compile(r"(?<=[a-z)][.!?;])\s+|\n\s*\n|\n\s*[-*] ")


def _sentences(text: str) -> list[str]:
    return [" ".join(sentence.split()) for sentence in _SENTENCE_END.split(text)]


def prose(messages: Iterable[str]) -> Iterator[str]:
    """Whole sentences only: the teacher takes a subject line, such as "add a cache", for a task."""
    sentences = (one for message in messages for one in _sentences(message))
    return (one for one in sentences if one[:1].isalpha() and one.endswith((".", "!", "?")))


def parts(pairs: Sequence[Pair]) -> Iterator[str]:
    """Each sentence of an admission by itself, and the admitting sentence without the words that admit."""
    for label, comment in pairs:
        if label.words:
            blanked = comment.text
            for start, end in label.words:
                blanked = blanked[:start] + "\0" * (end - start) + blanked[end:]
            sentences = _sentences(comment.text)
            yield from sentences if len(sentences) > 1 else ()
            yield from (one.replace("\0", "") for one in _sentences(blanked) if "\0" in one)


def reworded(tokenizer: Tokenizer, vectors: Tensor, examples: Sequence[Example], seed: int) -> Iterator[Row]:
    """Admissions with words swapped for others of like meaning, which brings in words that no labelled comment has."""
    chance = random.Random(seed)
    neighbours = _neighbours(tokenizer, vectors)
    for example in examples:
        ids = example.row.ids
        admitting = [at for at, share in enumerate(example.focus) if share and ids[at] in neighbours]
        for _ in range(REWORDINGS if admitting and example.target == 1 else 0):
            chosen = chance.choice(admitting)
            kept = range(max(1, chosen - CONTEXT_TOKENS), min(len(ids) - 1, chosen + CONTEXT_TOKENS + 1))
            swapped = {at for at in kept if ids[at] in neighbours and (at == chosen or chance.random() < SWAPPED_SHARE)}
            words = [chance.choice(neighbours[ids[at]]) if at in swapped else ids[at] for at in kept]
            yield example.row._replace(ids=[ids[0], *words, ids[-1]])


def _neighbours(tokenizer: Tokenizer, vectors: Tensor) -> dict[int, list[int]]:
    words = torch.tensor(sorted(at for word, at in tokenizer.get_vocab().items() if word.isalpha() and len(word) > 3))
    unit = functional.normalize(vectors[words].cpu() - vectors.mean(0).cpu())
    most = min(NEIGHBOURS + 1, len(words))
    nearest = torch.cat([(some @ unit.T).topk(most).indices[:, 1:] for some in torch.split(unit, 1000)])
    return dict(zip(words.tolist(), words[nearest].tolist(), strict=True))
