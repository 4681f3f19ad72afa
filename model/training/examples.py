"""What each task learns from a labelled comment."""

import re
from collections.abc import Iterator, Sequence

from tokenizers import Tokenizer

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.tags import find_markers
from fessup.model.inputs import TRAIT_VALUES, debt_rows, unhelpful_rows
from fessup.model.kinds import KINDS
from fessup.model.training.corpus import Label, Labelled
from fessup.model.training.fit import Example
from fessup.model.training.maldonado import JavaComment

Pair = tuple[Label, Comment]

_AFTER_MARKER = re.compile(r"^\s?(?:\([^)]*\))?[\s:,.!-]*")


def examples(
    tokenizer: Tokenizer, training: Sequence[Labelled], java: Sequence[JavaComment], held_out: Sequence[Labelled]
) -> list[Example]:
    """Leaves out labels whose lines hold several comments, and any text that the held-out set has too."""
    tested = _texts(held_out)
    pairs = [
        (label, found[0]) for label, found in training if len(found) == 1 and _letters(found[0].text) not in tested
    ]
    own = [(label, comment) for label, comment in pairs if not label.untagged]
    untagged = {_untagged(comment.text): label.debt for label, comment in pairs if label.untagged}
    borrowed = {_untagged(one.text): one.debt for one in java if one.debt or not find_markers(one.text)}
    return [
        *_debt(tokenizer, own),
        *_unhelpful(tokenizer, own),
        *_warm_up(tokenizer, untagged, tested, source=1, negative_share=1.0),
        *_warm_up(tokenizer, borrowed, tested, source=2, negative_share=0.12),
    ]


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


def _warm_up(
    tokenizer: Tokenizer, kinds: dict[str, str | None], tested: set[str], source: int, negative_share: float
) -> Iterator[Example]:
    """Comments that teach the vocabulary of debt, but not its rate: each source is marked, so that it can differ."""
    texts = [text for text in kinds if 0 < len(text) < 300 and _letters(text) not in tested]
    for row in debt_rows(tokenizer, texts):
        kind = kinds[texts[row.owner]]
        marked = row._replace(traits=(TRAIT_VALUES - source, *row.traits[1:]))
        yield Example("debt", marked, float(bool(kind)), kind, 1.0 if kind else negative_share, is_warm_up=True)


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
