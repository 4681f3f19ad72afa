"""The experiments of Wang et al. (2020), as tables."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from fessup.bot.evaluation import Table
from fessup.model.papers.detector import Detector
from fessup.model.papers.folds import Guesses, cross_project, within_project
from fessup.model.papers.java import LABELS, JavaRow, read_java
from fessup.model.papers.verdicts import BOTH, METHODS, NETWORK, by_project, outcomes
from fessup.model.papers.wild import in_the_wild
from fessup.model.training.corpus import read_comments, read_labels

PATTERNS = 10

_WORDS = re.compile(r"[a-z]+(?:[ '-][a-z]+)*")


def reproduce(detector: Detector, experiments: Collection[str]) -> dict[str, Table]:
    job = detector.job
    rows = read_java(job.clones)
    # Read before any training, so that a missing clone is reported at once.
    modern = read_comments(read_labels(job.data / "dev.jsonl.gz"), job.clones) if "wild" in experiments else []
    job.open_checkpoints()
    crossed = cross_project(detector, rows) if {"cross-project", "patterns", "wild"} & {*experiments} else {}
    tables: dict[str, Table] = {}
    if "cross-project" in experiments:
        tables |= accuracy("cross-project", rows, crossed)
    if "within-project" in experiments:
        tables |= accuracy("within-project", rows, within_project(detector, rows))
    if "wild" in experiments:
        folds = list(outcomes(rows, crossed, detector.labels).values())
        tables["in the wild"] = in_the_wild(detector, rows, folds, modern)
    if "patterns" in experiments:
        tables |= {f"patterns in {project}": patterns(project, rows, crossed) for project in crossed}
    return tables


def accuracy(title: str, rows: Sequence[JavaRow], guesses: Guesses) -> dict[str, Table]:
    """The means of every method, then the projects one by one with their duplicates kept."""
    distinct: dict[tuple[str, str], JavaRow] = {}
    for row in rows:
        distinct.setdefault((row.project, row.text), row)
    means: Table = {}
    details = {}
    for labels in LABELS:
        kept, dropped = outcomes(rows, guesses, labels), outcomes(list(distinct.values()), guesses, labels)
        for method in METHODS:
            table = by_project(kept, method)
            mean = {column: table["mean"][column] for column in ("precision", "recall", "F1")}
            means[f"{labels} labels, {method}"] = mean | {
                "F1 without duplicates": by_project(dropped, method)["mean"]["F1"]
            }
            if method in (NETWORK, BOTH):
                details[f"{title}, {labels} labels, {method}"] = table
    return {title: means, **details}


def patterns(project: str, rows: Sequence[JavaRow], guesses: Guesses) -> Table:
    """The phrases that most often hold the attention in the debt of a project that the network has never seen."""
    texts = dict.fromkeys(row.text for row in rows if row.project == project and row.debt["corrected"])
    counts = Counter(
        phrase
        for text in texts
        for phrase in dict.fromkeys(map(str.lower, guesses[project][text].evidence))
        if _WORDS.fullmatch(phrase)
    )
    return {phrase: {"comments": count} for phrase, count in counts.most_common(PATTERNS)}
