"""From a network's guesses to verdicts, and from verdicts to figures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from fessup.bot.comments.tags import find_markers
from fessup.model.papers.folds import Guesses
from fessup.model.papers.java import JavaRow

TAGS, NETWORK, BOTH = METHODS = ("tags alone", "network alone", "tags and network")
THRESHOLDS = [step / 100 for step in range(1, 100)]


class Outcomes(NamedTuple):
    truth: NDArray[numpy.bool]
    tagged: NDArray[numpy.bool]
    probability: NDArray[numpy.float64]

    def flagged(self, method: str, threshold: float) -> NDArray[numpy.bool]:
        believed = self.probability >= threshold
        return {TAGS: self.tagged, NETWORK: believed, BOTH: self.tagged | believed}[method]

    def figures(self, method: str, threshold: float) -> dict[str, float]:
        flagged = self.flagged(method, threshold)
        found, claimed, real = (int(each.sum()) for each in (flagged & self.truth, flagged, self.truth))
        return {
            "precision": found / max(1, claimed),
            "recall": found / max(1, real),
            "F1": 2 * found / max(1, claimed + real),
        }


def outcomes(rows: Sequence[JavaRow], guesses: Guesses, labels: str) -> dict[str, Outcomes]:
    by_project = {}
    for project, guessed in guesses.items():
        own = [row for row in rows if row.project == project]
        by_project[project] = Outcomes(
            numpy.array([row.debt[labels] for row in own]),
            numpy.array([bool(find_markers(row.text)) for row in own]),
            numpy.array([guessed[row.text].probability for row in own]),
        )
    return by_project


def best_threshold(projects: Sequence[Outcomes], method: str) -> float:
    return max(THRESHOLDS, key=lambda threshold: sum(each.figures(method, threshold)["F1"] for each in projects))


def by_project(projects: dict[str, Outcomes], method: str) -> dict[str, dict[str, float]]:
    """Each project is judged at the threshold that suits the others best."""
    table = {}
    for name, own in projects.items():
        threshold = best_threshold([each for other, each in projects.items() if other != name], method)
        table[name] = own.figures(method, threshold) | {"threshold": threshold}
    columns = next(iter(table.values()))
    return table | {"mean": {column: sum(row[column] for row in table.values()) / len(table) for column in columns}}
