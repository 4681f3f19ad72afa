"""Chooses the unlabelled rows on which an adapted model is held to its earlier scores."""

import random
from collections.abc import Sequence

import numpy
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from fessup.model.inputs import Row
from fessup.model.kinds import Task
from fessup.model.scorer import Score, Scorer
from fessup.model.training.teaching import by_suspicion

MOST_EXPECTED_SHIFT = 0.15


def varied(scorer: Scorer, task: Task, rows: Sequence[Row], most: int, chance: random.Random) -> list[Row]:
    """Half are those that the screen suspects most. A plain sample would hold hardly any finding."""
    ranked = by_suspicion(scorer, "screen", task, rows)
    suspect, rest = ranked[: most // 2], ranked[most // 2 :]
    return suspect + chance.sample(rest, min(len(rest), most - len(suspect)))


def undisputed(candidates: Sequence[Score], labelled: Sequence[Score], truths: Sequence[bool]) -> list[Score]:
    """Leaves out those worded like the team's corrections: holding them still would hold back a house rule."""
    words = TfidfVectorizer(analyzer=set).fit_transform(score.row.ids for score in (*labelled, *candidates))
    corrections = numpy.array(truths) - [score.probability for score in labelled]
    shifts = Ridge(alpha=1, fit_intercept=False).fit(words[: len(labelled)], corrections).predict(words)
    return [
        score
        for score, shift in zip(candidates, shifts[len(labelled) :], strict=True)
        if min(abs(shift), 1 - score.probability if shift > 0 else score.probability) <= MOST_EXPECTED_SHIFT
    ]
