"""The networks, in torch. The ONNX graphs are exported from these modules."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fessup.model.inputs import SEP, TRAIT_VALUES, TRAITS, WINDOW
from fessup.model.kinds import KINDS, Task

POSITIONS = WINDOW + 2
DROPOUT = 0.1


class Embedding(nn.Module):
    """Words and positions, plus what the two sides of a comment-and-code pair have in common."""

    stems: Tensor

    def __init__(self, vocabulary: int, width: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary, width)
        self.positions = nn.Embedding(POSITIONS, width)
        self.sides = nn.Embedding(4, width)
        self.traits = nn.Embedding(TRAITS * TRAIT_VALUES, width)
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.register_buffer("stems", torch.zeros(vocabulary, dtype=torch.int32))
        for table in (self.words, self.positions, self.sides, self.traits):
            nn.init.normal_(table.weight, std=0.02)

    def forward(self, ids: Tensor, traits: Tensor, has_code: bool = True) -> Tensor:
        side = in_code(ids).int()
        echoed = self._echoed(ids, side) if has_code else 0
        tokens = self.words(ids) + self.positions(positions(ids)) + self.sides(2 * side + echoed)
        # Added one by one: ONNX Runtime orders a sum by the batch's size, and 8-bit rounding magnifies the difference.
        whole = sum(self.traits(traits[:, index : index + 1] + TRAIT_VALUES * index) for index in range(TRAITS))
        embedded: Tensor = self.norm(tokens + whole)
        return embedded

    def _echoed(self, ids: Tensor, side: Tensor) -> Tensor:
        stems = functional.embedding(ids, self.stems[:, None])[:, :, 0]
        # Negating the code's stems leaves one comparison for each pair of tokens, not three.
        signed = stems * (1 - 2 * side)
        return (signed[:, :, None] == -signed[:, None, :]).int().amax(2) * (stems > 0).int()


def positions(ids: Tensor) -> Tensor:
    return torch.arange(ids.shape[1], device=ids.device)


def in_code(ids: Tensor) -> Tensor:
    """True from the separator that ends the comment onwards."""
    return (ids == SEP).int().cumsum(1) > 0


class SelfAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.width = heads, width
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))

    def forward(self, tokens: Tensor) -> Tensor:
        shape = (tokens.shape[0], -1, self.heads, self.width // self.heads)
        query, key, value = (part(tokens).reshape(shape).transpose(1, 2) for part in (self.query, self.key, self.value))
        weights = torch.softmax(query @ key.transpose(2, 3) * shape[3] ** -0.5, 3)
        attended: Tensor = self.output((weights @ value).transpose(1, 2).reshape(tokens.shape))
        return attended


class Layer(nn.Module):
    """One BERT layer."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.attention = SelfAttention(width, heads)
        self.attention_norm = nn.LayerNorm(width, eps=1e-12)
        self.expand, self.contract = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.norm = nn.LayerNorm(width, eps=1e-12)

    def forward(self, tokens: Tensor) -> Tensor:
        tokens = self.attention_norm(tokens + self.attention(tokens))
        output: Tensor = self.norm(tokens + self.contract(functional.gelu(self.expand(tokens))))
        return output


class Convolution(nn.Module):
    """Mixes each token with its neighbours: the cheap stand-in for a layer."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mix = nn.Linear(3 * width, width)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, tokens: Tensor) -> Tensor:
        padded = functional.pad(self.dropout(tokens), (0, 0, 1, 1))
        return tokens + functional.relu(self.mix(torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], 2)))


class WordAttention(nn.Module):
    """Weighs the comment's words; the weights are the evidence."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.hidden, self.context = nn.Linear(width, hidden), nn.Linear(hidden, 1)

    def forward(self, tokens: Tensor, ids: Tensor) -> Tensor:
        scores = self.context(torch.tanh(self.hidden(tokens)))[:, :, 0].float()
        return torch.softmax(scores - 1e4 * (in_code(ids) | (positions(ids) == 0)).float(), 1)


def weighted_sum(tokens: Tensor, weights: Tensor) -> Tensor:
    return (weights[:, None, :].to(tokens.dtype) @ tokens)[:, 0]


class Hatd(nn.Module):
    """Wang et al. 2020: a two-layer Bi-LSTM with word attention, beside eight-head self-attention."""

    waves: Tensor

    def __init__(self, width: int, outputs: int, hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, hidden, num_layers=2, bidirectional=True, batch_first=True, dropout=DROPOUT)
        self.word_attention = WordAttention(2 * hidden, hidden)
        self.project = nn.Linear(width, 2 * hidden)
        self.self_attention = SelfAttention(2 * hidden, heads=8)
        self.norm = nn.LayerNorm(2 * hidden)
        self.dropout = nn.Dropout(2 * DROPOUT)
        self.classify = nn.Linear(4 * hidden, outputs)
        angles = torch.arange(POSITIONS)[:, None] / 10000 ** (torch.arange(0, width, 2) / width)
        self.register_buffer("waves", torch.stack([angles.sin(), angles.cos()], 2).flatten(1))

    def forward(self, tokens: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        sequence, _ = self.lstm(tokens)
        attention = self.word_attention(sequence, ids)
        placed = self.project(tokens + functional.embedding(positions(ids), self.waves))
        related = self.norm(self.self_attention(placed))
        features = torch.cat([weighted_sum(sequence, attention), weighted_sum(related, attention)], 1)
        return self.classify(self.dropout(features)), attention


class Pool(nn.Module):
    """Word attention over the comment, beside the strongest signals in comment and code."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.word_attention = WordAttention(width, 64)
        self.hidden, self.classify = nn.Linear(3 * width, 128), nn.Linear(128, outputs)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, tokens: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        attention = self.word_attention(tokens, ids)
        features = torch.cat([weighted_sum(tokens, attention), tokens.mean(1), tokens.amax(1)], 1)
        return self.classify(functional.relu(self.hidden(self.dropout(features)))), attention


class Network(nn.Module):
    """One embedding, with layers and a head for each task."""

    def __init__(
        self, vocabulary: int, width: int, depths: dict[Task, int], heads: int = 0, lstm: int = 128, apart: bool = False
    ) -> None:
        """With no attention `heads` it is the convolutional screen. Unless `apart`, the tasks share the first layers.

        The defaults are what a stored shape means by leaving a key out.
        """
        super().__init__()
        self.shape = {"vocabulary": vocabulary, "width": width, "depths": depths, "heads": heads}
        self.shape |= {"lstm": lstm, "apart": apart}
        self._depths, self._firsts = depths, {"debt": 0, "unhelpful": depths["debt"] if apart else 0}
        self.embedding = Embedding(vocabulary, width)
        depth = max(self._firsts[task] + depths[task] for task in KINDS)
        self.layers = nn.ModuleList(Layer(width, heads) if heads else Convolution(width) for _ in range(depth))
        outputs = 1 + len(KINDS["debt"])
        self.debt = Hatd(width, outputs, lstm) if heads else Pool(width, outputs)
        self.unhelpful = Pool(width, 1 + len(KINDS["unhelpful"]))

    def parts_of(self, task: Task) -> nn.ModuleList:
        """The task's layers, then its head."""
        return nn.ModuleList([*list(self.layers)[self._firsts[task] :][: self._depths[task]], getattr(self, task)])

    def forward(self, task: Task, ids: Tensor, traits: Tensor) -> tuple[Tensor, Tensor]:
        """The task's logit followed by one for each kind, and each token's attention."""
        *layers, head = self.parts_of(task)
        tokens = self.embedding(ids, traits, has_code=task != "debt")
        for layer in layers:
            tokens = layer(tokens)
        logits, attention = head(tokens, ids)
        return logits.float(), attention
