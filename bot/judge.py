"""Judges comments: the exact rules first, then the models."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from fessup.bot.comments import phrases
from fessup.bot.comments.comment import Comment
from fessup.bot.comments.tags import find_markers
from fessup.model.device import resolve
from fessup.model.kinds import KINDS, Task
from fessup.model.weights_folder import Weights

if TYPE_CHECKING:
    from fessup.model.scorer import Score, Scorer

DEBT_THRESHOLD = 0.5
UNHELPFUL_THRESHOLD = 0.6
THRESHOLDS: dict[Task, float] = {"debt": DEBT_THRESHOLD, "unhelpful": UNHELPFUL_THRESHOLD}
LEAST_WITH_EVIDENCE = 0.1
LONGEST_UNHELPFUL_DOC = 200
"""In characters. None of a thousand longer ones in the training labels is unhelpful."""

_CODE = re.compile(r"[;{]|\w\(|\w ?= ?[^=\s]")
_ASKS_FOR_DOCS = re.compile(
    r"(?i)\W*\w+(?:\([^)]*\))?\W+(?:document\b(?![.(])|(?:(?:add|write|update|improve|fix|missing|needs?) (?:\w+ )?)?"
    r"(?:docs|documentation|javadocs?|docstrings?)\b)"
)
_EXAMPLE = re.compile(r"(?im)^(?:@example\b|(?:example )?(?:usage|examples?|for example)(?: [\w ]{1,30})?:$)")
_OPENS_A_BLOCK = re.compile(r"(?:\} ?)?(try|else|finally|catch) ?(?:\([^()\n]*\) ?)?\{")
_LETTERS = re.compile(r"[^\W\d_]")
_OTHER_LETTERS = re.compile(r"[^\x00-\u024f\W\d]")


class Verdict(NamedTuple):
    score: float
    kind: str
    evidence: tuple[str, ...]


_NOT_DEBT = Verdict(0.0, "design", ())
_NOT_UNHELPFUL = Verdict(0.0, "vague", ())


class Judge:
    """Evidence takes time to find, so only a score of `explained` or more comes with it."""

    def __init__(self, device: str = "auto", weights: Weights | None = None) -> None:
        self._device = resolve(device) if device == "cuda" else device
        self._weights = weights or Weights()

    @property
    def name(self) -> str:
        return self._weights.name

    @cached_property
    def scorer(self) -> "Scorer":
        # Scoring multiplies no matrices in NumPy, whose threads would only spin as they start.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from fessup.model.scorer import Scorer

        return Scorer(self._weights, resolve(self._device))

    def ask(self, task: Task, comments: Sequence[Comment]) -> list[Verdict]:
        return self.debt(comments) if task == "debt" else self.unhelpful(comments)

    def debt(self, comments: Sequence[Comment], explained: float = LEAST_WITH_EVIDENCE) -> list[Verdict]:
        """Reads the text alone, so that no edit to code can change the count."""
        asked = list(dict.fromkeys((comment.text, comment.tag) for comment in comments if _may_be_debt(comment)))
        certain = {index for index, (_, tag) in enumerate(asked) if tag}
        scores = self.scorer.debt([text for text, _ in asked], certain) if asked else []
        verdicts = {key: self._debt_verdict(*key, score, explained) for key, score in zip(asked, scores, strict=True)}
        return [verdicts[one.text, one.tag] if _may_be_debt(one) else _NOT_DEBT for one in comments]

    def unhelpful(self, comments: Sequence[Comment], explained: float = LEAST_WITH_EVIDENCE) -> list[Verdict]:
        keys = [comment._replace(line=0, end_line=0, without=None) for comment in comments]
        ruled = {key: _unhelpful_by_rule(key) for key in dict.fromkeys(keys)}
        asked = [key for key, verdict in ruled.items() if verdict is None]
        scores = self.scorer.unhelpful(asked) if asked else []
        verdicts = {key: self._unhelpful_verdict(key, one, explained) for key, one in zip(asked, scores, strict=True)}
        return [ruled[key] or verdicts[key] for key in keys]

    def _debt_verdict(self, text: str, tag: str | None, score: "Score", explained: float) -> Verdict:
        kind = _likeliest(zip(KINDS["debt"], score.kinds, strict=True))
        if tag:
            # The labels hold too little documentation debt for the networks to learn that kind.
            return Verdict(1.0, "docs" if _ASKS_FOR_DOCS.match(text) else kind, _marker(text, tag))
        probability = round(score.probability, 4)
        if probability < phrases.SCORE and (phrase := phrases.stock_phrase(text)):
            return Verdict(phrases.SCORE, kind, (phrase,))
        return Verdict(probability, kind, self._evidence(text, score) if probability >= explained else ())

    def _unhelpful_verdict(self, comment: Comment, score: "Score", explained: float) -> Verdict:
        kinds = dict(zip(KINDS["unhelpful"], score.kinds, strict=True))
        # Conventions demand documentation and headings, and a task is worth keeping however plain.
        if comment.role != "plain" or comment.tag:
            del kinds["obvious"]
        if _only_looks_like_code(comment):
            del kinds["dead"]
        probability = round(score.probability * sum(kinds.values()), 4)
        evidence = self._evidence(comment.text, score) if probability >= explained else ()
        return Verdict(probability, _likeliest(kinds.items()), evidence)

    def _evidence(self, text: str, score: "Score") -> tuple[str, ...]:
        from fessup.model import evidence

        return evidence.phrases(
            text, evidence.strongest(text, evidence.weigh_words(self.scorer.tokenizer, text, score))
        )


def _may_be_debt(comment: Comment) -> bool:
    return bool(comment.tag) or (comment.role != "lead-in" and _is_latin(comment.text))


def _unhelpful_by_rule(comment: Comment) -> Verdict | None:
    if comment.role in ("exempt", "lead-in"):
        return _NOT_UNHELPFUL
    if comment.role == "doc" and len(comment.text) > LONGEST_UNHELPFUL_DOC:
        return _NOT_UNHELPFUL
    if comment.tag and re.sub(r"\W", "", comment.text[:50]).lower() == comment.tag.lower():
        return Verdict(1.0, "vague", _marker(comment.text, comment.tag))
    # Too few words for the networks to go by.
    if comment.role == "plain" and (block := _OPENS_A_BLOCK.fullmatch(comment.text)):
        return Verdict(1.0, "dead", (block[1],))
    return None if _is_latin(comment.text) or comment.text.isascii() else _NOT_UNHELPFUL


def _only_looks_like_code(comment: Comment) -> bool:
    """An example, or a heading between rows of slashes."""
    return bool(_EXAMPLE.search(comment.text)) or (comment.role == "heading" and not _CODE.search(comment.text))


def _is_latin(text: str) -> bool:
    """The models know English. To them, other scripts are a row of unknown words."""
    if text.isascii() or not (others := len(_OTHER_LETTERS.findall(text))):
        return bool(_LETTERS.search(text))
    return others < 0.2 * len(_LETTERS.findall(text))


def _marker(text: str, tag: str) -> tuple[str, ...]:
    return tuple(text[marker.start : marker.end] for marker in find_markers(text, (tag,))[:1]) or (tag,)


def _likeliest(kinds: Iterable[tuple[str, float]]) -> str:
    return max(kinds, key=itemgetter(1))[0]
