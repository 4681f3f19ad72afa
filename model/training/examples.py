"""What each task learns from a labelled comment."""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256

from tokenizers import Tokenizer

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.tags import find_markers
from fessup.model.inputs import debt_rows, unhelpful_rows
from fessup.model.kinds import KINDS
from fessup.model.training.borrowed import Borrowed
from fessup.model.training.corpus import Label, Labelled
from fessup.model.training.fit import Example

Pair = tuple[Label, Comment]

OUTSPOKEN_TARGET = 0.95
OUTSPOKEN_SHARE = 0.5
CLEAN_SHARE = 0.3

_AFTER_MARKER = re.compile(r"^\s?(?:\([^)]*\))?[\s:,.!-]*")


def examples(
    tokenizer: Tokenizer, training: Sequence[Labelled], borrowed: Borrowed, held_out: Sequence[Labelled]
) -> list[Example]:
    """Leaves out labels whose lines hold several comments, and any text that the held-out set has too."""
    tested = _texts(held_out)
    pairs = [
        (label, found[0]) for label, found in training if len(found) == 1 and _letters(found[0].text) not in tested
    ]
    own = [(label, comment) for label, comment in pairs if not label.untagged]
    tasks = [(comment.text, label.debt) for label, comment in pairs if comment.tag or label.untagged]
    return [
        *_debt(tokenizer, own),
        *_unhelpful(tokenizer, own),
        *_outspoken(tokenizer, [*borrowed.debt, *tasks], borrowed.outspoken, tested),
        *_clean(tokenizer, borrowed.clean, tested),
    ]


def fingerprint(text: str) -> str:
    return sha256(_letters(text).encode()).hexdigest()[:10]


def untested(comments: Sequence[Comment], held_out: Sequence[Labelled]) -> list[Comment]:
    tested = _texts(held_out)
    return [comment for comment in comments if _letters(comment.text) not in tested]


def _texts(rows: Sequence[Labelled]) -> set[str]:
    return {_letters(comment.text) for _, comments in rows for comment in comments}


def _letters(text: str) -> str:
    return " ".join(re.findall(r"[a-z]+", text.lower()))


def _untagged(text: str) -> str:
    for marker in reversed(find_markers(text)):
        text = f"{text[: marker.start].rstrip('@ ')} {_AFTER_MARKER.sub('', text[marker.end :])}".strip()
    return text


def _outspoken(
    tokenizer: Tokenizer, debt: Sequence[tuple[str, str | None]], listed: set[str], tested: set[str]
) -> Iterator[Example]:
    """Debt with its tag taken off. Only some of it still reads as debt: `TODO: log errors` becomes a description."""
    bare = {fingerprint(text := _untagged(tagged)): (text, kind) for tagged, kind in debt}
    chosen = [(text, kind) for mark, (text, kind) in bare.items() if mark in listed and _letters(text) not in tested]
    for row in debt_rows(tokenizer, [text for text, _ in chosen]):
        yield Example("debt", row, OUTSPOKEN_TARGET, chosen[row.owner][1], OUTSPOKEN_SHARE)


def _clean(tokenizer: Tokenizer, texts: Sequence[str], tested: set[str]) -> Iterator[Example]:
    """Without these, the style of the borrowed debt would itself be a sign of debt."""
    kept = [text for text in dict.fromkeys(texts) if len(text) < 200 and not find_markers(text)]
    for row in debt_rows(tokenizer, [text for text in kept if _letters(text) not in tested]):
        yield Example("debt", row, 0.0, share=CLEAN_SHARE)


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
            yield Example("debt", row, 0.0)


def _unhelpful(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> Iterator[Example]:
    judged = [(label, one) for label, one in pairs if label.quality and one.role not in ("exempt", "lead-in")]
    for row in unhelpful_rows(tokenizer, [comment for _, comment in judged]):
        label, _ = judged[row.owner]
        kind = label.quality if label.quality in KINDS["unhelpful"] else None
        yield Example("unhelpful", row, _target(bool(kind), label.unsure), kind)
