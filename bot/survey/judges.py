"""Judges for reading many revisions, which share most of their comments."""

from collections.abc import Sequence

from fessup.bot.comments.comment import Comment
from fessup.bot.judge import LEAST_WITH_EVIDENCE, Judge, Verdict
from fessup.model.weights_folder import Weights

_Question = tuple[str, str | None, bool, float]


class Remembering(Judge):
    """Scores a text for debt once, whichever blobs it is in."""

    def __init__(self, device: str, weights: Weights) -> None:
        super().__init__(device, weights)
        self._answers: dict[_Question, Verdict] = {}

    def debt(self, comments: Sequence[Comment], explained: float = LEAST_WITH_EVIDENCE) -> list[Verdict]:
        questions = [(comment.text, comment.tag, comment.role == "lead-in", explained) for comment in comments]
        fresh = {key: comment for key, comment in zip(questions, comments, strict=True) if key not in self._answers}
        self._answers.update(zip(fresh, super().debt(list(fresh.values()), explained), strict=True))
        return [self._answers[key] for key in questions]


class DebtOnly(Judge):
    """Asks another judge about debt, and spares it the rest."""

    def __init__(self, judge: Judge) -> None:
        super().__init__()
        self._judge = judge

    def debt(self, comments: Sequence[Comment], explained: float = LEAST_WITH_EVIDENCE) -> list[Verdict]:
        return self._judge.debt(comments, explained)

    def unhelpful(self, comments: Sequence[Comment], explained: float = LEAST_WITH_EVIDENCE) -> list[Verdict]:
        return [Verdict(0.0, "vague", ())] * len(comments)
