"""The HATD head on each of the embeddings that are compared."""

from collections.abc import Callable, Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn import functional

from fessup.model.inputs import SPECIAL_TOKENS, Row
from fessup.model.kinds import KINDS, Task
from fessup.model.network import POSITIONS, Hatd, Network
from fessup.model.papers.runs import inferring, tensors

ONE_HOT_WIDTH = 64
LSTM_WIDTH = 128
LENGTHS = (8, 12, 16, 20, 26, 34, 48, 66, 96, POSITIONS)
PAD = SPECIAL_TOKENS.index("[PAD]")

Embed = Callable[[Tensor], Tensor]
Maker = Callable[[Sequence[Row]], nn.Module]


def padded(row: Row) -> Row:
    """A batch holds one length, and a single project has too few comments of each length to fill one."""
    length = next(length for length in LENGTHS if length >= len(row.ids))
    return row._replace(ids=row.ids + [PAD] * (length - len(row.ids)))


class Frozen:
    """The mean of an encoder's layers, much as ELMo mixes its own. Each row is encoded once for all the folds."""

    def __init__(self, encoder: Network) -> None:
        self._encoder = encoder
        self._known: dict[tuple[int, ...], Tensor] = {}

    def of(self, rows: Sequence[Row]) -> Embed:
        """An embedding for these rows, once they are padded."""
        new = [row for row in rows if tuple(padded(row).ids) not in self._known]
        with inferring(self._encoder):
            for batch, ids, traits in tensors(self._encoder, new):
                layers = [self._encoder.embedding(ids, traits)]
                for layer in self._encoder.parts_of("debt")[:-1]:
                    layers.append(layer(layers[-1]))
                keys = [tuple(padded(row).ids) for row in batch]
                vectors = functional.pad(torch.stack(layers).mean(0), (0, 0, 0, len(keys[0]) - ids.shape[1]))
                self._known.update(zip(keys, vectors.bfloat16(), strict=True))
        return lambda ids: torch.stack([self._known[tuple(row)] for row in ids.tolist()]).float()


class OneHot(nn.Module):
    """A one-hot vector times a learned matrix is a row of that matrix."""

    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(0.02 * torch.randn(vocabulary, ONE_HOT_WIDTH))

    def forward(self, ids: Tensor) -> Tensor:
        return functional.embedding(ids, self.rows)


class Head(nn.Module):
    """Stands in for a `Network` whose encoder is `embed`."""

    def __init__(self, embed: Embed, width: int) -> None:
        super().__init__()
        self.embed = embed
        self.debt = Hatd(width, 1 + len(KINDS["debt"]), LSTM_WIDTH)

    def forward(self, task: Task, ids: Tensor, traits: Tensor) -> tuple[Tensor, Tensor]:
        tokens = self.embed(ids)
        logits, attention = self.debt(functional.layer_norm(tokens, tokens.shape[2:]), ids)
        return logits.float(), attention


def untrained(embedding: str, pretrained: Network) -> Maker:
    """Makes a new network for each fold, given the rows that it will read."""
    words, frozen = pretrained.embedding.words.weight.detach(), Frozen(pretrained)
    vocabulary, width = words.shape
    makers: dict[str, Maker] = {
        "fine-tuned": lambda _: deepcopy(pretrained),
        "contextual": lambda rows: Head(frozen.of(rows), width),
        "static": lambda _: Head(lambda ids: words[ids], width),
        "one-hot": lambda _: Head(OneHot(vocabulary), ONE_HOT_WIDTH),
    }
    return makers[embedding]
