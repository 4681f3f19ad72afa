"""Scores comments: a small screen settles the clear cases, and the full network joins it for the rest."""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from tokenizers import Tokenizer

from fessup.model.inputs import Passage, Row, batches, debt_rows, unhelpful_rows
from fessup.model.kinds import Task
from fessup.model.progress import counting
from fessup.model.runner import Batch, Runner
from fessup.model.weights_folder import TOKENIZER, Weights

BATCHES_WORTH_A_BAR = 400


class Score(NamedTuple):
    logit: float
    kinds: list[float]
    """The probability of each of the task's kinds, given that the comment is one of them."""
    attention: NDArray[numpy.float32]
    row: Row

    @property
    def probability(self) -> float:
        return 0.5 + 0.5 * math.tanh(self.logit / 2)


class Scorer:
    def __init__(self, weights: Weights, device: str) -> None:
        files = weights.read_all()
        self.stages = weights.manifest["stages"]
        self.runner: Runner
        if device == "cuda":
            from fessup.model.gpu import TorchRunner, load_networks

            self.runner = TorchRunner(load_networks(files, weights.manifest["shapes"]), device)
        else:
            from fessup.model.cpu import CpuRunner

            self.runner = CpuRunner(files)
        self.tokenizer: Tokenizer = Tokenizer.from_buffer(files[TOKENIZER])

    def debt(self, texts: Sequence[str], certain: Collection[int] = ()) -> list[Score]:
        """`certain` indexes the texts that are known to be debt, whose kind the screen alone can tell."""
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
            if below <= score.probability <= above and score.row.owner not in certain
        ]
        share = self.stages[task]["full_share"]
        for index, score in zip(unsettled, self.run("full", task, [rows[index] for index in unsettled]), strict=True):
            scores[index] = _blend(score, scores[index], share)
        return highest(scores)

    def run(self, network: str, task: Task, rows: Sequence[Row]) -> list[Score]:
        """One network's calibrated score for each row."""
        if not rows:
            return []
        slope, intercept = self.stages[task][network]
        groups = list(batches(rows, self.runner.batch_tokens * (4 if network == "screen" else 1)))
        outputs = self.runner.run(network, task, (_batch([rows[index] for index in group]) for group in groups))
        scores: dict[int, Score] = {}
        progress = counting(groups, f"Scoring {task}", "batches", BATCHES_WORTH_A_BAR)
        for group, (logits, attention) in zip(progress, outputs, strict=True):
            calibrated = (slope * logits[:, 0].astype(float) + intercept).tolist()
            odds = numpy.exp(logits[:, 1:] - logits[:, 1:].max(1, keepdims=True))
            kinds = (odds / odds.sum(1, keepdims=True)).tolist()
            for index, logit, kind, weights in zip(group, calibrated, kinds, attention, strict=True):
                scores[index] = Score(logit, kind, weights, rows[index])
        return [scores[index] for index in range(len(rows))]


def highest(scores: Iterable[Score]) -> list[Score]:
    """Each comment's highest row, in the order in which the comments first appear."""
    by_owner: dict[int, Score] = {}
    for score in scores:
        if (best := by_owner.get(score.row.owner)) is None or score.logit > best.logit:
            by_owner[score.row.owner] = score
    return list(by_owner.values())


def _blend(full: Score, screen: Score, share: float) -> Score:
    """A word is evidence only as far as both networks attend to it."""
    attention = full.attention**share * screen.attention ** (1 - share)
    return Score(share * full.logit + (1 - share) * screen.logit, full.kinds, attention, full.row)


def _batch(rows: list[Row]) -> Batch:
    return Batch(
        *(numpy.array(part, numpy.int64) for part in ([row.ids for row in rows], [row.traits for row in rows]))
    )
