"""The labels that adapting never sees, and what they say of a model."""

import re
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from fessup.bot.adapt.labels_file import Label

ONE_IN = 4
LEAST_OF_EACH = 10


class Figures(NamedTuple):
    found: int
    missed: int
    false_alarms: int
    brier: float
    """The mean squared error of the scores, which punishes poor calibration too."""

    @property
    def mistakes(self) -> int:
        return self.missed + self.false_alarms

    @property
    def f1(self) -> float:
        return 2 * self.found / (2 * self.found + self.mistakes)

    def beats(self, other: "Figures") -> bool:
        return self.mistakes <= other.mistakes and self.f1 >= other.f1 and self.brier < other.brier


def measure(scores: Sequence[float], labels: Sequence[Label], threshold: float) -> Figures:
    pairs = [(score, label.is_positive) for score, label in zip(scores, labels, strict=True)]
    return Figures(
        found=sum(truth and score >= threshold for score, truth in pairs),
        missed=sum(truth and score < threshold for score, truth in pairs),
        false_alarms=sum(not truth and score >= threshold for score, truth in pairs),
        brier=round(sum((score - truth) ** 2 for score, truth in pairs) / len(pairs), 3),
    )


def wording_of(text: str) -> str:
    """Texts that differ only in case, numbers or punctuation are one text."""
    return " ".join(re.findall(r"[^\W\d_]+", text.lower()))


def by_answer(labels: Sequence[Label]) -> tuple[list[list[Label]], list[list[Label]]]:
    """The labels grouped by text: the texts with a yes, and the others. The order of the rows does not matter."""
    groups: defaultdict[bytes, list[Label]] = defaultdict(list)
    for label in sorted(labels, key=lambda each: (each.comment.text, each.comment.code)):
        groups[sha256(wording_of(label.comment.text).encode()).digest()].append(label)
    answers: tuple[list[list[Label]], list[list[Label]]] = ([], [])
    for _, group in sorted(groups.items()):
        answers[not any(label.is_positive for label in group)].append(group)
    return answers


def split(labels: Sequence[Label]) -> tuple[list[Label], list[Label]]:
    """Those to learn from, and those held out. Each has its share of both answers, and no text is in both."""
    learnt: list[Label] = []
    held_out: list[Label] = []
    for groups in by_answer(labels):
        for number, group in enumerate(groups):
            (held_out if number * ONE_IN < len(groups) else learnt).extend(group)
    return learnt, held_out


def shortfall(labels: Sequence[Label]) -> str | None:
    yes, no = map(len, by_answer(labels))
    if min(yes, no) >= LEAST_OF_EACH:
        return None
    return f"has {yes} different comments marked yes and {no} marked no, and needs {LEAST_OF_EACH} of each"
