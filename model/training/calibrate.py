"""Turns each network's output into a probability, and decides which cases the screen may settle."""

import math
from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from fessup.model.inputs import debt_rows, unhelpful_rows
from fessup.model.kinds import KINDS, Task
from fessup.model.scorer import Score, Scorer
from fessup.model.training.corpus import Labelled

Stages = dict[Task, dict[str, Any]]
Floats = NDArray[numpy.float64]

UNSETTLED: dict[Task, tuple[float, float]] = {"debt": (0.1, 1.0), "unhelpful": (0.4, 0.85)}
"""The narrowest bands of the screen's score that cost under 0.01 of F1."""
FULL_SHARE = 0.5
"""The two networks err on different comments, so their mean is better than either."""
LEAST_FOR_FULL = 0.02

UNCALIBRATED: Stages = {
    "debt": {"screen": (1, 0), "full": (1, 0), "unsettled": (0.02, 1.0), "full_share": 1.0},
    "unhelpful": {"screen": (1, 0), "full": (1, 0), "unsettled": (0.03, 0.99), "full_share": 1.0},
}


def calibrate(scorer: Scorer, held_out: Sequence[Labelled]) -> Stages:
    """Platt scaling at the natural rates, which undoes the oversampling and the class weights."""
    return {task: _stage(scorer, task, held_out) for task in KINDS}


def _stage(scorer: Scorer, task: Task, held_out: Sequence[Labelled]) -> dict[str, Any]:
    pairs = [(label, comments[0]) for label, comments in held_out if len(comments) == 1 and not label.unsure]
    if task == "debt":
        pairs = [(label, comment) for label, comment in pairs if not comment.tag]
        rows = debt_rows(scorer.tokenizer, [comment.text for _, comment in pairs])
    else:
        pairs = [(label, comment) for label, comment in pairs if comment.role == "plain"]
        rows = unhelpful_rows(scorer.tokenizer, [comment for _, comment in pairs])
    truths = [label.is_positive(task) for label, _ in pairs]
    weights = numpy.array([label.weight for label, _ in pairs])
    screen, full = (_highest(scorer.run(network, task, rows), len(pairs)) for network in ("screen", "full"))
    slope, intercept = _platt(screen, truths, weights)
    # The full network hardly practised on the plainest negatives, and never meets them.
    is_suspect = slope * screen + intercept > math.log(LEAST_FOR_FULL)
    return {
        "screen": (slope, intercept),
        "full": _platt(full, truths, weights * numpy.where(is_suspect, 1, 1e-3)),
        "unsettled": UNSETTLED[task],
        "full_share": FULL_SHARE,
    }


def _highest(scores: Sequence[Score], comments: int) -> Floats:
    logits = numpy.full(comments, -numpy.inf)
    numpy.maximum.at(logits, [score.row.owner for score in scores], [score.logit for score in scores])
    return logits


def _platt(logits: Floats, truths: Sequence[bool], weights: Floats) -> tuple[float, float]:
    fitted = LogisticRegression(C=1e3).fit(logits[:, None], truths, weights)
    return round(float(fitted.coef_[0, 0]), 4), round(float(fitted.intercept_[0]), 4)
