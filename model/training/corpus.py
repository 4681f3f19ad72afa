"""Reads the labelled comments out of their repositories, through the product's own extractor."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from git import GitError, Repo
from tqdm import tqdm

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.decode import decode
from fessup.bot.comments.extract import extract
from fessup.model.errors import FessupError
from fessup.model.kinds import KINDS, Task


@dataclass(frozen=True, slots=True)
class Label:
    repo: str
    commit: str
    path: str
    start: int
    end: int
    language: str
    debt: str | None
    unsure: bool
    quality: str | None = None
    """None where only the text was shown, and only debt was labelled."""
    untagged: bool = False
    """Whether the comment was shown with its task marker taken off."""
    stratum: str = ""
    weight: float = 1.0

    def is_positive(self, task: Task) -> bool:
        return bool(self.debt) if task == "debt" else self.quality in KINDS[task]


Labelled = tuple[Label, list[Comment]]


def read_labels(file: Path) -> list[Label]:
    try:
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            return [Label(**json.loads(line)) for line in lines]
    except (OSError, EOFError, ValueError, TypeError) as error:
        raise FessupError(f"cannot read labels from {file} ({error}); point --data at model/labels") from error


def read_comments(labels: list[Label], clones: Path) -> list[Labelled]:
    """Each label with the comments that overlap its lines. Repository `a/b` is the clone `a+b` in `clones`."""
    by_repo: dict[str, list[Label]] = defaultdict(list)
    for label in labels:
        by_repo[label.repo].append(label)
    repos = tqdm(by_repo.items(), "reading repositories", disable=None, leave=False)
    return [found for repo, rows in repos for found in _in_repository(clones / repo.replace("/", "+"), rows)]


def _in_repository(clone: Path, labels: list[Label]) -> Iterator[Labelled]:
    by_file: dict[tuple[str, str], list[Label]] = defaultdict(list)
    for label in labels:
        by_file[label.commit, label.path].append(label)
    try:
        with Repo(clone) as repo:
            for (commit, path), rows in by_file.items():
                comments = extract(path, decode(repo.git.get_object_data(f"{commit}:{path}")[3]))
                for row in rows:
                    yield row, [found for found in comments if found.line <= row.end and found.end_line >= row.start]
    except (GitError, ValueError) as error:
        raise FessupError(
            f"{clone} is not a full clone of {labels[0].repo}; run `git clone --bare` for it as docs/training.md shows"
        ) from error
