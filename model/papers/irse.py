"""The C comments of the IRSE track at FIRE 2023 (Majumdar et al.), and ours that can be added to them."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.model_selection import GroupShuffleSplit, ShuffleSplit

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.decode import decode
from fessup.bot.comments.delimiters import undelimit
from fessup.model.errors import FessupError
from fessup.model.papers.runs import same_text
from fessup.model.training.corpus import open_clone, read_comments, read_training_labels

REPO = "blackscythe123/IRSE"
COMMIT = "60a2295711ac1d7b84b071d0aab73cb90ab5d541"

CODE_LINES = 4
TESTED = 0.1

# The set numbers the lines of code, with negative numbers above the comment.
_LINE_BELOW = re.compile(r"^\d+\.[ \t]+(\S.*)", re.M)


class Rated(NamedTuple):
    comment: Comment
    useful: bool


class Split(NamedTuple):
    training: list[Rated]
    test: list[Rated]


def read_irse(clones: Path) -> list[Rated]:
    with open_clone(clones, REPO) as read:
        rows = csv.DictReader(io.StringIO(decode(read(COMMIT, "Code_Comment_Seed_Data.csv"))))
    return [Rated(_comment(row["Comments"], row["Surrounding Code Context"]), row["Class"] == "Useful") for row in rows]


def _comment(text: str, context: str) -> Comment:
    code = _LINE_BELOW.findall(context)[:CODE_LINES]
    return Comment(1, 1, "\n".join(undelimit(text).lines).strip(), "\n".join(code), reach=len(code), language="c")


def read_model_labelled(data: Path, clones: Path) -> list[Rated]:
    """The training comments in C and C++ whose quality is sure. Licences and directives have none."""
    labels = [
        label
        for label in read_training_labels(data)
        if label.language in ("c", "cpp") and label.quality not in (None, "exempt") and not label.unsure
    ]
    if not labels:
        raise FessupError(f"{data} has no train*.jsonl.gz with C or C++ labels in it; point --data at model/labels")
    found = read_comments(labels, clones)
    return [Rated(comments[0], not label.is_positive("unhelpful")) for label, comments in found if len(comments) == 1]


def splits(rows: Sequence[Rated], seed: int) -> dict[str, Split]:
    """The paper's split lets a test comment's copies into training. The grouped one does not."""
    groups = [same_text(row.comment.text) for row in rows]
    indexes = {
        "random": ShuffleSplit(1, test_size=TESTED, random_state=seed).split(groups),
        "grouped": GroupShuffleSplit(1, test_size=TESTED, random_state=seed).split(groups, groups=groups),
    }
    return {name: Split(*([rows[index] for index in part] for part in next(parts))) for name, parts in indexes.items()}
