"""What each task learns from a labelled comment."""

import re
from collections.abc import Iterator, Sequence

from tokenizers import Tokenizer

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.tags import find_markers
from fessup.model.inputs import Row, debt_rows, unhelpful_rows
from fessup.model.kinds import KINDS
from fessup.model.training.corpus import Label, Labelled
from fessup.model.training.fit import Example

Pair = tuple[Label, Comment]

UNTAGGED_SHARE = 0.4
"""A task without its tag reads much like a plain comment that says what the next line does."""

_AFTER_MARKER = re.compile(r"^\s?(?:\([^)]*\))?[\s:,.!-]*")


class HeldOut:
    """Knows the texts that a model is tested on, whatever their case, numbers and punctuation."""

    def __init__(self, rows: Sequence[Labelled]) -> None:
        self._texts = {_letters(comment.text) for _, comments in rows for comment in comments}

    def __contains__(self, text: str) -> bool:
        return _letters(text) in self._texts


def usable(training: Sequence[Labelled], held_out: HeldOut) -> list[Pair]:
    """Leaves out labels whose lines hold several comments, and any text that the held-out set has too."""
    alone = ((label, found[0]) for label, found in training if len(found) == 1 and found[0].role != "lead-in")
    pairs = ((label, _as_shown(label, comment)) for label, comment in alone)
    return [(label, comment) for label, comment in pairs if comment.text and comment.text not in held_out]


def _as_shown(label: Label, comment: Comment) -> Comment:
    return comment._replace(text=untagged(comment.text), tag=None) if label.untagged else comment


def examples(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> list[Example]:
    return [*_debt(tokenizer, pairs), *_unhelpful(tokenizer, pairs)]


def untagged(text: str) -> str:
    for marker in reversed(find_markers(text)):
        text = f"{text[: marker.start].rstrip('@ ')} {_AFTER_MARKER.sub('', text[marker.end :])}".strip()
    return text


def _letters(text: str) -> str:
    return " ".join(re.findall(r"[a-z]+", text.lower()))


def _target(is_positive: bool, unsure: bool) -> float:
    return (0.7 if is_positive else 0.25) if unsure else float(is_positive)


def _debt(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> Iterator[Example]:
    rows = debt_rows(tokenizer, [comment.text for _, comment in pairs])
    long = {row.owner for row in rows if row.offset}
    for row in rows:
        label, comment = pairs[row.owner]
        focus = _focus(tokenizer, row, comment.text, label) if label.words else ()
        # Only the marked words say which window of a long comment holds the admission.
        if label.debt and row.owner in long and not focus:
            continue
        if comment.tag:
            # The rule decides tagged comments. Learning them as debt would teach that `todo list` is debt.
            yield Example("debt", row, None, label.debt)
        elif label.debt or label.quality is None:
            share = UNTAGGED_SHARE if label.untagged else 1.0
            yield Example("debt", row, _target(bool(label.debt), label.unsure), label.debt, share, focus)
        else:
            # Where quality was labelled too, `unsure` is nearly always about quality.
            yield Example("debt", row, 0.0)


def _focus(tokenizer: Tokenizer, row: Row, text: str, label: Label) -> tuple[float, ...]:
    offsets = tokenizer.encode(text, add_special_tokens=False).offsets[row.offset : row.offset + len(row.ids) - 2]
    marked = [any(start <= at < end for start, end in label.words) for at, _ in offsets]
    return (0.0, *(round(mark / sum(marked), 3) for mark in marked), 0.0) if any(marked) else ()


def _unhelpful(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> Iterator[Example]:
    judged = [(label, one) for label, one in pairs if label.quality and one.role != "exempt" and not label.untagged]
    for row in unhelpful_rows(tokenizer, [comment for _, comment in judged]):
        label, _ = judged[row.owner]
        kind = label.quality if label.quality in KINDS["unhelpful"] else None
        yield Example("unhelpful", row, _target(bool(kind), label.unsure), kind)
