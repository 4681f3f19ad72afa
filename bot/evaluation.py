"""Measures a model on labelled comments, through the judge that the product uses."""

import gzip
import json
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from fessup.bot.explain import as_comment
from fessup.bot.judge import DEBT_THRESHOLD, THRESHOLDS, Judge, Verdict
from fessup.model.errors import FessupError
from fessup.model.evidence import Word, strongest, weigh_words
from fessup.model.kinds import Task
from fessup.model.training.corpus import Label, Labelled

SCORE_BANDS = ((0.0, 0.1), (0.1, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1.01))

Table = dict[str, dict[str, float]]


class Outcome(NamedTuple):
    label: Label
    truth: bool
    score: float
    flagged: bool
    kind: str
    tagged: bool


def evaluate(judge: Judge, dev: Sequence[Labelled], wide: Sequence[Labelled] = ()) -> dict[str, Table]:
    """Tables of figures at the natural rates. Only rows named `all rows` include the unsure labels."""
    debt, unhelpful = _outcomes(judge, "debt", dev), _outcomes(judge, "unhelpful", dev)
    groups = {
        "debt": debt,
        "untagged debt": [one for one in debt if one.label.stratum != "tagged"],
        "unhelpful": unhelpful,
        **({"untagged debt, wide": _outcomes(judge, "debt", wide)} if wide else {}),
    }
    return {
        "accuracy": {
            **{name: _accuracy(_sure(group)) for name, group in groups.items()},
            **{f"{name}, all rows": _accuracy(group) for name, group in groups.items()},
            "debt, tags alone": _accuracy([one._replace(flagged=one.tagged) for one in _sure(debt)]),
        },
        "kinds": {"debt": _kinds(debt, "debt"), "unhelpful": _kinds(unhelpful, "quality")},
        **{f"{name} by language": _by_language(_sure(groups[name])) for name in ("debt", "unhelpful")},
        **{f"calibration of {name}": _calibration(_sure(groups[name])) for name in ("untagged debt", "unhelpful")},
        "masking": {"untagged debt": _masking(judge, dev)},
    }


def _outcomes(judge: Judge, task: Task, rows: Sequence[Labelled]) -> list[Outcome]:
    """A row is flagged when any comment that overlaps it is."""
    verdicts = iter(judge.ask(task, [comment for _, comments in rows for comment in comments]))
    outcomes = []
    for label, comments in rows:
        score, kind, _ = max((next(verdicts) for _ in comments), default=Verdict(0.0, "", ()))
        tagged = any(comment.tag for comment in comments)
        outcomes.append(Outcome(label, label.is_positive(task), score, score >= THRESHOLDS[task], kind, tagged))
    return outcomes


def _sure(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if not outcome.label.unsure]


def _weights(outcomes: Sequence[Outcome]) -> list[float]:
    return [outcome.label.weight for outcome in outcomes]


def _accuracy(outcomes: Sequence[Outcome]) -> dict[str, float]:
    truths, flags = [one.truth for one in outcomes], [one.flagged for one in outcomes]
    precision, recall, f1, _ = precision_recall_fscore_support(
        truths, flags, average="binary", sample_weight=_weights(outcomes), zero_division=0
    )
    return {"precision": precision, "recall": recall, "F1": f1, "positives": sum(truths)}


def _by_language(outcomes: Sequence[Outcome]) -> Table:
    languages = sorted({one.label.language for one in outcomes if one.truth})
    return {name: _accuracy([one for one in outcomes if one.label.language == name]) for name in languages}


def _kinds(outcomes: Sequence[Outcome], field: str) -> dict[str, float]:
    found = [one for one in _sure(outcomes) if one.truth and one.flagged]
    right = [one.kind == getattr(one.label, field) for one in found]
    return {"right": fmean(right, _weights(found)) if found else 0.0, "findings": len(found)}


def _calibration(outcomes: Sequence[Outcome]) -> Table:
    bands = {f"{low} to {min(high, 1)}": [x for x in outcomes if low <= x.score < high] for low, high in SCORE_BANDS}
    return {
        name: {
            "mean score": fmean([one.score for one in band], _weights(band)),
            "right": fmean([one.truth for one in band], _weights(band)),
            "comments": len(band),
        }
        for name, band in bands.items()
        if band
    }


def _masking(judge: Judge, rows: Sequence[Labelled]) -> dict[str, float]:
    """The mean score of flagged comments as written, without their evidence, and without as many random words."""
    comments = [comment for _, comments in rows for comment in comments if not comment.tag]
    texts = [one.text for one, said in zip(comments, judge.debt(comments), strict=True) if said.score >= DEBT_THRESHOLD]
    chance = random.Random(0)
    versions: dict[str, list[str]] = {"as written": texts, "evidence masked": [], "random words masked": []}
    for text, score in zip(texts, judge.scorer.debt(texts), strict=True):
        words = weigh_words(judge.scorer.tokenizer, text, score)
        evidence = strongest(text, words)
        spelt = [word for word in words if text[word.start].isalnum()]
        versions["evidence masked"].append(_masked(text, evidence))
        versions["random words masked"].append(_masked(text, chance.sample(spelt, min(len(spelt), len(evidence)))))
    means = {name: fmean(x.probability for x in judge.scorer.debt(each)) for name, each in versions.items() if each}
    return {**means, "comments": len(texts)}


def _masked(text: str, words: Sequence[Word]) -> str:
    for start, end, _ in words:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def agreement_on_obvious(judge: Judge, file: Path) -> Table:
    """How well the unhelpful score tells people's `Obvious` from their `Not a smell`."""
    try:
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            rows: list[dict[str, Any]] = [json.loads(line) for line in lines]
        rows = [row for row in rows if row["label"] in ("Obvious", "Not a smell")]
        comments = [as_comment(row["text"], row["code"] or "") for row in rows]
    except (OSError, EOFError, ValueError, LookupError, TypeError) as error:
        raise FessupError(
            f"cannot read {file} ({error}); it must be gzipped JSON Lines with text, code, label"
        ) from error
    scores = [verdict.score for verdict in judge.unhelpful(comments)]
    return {
        "Obvious": {"AUC": roc_auc_score([row["label"] == "Obvious" for row in rows], scores), "comments": len(rows)}
    }


def _cell(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.3f}"


def as_markdown(tables: dict[str, Table]) -> str:
    blocks = []
    for title, table in tables.items():
        columns = list(next(iter(table.values()), {}))
        cells = [[name, *map(_cell, row.values())] for name, row in table.items()]
        lines = [[title, *columns], ["---"] * (1 + len(columns)), *cells]
        blocks.append("".join(f"| {' | '.join(line)} |\n" for line in lines))
    return "\n".join(blocks)
