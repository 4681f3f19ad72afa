"""Scores comments: a small screen settles the clear cases, and the full network reads the rest."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tqdm import tqdm

from fessup.model.inputs import Passage, Row, batches, debt_rows, unhelpful_rows
from fessup.model.kinds import Task
from fessup.model.runner import Batch, Runner
from fessup.model.weights_folder import TOKENIZER, Weights


class Score(NamedTuple):
    probability: float
    kinds: list[float]
    """The probability of each of the task's kinds, given that the comment is one of them."""
    attention: NDArray[numpy.float32]
    row: Row
    dismissed: bool
    """Whether the screen found it clearly negative."""


class Scorer:
    def __init__(self, weights: Weights, device: str) -> None:
        files = weights.read_all()
        self.tokenizer: Tokenizer = Tokenizer.from_buffer(files[TOKENIZER])
        self.stages = weights.manifest["stages"]
        self.runner: Runner
        if device == "cuda":
            from fessup.model.gpu import TorchRunner, load_networks

            self.runner = TorchRunner(load_networks(files, weights.manifest["shapes"]), device)
        else:
            from fessup.model.cpu import CpuRunner

            self.runner = CpuRunner(files)

    def debt(self, texts: Sequence[str], certain: Collection[int] = ()) -> list[Score]:
        """`certain` indexes the texts that are known to be debt, whose kind is wanted however they score."""
        return self.score("debt", debt_rows(self.tokenizer, texts), certain)

    def unhelpful(self, passages: Sequence[Passage]) -> list[Score]:
        return self.score("unhelpful", unhelpful_rows(self.tokenizer, passages))

    def score(self, task: Task, rows: Sequence[Row], certain: Collection[int] = ()) -> list[Score]:
        """One score for each comment: that of its highest row."""
        below, above = self.stages[task]["unsettled"]
        scores = self.run("screen", task, rows)
        unsettled = [
            index
            for index, score in enumerate(scores)
            if below <= score.probability <= above or (score.row.owner in certain and not score.row.offset)
        ]
        for index, score in zip(unsettled, self.run("full", task, [rows[index] for index in unsettled]), strict=True):
            scores[index] = score
        highest: dict[int, Score] = {}
        for score in scores:
            if (best := highest.get(score.row.owner)) is None or score.probability > best.probability:
                highest[score.row.owner] = score
        return list(highest.values())

    def run(self, network: str, task: Task, rows: Sequence[Row]) -> list[Score]:
        """One network's calibrated score for each row."""
        if not rows:
            return []
        slope, intercept = self.stages[task][network]
        floor = self.stages[task]["unsettled"][0] if network == "screen" else 0.0
        groups = list(batches(rows, self.runner.batch_tokens * (4 if network == "screen" else 1)))
        outputs = self.runner.run(network, task, (_batch([rows[index] for index in group]) for group in groups))
        scores: dict[int, Score] = {}
        progress = tqdm(groups, f"scoring {task}", disable=None, delay=1, leave=False, unit="batch")
        for group, (logits, attention) in zip(progress, outputs, strict=True):
            probabilities = 1 / (1 + numpy.exp(-(slope * logits[:, 0].astype(float) + intercept)))
            odds = numpy.exp(logits[:, 1:] - logits[:, 1:].max(1, keepdims=True))
            kinds = (odds / odds.sum(1, keepdims=True)).tolist()
            for index, probability, kind, weights in zip(group, probabilities.tolist(), kinds, attention, strict=True):
                scores[index] = Score(probability, kind, weights, rows[index], probability < floor)
        return [scores[index] for index in range(len(rows))]


def _batch(rows: list[Row]) -> Batch:
    return Batch(
        *(numpy.array(part, numpy.int64) for part in ([row.ids for row in rows], [row.traits for row in rows]))
    )
