"""The paper's test in the wild: a network that knows only Maldonado's Java, on today's code."""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray
from sklearn.metrics import precision_recall_fscore_support

from fessup.bot.evaluation import Table
from fessup.model.papers.detector import Detector
from fessup.model.papers.java import JavaRow
from fessup.model.papers.verdicts import METHODS, Outcomes, best_threshold
from fessup.model.training.corpus import Labelled


def in_the_wild(
    detector: Detector, java: Sequence[JavaRow], cross_project: Sequence[Outcomes], modern: Sequence[Labelled]
) -> Table:
    """The thresholds come from the cross-project folds. A row is flagged when any comment that overlaps it is."""
    sure = [(label, comments) for label, comments in modern if not label.unsure]
    guesses = detector.guess("wild", java, [comment.text for _, comments in sure for comment in comments])
    found = Outcomes(
        numpy.array([label.is_positive("debt") for label, _ in sure]),
        numpy.array([any(comment.tag for comment in comments) for _, comments in sure]),
        numpy.array([max((guesses[one.text].probability for one in comments), default=0.0) for _, comments in sure]),
    )
    weights = [label.weight for label, _ in sure]
    return {
        method: balanced(found.truth, found.flagged(method, best_threshold(cross_project, method)), weights)
        for method in METHODS
    }


def balanced(truth: NDArray[numpy.bool], flagged: NDArray[numpy.bool], weights: Sequence[float]) -> dict[str, float]:
    """The paper drew half its sample from flagged comments, so its accuracy is the mean of two precisions."""
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, flagged, labels=[False, True], sample_weight=weights, zero_division=0
    )
    return {
        "accuracy, half flagged": precision.mean(),
        "accuracy, half debt": recall.mean(),
        "precision": precision[1],
        "recall": recall[1],
        "F1": f1[1],
    }
