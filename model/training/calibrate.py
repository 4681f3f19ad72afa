"""Turns each network's output into a probability, and decides which cases the screen may settle."""

from collections.abc import Sequence
from typing import Any

import numpy
from sklearn.linear_model import LogisticRegression

from fessup.model.inputs import debt_rows, unhelpful_rows
from fessup.model.kinds import KINDS, Task
from fessup.model.scorer import Scorer
from fessup.model.training.corpus import Labelled

UNSETTLED = {"debt": (0.003, 1.0), "unhelpful": (0.15, 0.97)}
Stages = dict[Task, dict[str, Any]]

UNCALIBRATED: Stages = {
    "debt": {"screen": (1, 0), "full": (1, 0), "unsettled": (0.02, 1.0)},
    "unhelpful": {"screen": (1, 0), "full": (1, 0), "unsettled": (0.03, 0.99)},
}


def calibrate(scorer: Scorer, held_out: Sequence[Labelled]) -> Stages:
    """Platt scaling at the natural rates, which undoes the oversampling and the class weights."""
    return {
        task: {
            "unsettled": UNSETTLED[task],
            **{name: _platt(scorer, name, task, held_out) for name in ("screen", "full")},
        }
        for task in KINDS
    }


def _platt(scorer: Scorer, network: str, task: Task, held_out: Sequence[Labelled]) -> tuple[float, float]:
    pairs = [(label, comments[0]) for label, comments in held_out if len(comments) == 1 and not label.unsure]
    if task == "debt":
        pairs = [(label, comment) for label, comment in pairs if not comment.tag]
        rows = debt_rows(scorer.tokenizer, [comment.text for _, comment in pairs])
    else:
        pairs = [(label, comment) for label, comment in pairs if comment.role == "plain"]
        rows = unhelpful_rows(scorer.tokenizer, [comment for _, comment in pairs])
    raw = numpy.full(len(pairs), 1e-9)
    numpy.maximum.at(raw, [row.owner for row in rows], [one.probability for one in scorer.run(network, task, rows)])
    truths = [label.is_positive(task) for label, _ in pairs]
    logits = numpy.log(raw) - numpy.log1p(1e-9 - raw)
    fitted = LogisticRegression(C=1e3).fit(logits[:, None], truths, [label.weight for label, _ in pairs])
    return round(float(fitted.coef_[0, 0]), 4), round(float(fitted.intercept_[0]), 4)
