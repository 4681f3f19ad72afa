"""Maldonado's comments, with the original labels and with those that Yu et al. (2020) corrected."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fessup.bot.comments.decode import decode
from fessup.model.training.corpus import open_clone
from fessup.model.training.maldonado import read_maldonado

REPO = "ai-se/Jitterbug"
COMMIT = "1bcc40d84d9bfa3f0a8957f8c58dbdf69bf433e0"

LABELS = ("original", "corrected")


class JavaRow(NamedTuple):
    project: str
    text: str
    debt: dict[str, bool]
    """The verdict of each of `LABELS`."""


def read_java(clones: Path) -> list[JavaRow]:
    """Both sets keep a project's rows in the same order. Only the first has its accents intact."""
    comments = read_maldonado(clones)
    corrected: dict[str, Iterator[dict[str, str]]] = {}
    with open_clone(clones, REPO) as read:
        for project in {comment.project for comment in comments}:
            corrected[project] = csv.DictReader(io.StringIO(decode(read(COMMIT, f"new_data/corrected/{project}.csv"))))
    return [
        JavaRow(project, text, {"original": bool(debt), "corrected": next(corrected[project])["label"] == "yes"})
        for project, text, debt in comments
    ]
