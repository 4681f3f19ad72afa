"""Turns each network's output into a probability, and decides which cases the screen may settle."""

import math
from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from fessup.model.inputs import task_rows
from fessup.model.kinds import KINDS, Task
from fessup.model.scorer import Scorer, highest
from fessup.model.training.corpus import Labelled
from fessup.model.weights_folder import NETWORKS

Stages = dict[Task, dict[str, Any]]
Floats = NDArray[numpy.float64]

UNSETTLED: dict[Task, tuple[float, float]] = {"debt": (0.06, 1.0), "unhelpful": (0.4, 0.8)}
"""The screen's scores that go on to the full network. Settling the rest costs under 0.01 of F1."""
FULL_SHARE: dict[Task, float] = {"debt": 0.9, "unhelpful": 0.5}
"""The two networks err on different comments, so a mean of them is more precise than either."""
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
    else:
        pairs = [(label, comment) for label, comment in pairs if comment.role == "plain"]
    rows = task_rows(scorer.tokenizer, task, [comment for _, comment in pairs])
    truths = [label.is_positive(task) for label, _ in pairs]
    weights = numpy.array([label.weight for label, _ in pairs])
    screen, full = (numpy.array([one.logit for one in highest(scorer.run(name, task, rows))]) for name in NETWORKS)
    slope, intercept = _platt(screen, truths, weights)
    # The full network hardly practised on the plainest negatives, and never meets them.
    is_suspect = slope * screen + intercept > math.log(LEAST_FOR_FULL)
    return {
        "screen": (slope, intercept),
        "full": _platt(full, truths, weights * numpy.where(is_suspect, 1, 1e-3)),
        "unsettled": UNSETTLED[task],
        "full_share": FULL_SHARE[task],
    }


def _platt(logits: Floats, truths: Sequence[bool], weights: Floats) -> tuple[float, float]:
    fitted = LogisticRegression(C=1e3).fit(logits[:, None], truths, weights)
    return round(float(fitted.coef_[0, 0]), 4), round(float(fitted.intercept_[0]), 4)
