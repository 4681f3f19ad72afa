"""The experiments of Datta (2023), and our networks on the same splits, as tables."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

import torch
from simplemma import lemmatize
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from fessup.bot.evaluation import Table
from fessup.model.inputs import unhelpful_rows
from fessup.model.papers.irse import Rated, Split, read_irse, read_model_labelled, splits
from fessup.model.papers.runs import Job, predict, same_text
from fessup.model.training.fit import Example, Schedule, fit
from fessup.model.training.pretrained import start_from
from fessup.model.training.train import DEPTHS

USEFUL_THRESHOLD = 0.6

Verdicts = dict[str, list[bool]]
"""Whether each model finds each test comment useful."""


def reproduce(job: Job, experiments: Collection[str]) -> dict[str, Table]:
    rows = read_irse(job.clones)
    added = read_model_labelled(job.data, job.clones) if "baselines" in experiments else []
    job.open_checkpoints()
    tables = {}
    for title, split in splits(rows, job.seed).items():
        verdicts: Verdicts = {}
        if "baselines" in experiments:
            verdicts |= baselines(split)
            verdicts |= {f"{name}, with added data": each for name, each in baselines(enlarged(split, added)).items()}
        if "networks" in experiments:
            verdicts |= {f"{name} network": _network(job, name, title, split) for name in ("screen", "full")}
        truths = [row.useful for row in split.test]
        tables[f"{title} split"] = {name: figures(truths, each) for name, each in verdicts.items()}
    return tables


def enlarged(split: Split, added: Sequence[Rated]) -> Split:
    tested = {same_text(row.comment.text) for row in split.test}
    return Split([*split.training, *(row for row in added if same_text(row.comment.text) not in tested)], split.test)


def lemmas(text: str) -> list[str]:
    return [lemmatize(word, "en").lower() for word in re.findall(r"\w+", text.lower())]


def baselines(split: Split) -> Verdicts:
    vectorizer = TfidfVectorizer(analyzer=lemmas)
    known = vectorizer.fit_transform(row.comment.text for row in split.training), [row.useful for row in split.training]
    test = vectorizer.transform(row.comment.text for row in split.test)
    chances = LogisticRegression(max_iter=1000).fit(*known).predict_proba(test)[:, 1]
    return {
        "logistic regression": (chances >= USEFUL_THRESHOLD).tolist(),
        "SVM": LinearSVC(loss="hinge", max_iter=100_000, random_state=0).fit(*known).predict(test).tolist(),
        "naive Bayes": MultinomialNB().fit(*known).predict(test).tolist(),
    }


def _network(job: Job, name: str, title: str, split: Split) -> list[bool]:
    schedule = {
        "screen": Schedule(4, encoder_rate=3e-3, head_rate=3e-3, seed=job.seed),
        "full": Schedule(2, encoder_rate=8e-5, head_rate=5e-4, seed=job.seed, batches_per_step=2),
    }[name]

    def run(checkpoint: Path) -> list[float]:
        torch.manual_seed(job.seed)
        tokenizer, full, screen = start_from(job.encoder, DEPTHS)
        network = (full if name == "full" else screen).to(job.device)
        training, test = (unhelpful_rows(tokenizer, [row.comment for row in part]) for part in split)
        examples = [Example("unhelpful", row, float(not split.training[row.owner].useful)) for row in training]
        fit(network, examples, schedule, checkpoint)
        return [score.probability for score in predict(network, "unhelpful", test)]

    return [unhelpful < 0.5 for unhelpful in job.once(f"irse-{title}-{name}", (schedule, split), run)]


def figures(truths: Sequence[bool], verdicts: Sequence[bool]) -> dict[str, float]:
    """`useful` is the positive class."""
    counts = confusion_matrix(truths, verdicts, labels=[True, False]).ravel().tolist()
    return {
        "accuracy": accuracy_score(truths, verdicts),
        "F1": f1_score(truths, verdicts, zero_division=0),
        "macro-F1": f1_score(truths, verdicts, average="macro", zero_division=0),
        **dict(zip(("true useful", "false not useful", "false useful", "true not useful"), counts, strict=True)),
    }
