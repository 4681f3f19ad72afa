"""What the scorer asks of ONNX Runtime or torch."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy
from numpy.typing import NDArray

from fessup.model.kinds import Task


class Batch(NamedTuple):
    ids: NDArray[numpy.int64]
    traits: NDArray[numpy.int64]


class Outputs(NamedTuple):
    logits: NDArray[numpy.float32]
    attention: NDArray[numpy.float32]


class Runner(Protocol):
    batch_tokens: int

    def run(self, network: str, task: Task, batches: Iterable[Batch]) -> Iterator[Outputs]: ...
