"""Reads the labelled comments out of their repositories, through the product's own extractor."""

import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
    """Each label with the comments that overlap its lines."""
    by_repo: dict[str, list[Label]] = defaultdict(list)
    for label in labels:
        by_repo[label.repo].append(label)
    repos = tqdm(by_repo.items(), "reading repositories", disable=None, leave=False)
    return [found for repo, rows in repos for found in _in_repository(clones, repo, rows)]


def _in_repository(clones: Path, repo: str, labels: list[Label]) -> Iterator[Labelled]:
    by_file: dict[tuple[str, str], list[Label]] = defaultdict(list)
    for label in labels:
        by_file[label.commit, label.path].append(label)
    with open_clone(clones, repo) as read:
        for (commit, path), rows in by_file.items():
            comments = extract(path, decode(read(commit, path)))
            for row in rows:
                yield row, [found for found in comments if found.line <= row.end and found.end_line >= row.start]


@contextmanager
def open_clone(clones: Path, repo: str) -> Iterator[Callable[[str, str], bytes]]:
    """Reads a path at a commit. The clone of `a/b` is the folder `a+b`."""
    folder = clones / repo.replace("/", "+")
    try:
        with Repo(folder) as clone:
            yield lambda commit, path: clone.git.get_object_data(f"{commit}:{path}")[3]
    except (GitError, ValueError) as error:
        fix = f"git clone --bare https://github.com/{repo} {folder}"
        raise FessupError(f"{folder} is not a full clone of {repo}; run: {fix}") from error
