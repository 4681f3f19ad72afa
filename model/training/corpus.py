"""Reads the labelled comments out of their repositories, through the product's own extractor."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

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
    words: Sequence[Sequence[int]] = ()
    """Where each stretch that admits the debt starts and ends in the comment's text."""
    stratum: str = ""
    weight: float = 1.0

    def is_positive(self, task: Task) -> bool:
        return bool(self.debt) if task == "debt" else self.quality in KINDS[task]


Labelled = tuple[Label, list[Comment]]


class Corpus(NamedTuple):
    labelled: list[Labelled]
    unlabelled: list[Comment]
    """The other comments of the labelled files, one for each text."""


def read_labels(file: Path) -> list[Label]:
    try:
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            return [Label(**json.loads(line)) for line in lines]
    except (OSError, EOFError, ValueError, TypeError) as error:
        raise FessupError(f"cannot read labels from {file} ({error}); point --data at model/labels") from error


def read_training_labels(data: Path) -> list[Label]:
    return [label for file in sorted(data.glob("train*.jsonl.gz")) for label in read_labels(file)]


def read_held_out(data: Path, clones: Path) -> dict[str, list[Labelled]]:
    """`dev`, and `wide` if the folder has it."""
    names = ("dev", "wide") if (data / "wide.jsonl.gz").exists() else ("dev",)
    return {name: read_comments(read_labels(data / f"{name}.jsonl.gz"), clones) for name in names}


def read_comments(labels: list[Label], clones: Path) -> list[Labelled]:
    """Each label with the comments that overlap its lines."""
    return read_corpus(labels, clones).labelled


def read_corpus(labels: list[Label], clones: Path) -> Corpus:
    labelled: list[Labelled] = []
    others: dict[str, Comment] = {}
    for rows, comments in _files(labels, clones):
        labelled += [
            (row, [one for one in comments if one.line <= row.end and one.end_line >= row.start]) for row in rows
        ]
        others |= {comment.text: comment for comment in comments}
    seen = {comment.text for _, comments in labelled for comment in comments}
    return Corpus(labelled, [comment for text, comment in others.items() if text not in seen])


def _files(labels: list[Label], clones: Path) -> Iterator[tuple[list[Label], list[Comment]]]:
    by_repo: dict[str, dict[tuple[str, str], list[Label]]] = defaultdict(lambda: defaultdict(list))
    for label in labels:
        by_repo[label.repo][label.commit, label.path].append(label)
    for repo, by_file in tqdm(by_repo.items(), "reading repositories", disable=None, leave=False):
        with open_clone(clones, repo) as read:
            for (commit, path), rows in by_file.items():
                yield rows, extract(path, decode(read(commit, path)))


def read_messages(labels: list[Label], clones: Path) -> Iterator[str]:
    """The commit messages of each repository, up to the commit that has most of its labels."""
    commits = Counter((label.repo, label.commit) for label in labels)
    for repo, commit in dict(reversed([place for place, _ in commits.most_common()])).items():
        with _clone(clones, repo) as clone:
            log = clone.git.log("-z", "--format=%B", "--no-show-signature", commit, "--", stdout_as_string=False)
        yield from decode(log).split("\0")


@contextmanager
def open_clone(clones: Path, repo: str) -> Iterator[Callable[[str, str], bytes]]:
    """Reads a path at a commit."""
    with _clone(clones, repo) as clone:
        yield lambda commit, path: clone.git.get_object_data(f"{commit}:{path}")[3]


@contextmanager
def _clone(clones: Path, repo: str) -> Iterator[Repo]:
    """The clone of `a/b` is the folder `a+b`."""
    folder = clones / repo.replace("/", "+")
    try:
        with Repo(folder) as clone:
            yield clone
    except (GitError, ValueError) as error:
        fix = f"git clone --mirror https://github.com/{repo} {folder}"
        raise FessupError(f"{folder} is not a full clone of {repo}; run: {fix}") from error
