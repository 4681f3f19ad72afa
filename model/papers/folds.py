"""The paper's two ways to split Maldonado's comments. Each gives every project's guesses, by text."""

from collections.abc import Sequence

from sklearn.model_selection import GroupKFold
from tqdm import tqdm

from fessup.model.papers.detector import Detector, Guess
from fessup.model.papers.java import JavaRow
from fessup.model.papers.runs import same_text

FOLDS = 10

Guesses = dict[str, dict[str, Guess]]


def cross_project(detector: Detector, rows: Sequence[JavaRow]) -> Guesses:
    return {
        project: detector.guess(
            f"cross-{project}",
            [row for row in rows if row.project != project],
            [row.text for row in rows if row.project == project],
        )
        for project in tqdm(sorted({row.project for row in rows}), "cross-project", unit="project")
    }


def within_project(detector: Detector, rows: Sequence[JavaRow]) -> Guesses:
    """The copies of a text fall in one fold."""
    guesses: Guesses = {}
    for project in tqdm(sorted({row.project for row in rows}), "within-project", unit="project"):
        own = [row for row in rows if row.project == project]
        texts = [row.text for row in own]
        folds = GroupKFold(FOLDS, shuffle=True, random_state=detector.job.seed)
        guesses[project] = {}
        for number, (_, tested) in enumerate(folds.split(texts, groups=list(map(same_text, texts)))):
            guesses[project] |= detector.guess(f"within-{project}-{number}", own, [texts[index] for index in tested])
    return guesses
