"""What each task learns from a labelled comment."""

import re
from collections.abc import Iterator, Sequence

from tokenizers import Tokenizer

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.tags import find_markers
from fessup.model.inputs import debt_rows, unhelpful_rows
from fessup.model.kinds import KINDS
from fessup.model.training.corpus import Label, Labelled
from fessup.model.training.fit import Example

Pair = tuple[Label, Comment]

EASY_SHARE = 0.35

_AFTER_MARKER = re.compile(r"^\s?(?:\([^)]*\))?[\s:,.!-]*")


def training_pairs(training: Sequence[Labelled], held_out: Sequence[Labelled]) -> list[Pair]:
    """Labels that belong to exactly one comment, less any whose text the held-out set has too."""
    tested = {_letters(comment.text) for _, comments in held_out for comment in comments}
    pairs = [
        (label, _untagged(comments[0]) if label.untagged else comments[0])
        for label, comments in training
        if len(comments) == 1
    ]
    return [(label, comment) for label, comment in pairs if _letters(comment.text) not in tested]


def _letters(text: str) -> str:
    return " ".join(re.findall(r"[a-z]+", text.lower()))


def _untagged(comment: Comment) -> Comment:
    text = comment.text
    for marker in find_markers(text)[:1]:
        text = f"{text[: marker.start].rstrip('@ ')} {_AFTER_MARKER.sub('', text[marker.end :])}".strip()
    return comment._replace(text=text, tag=None)


def examples(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> list[Example]:
    return [*_debt(tokenizer, pairs), *_unhelpful(tokenizer, pairs)]


def _target(is_positive: bool, unsure: bool) -> float:
    return (0.7 if is_positive else 0.25) if unsure else float(is_positive)


def _debt(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> Iterator[Example]:
    rows = debt_rows(tokenizer, [comment.text for _, comment in pairs])
    long = {row.owner for row in rows if row.offset}
    for row in rows:
        label, comment = pairs[row.owner]
        # A label does not say which window of a long comment holds the admission.
        if comment.role == "lead-in" or (label.debt and row.owner in long):
            continue
        if comment.tag:
            # The rule decides tagged comments. Learning them as debt would teach that `todo list` is debt.
            yield Example("debt", row, None, label.debt)
        elif label.debt or label.quality is None:
            yield Example("debt", row, _target(bool(label.debt), label.unsure), label.debt)
        else:
            # Where quality was labelled too, `unsure` is nearly always about quality.
            yield Example("debt", row, 0.0, share=EASY_SHARE)


def _unhelpful(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> Iterator[Example]:
    judged = [(label, one) for label, one in pairs if label.quality and one.role not in ("exempt", "lead-in")]
    for row in unhelpful_rows(tokenizer, [comment for _, comment in judged]):
        label, comment = judged[row.owner]
        kind = label.quality if label.quality in KINDS["unhelpful"] else None
        is_easy = not kind and (comment.role == "doc" or len(comment.text) > 120)
        yield Example("unhelpful", row, _target(bool(kind), label.unsure), kind, EASY_SHARE if is_easy else 1.0)
