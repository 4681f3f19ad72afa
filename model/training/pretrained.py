"""Builds an untrained model from a sentence-transformers encoder."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor, nn
from torch.nn import functional

from fessup.model.inputs import SPECIAL_TOKENS
from fessup.model.kinds import Task
from fessup.model.network import POSITIONS, Network

LSTM_WIDTH = 64
SCREEN_WIDTH = 64
SCREEN_DEPTHS: dict[Task, int] = {"debt": 2, "unhelpful": 4}

_LAYER_PARTS = {
    "attention.query": "attention.self.query",
    "attention.key": "attention.self.key",
    "attention.value": "attention.self.value",
    "attention.output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "norm": "output.LayerNorm",
}
_STOP_WORDS = {"the", "a", "an", "to", "of", "in", "is", "it", "and", "or", "we", "on", "as", "be", "s"}


def start_from(encoder: str, depths: dict[Task, int]) -> tuple[Tokenizer, Network, Network]:
    """The tokenizer, the full network, and a screen that learns quickly enough to choose the others' lessons."""
    from sentence_transformers import SentenceTransformer

    source = SentenceTransformer(encoder, device="cpu")
    bert: Any = source[0].auto_model
    original: dict[str, int] = source.tokenizer.get_vocab()
    by_id = sorted(original, key=original.__getitem__)
    words = [*SPECIAL_TOKENS, *(word for word in by_id if word.isascii() and not re.fullmatch(r"\[\w+\]", word))]
    weights: dict[str, Tensor] = bert.state_dict()
    vectors = weights["embeddings.word_embeddings.weight"][[original[word] for word in words]]

    full = Network(len(words), bert.config.hidden_size, depths, bert.config.num_attention_heads, LSTM_WIDTH, apart=True)
    state = {
        "embedding.words.weight": vectors,
        "embedding.positions.weight": weights["embeddings.position_embeddings.weight"][:POSITIONS],
        "embedding.sides.weight": weights["embeddings.token_type_embeddings.weight"][[0, 0, 1, 1]],
        "embedding.traits.weight": torch.zeros_like(full.embedding.traits.weight),
        "embedding.stems": _stems(words),
    }
    for part in ("weight", "bias"):
        state[f"embedding.norm.{part}"] = weights[f"embeddings.LayerNorm.{part}"]
        for index, level in enumerate([*range(depths["debt"]), *range(depths["unhelpful"])]):
            for ours, theirs in _LAYER_PARTS.items():
                state[f"layers.{index}.{ours}.{part}"] = weights[f"encoder.layer.{level}.{theirs}.{part}"]
    # An echoed word starts out visibly different, or the network would be slow to notice the signal.
    state["embedding.sides.weight"][1::2] += 0.02 * torch.randn(bert.config.hidden_size)
    full.load_state_dict(state, strict=False)
    # Frozen, words that training never meets stay close to their synonyms that it does.
    full.embedding.words.requires_grad_(False)

    screen = Network(len(words), SCREEN_WIDTH, {"debt": 2, "unhelpful": 2})
    centred = vectors - vectors.mean(0)
    reduced = centred @ torch.linalg.svd(centred, full_matrices=False).Vh[:SCREEN_WIDTH].T
    screen.load_state_dict(
        {"embedding.words.weight": 0.1 * reduced / reduced.std(), "embedding.stems": _stems(words)}, strict=False
    )
    return _tokenizer(words), full, screen


@contextmanager
def new_screen(full: Network) -> Iterator[Network]:
    """Until the block ends, its word vectors are a function of the full network's, so a word teaches its synonyms."""
    vectors = full.embedding.words.weight.detach().cpu()
    screen = Network(len(vectors), SCREEN_WIDTH, SCREEN_DEPTHS, apart=True)
    screen.embedding.stems.copy_(full.embedding.stems)
    table, derived = screen.embedding.words, _DerivedWords(vectors)
    screen.embedding.add_module("words", derived)
    yield screen
    table.load_state_dict({"weight": derived.cpu()(torch.arange(len(vectors)))})
    screen.embedding.words = table


class _DerivedWords(nn.Module):
    vectors: Tensor

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        centred = vectors - vectors.mean(0)
        self.register_buffer("vectors", centred / centred.std(), persistent=False)
        self.shared = nn.Sequential(nn.Linear(vectors.shape[1], 384), nn.GELU(), nn.Linear(384, SCREEN_WIDTH))
        self.own = nn.Embedding(len(vectors), SCREEN_WIDTH)
        nn.init.zeros_(self.own.weight)

    def forward(self, ids: Tensor) -> Tensor:
        words, places = torch.unique(ids, return_inverse=True)
        return functional.embedding(places, 0.3 * (self.shared(self.vectors[words]) + self.own(words)))


def _tokenizer(words: Sequence[str]) -> Tokenizer:
    tokenizer = Tokenizer(models.WordPiece({word: index for index, word in enumerate(words)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.Replace(Regex(r"https?://\S{0,200}?(?:issues?|pull|bugs?|browse)\b\S*"), "issue link"),
            normalizers.Replace(Regex(r"https?://\S+"), "link"),
            normalizers.Replace(Regex(r"(?<=[a-z])(?=[A-Z])|(?<=[-=*#~_]{3})[-=*#~_]+"), " "),
            normalizers.BertNormalizer(handle_chinese_chars=False),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def _stems(words: Sequence[str]) -> Tensor:
    """A number that `creates`, `creating` and `create` share; 0 for a token whose recurrence means nothing."""
    numbers: dict[str, int] = {}
    stems = []
    for word in words:
        bare = word.removeprefix("##")
        stem = re.sub(r"(?<=...)(?:ing|ed|es|e|s|y|ies)$", "", bare)[:5]
        is_empty = not bare.isalnum() or bare in _STOP_WORDS
        stems.append(0 if is_empty else numbers.setdefault(stem, len(numbers) + 1))
    return torch.tensor(stems, dtype=torch.int32)
