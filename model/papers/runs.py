"""What every experiment does: train a network, score with it, and keep the result."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm

from fessup.model.errors import FessupError
from fessup.model.inputs import Row, batches
from fessup.model.kinds import Task
from fessup.model.scorer import Score, highest
from fessup.model.training.fit import has_bfloat16, identity, inputs_for

BATCH_TOKENS = 1536


@dataclass(frozen=True)
class Job:
    data: Path
    clones: Path
    checkpoints: Path
    encoder: str
    seed: int
    device: str

    def open_checkpoints(self) -> None:
        try:
            self.checkpoints.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=self.checkpoints).close()
        except OSError as error:
            raise FessupError(f"cannot write results ({error}); give --checkpoints another folder") from error

    def once(self, name: str, inputs: object, run: Callable[[Path], Any]) -> Any:
        """What `run` returns, kept as JSON for as long as `inputs` stay the same. `run` is given a checkpoint."""
        result = self.checkpoints / f"{name}-{identity((self.encoder, self.seed, inputs))}.json"
        if not result.exists():
            checkpoint, partial = result.with_suffix(".safetensors"), result.with_suffix(".partial")
            partial.write_text(json.dumps(run(checkpoint)), encoding="utf-8")
            partial.replace(result)
            checkpoint.unlink(missing_ok=True)
        return json.loads(result.read_text(encoding="utf-8"))


def same_text(text: str) -> str:
    """Equal for texts that differ only in case or spacing."""
    return "".join(text.casefold().split())


@contextmanager
def inferring(network: nn.Module) -> Iterator[None]:
    device = next(network.eval().parameters()).device
    with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
        yield


def tensors(network: nn.Module, rows: Sequence[Row]) -> Iterator[tuple[list[Row], Tensor, Tensor]]:
    """Each batch's rows, with their ids and traits on the network's device."""
    for group in tqdm(list(batches(rows, BATCH_TOKENS)), "reading", delay=5, mininterval=5, leave=False, unit="batch"):
        batch = [rows[index] for index in group]
        yield batch, *inputs_for(network, batch)


def predict(network: nn.Module, task: Task, rows: Sequence[Row]) -> list[Score]:
    """The score of each comment's highest row, in the order of the comments."""
    scores = []
    with inferring(network):
        for batch, ids, traits in tensors(network, rows):
            logits, attention = network(task, ids, traits)
            for row, logit, weights in zip(batch, logits[:, 0].tolist(), attention.cpu().numpy(), strict=True):
                scores.append(Score(logit, [], weights, row))
    return sorted(highest(scores), key=lambda score: score.row.owner)
