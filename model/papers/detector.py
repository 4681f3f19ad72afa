"""Trains a debt detector on some Java comments and tries it on others."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from tokenizers import Tokenizer

from fessup.bot.comments.tags import find_markers
from fessup.model.evidence import phrases, strongest, weigh_words
from fessup.model.inputs import debt_rows
from fessup.model.papers.embeddings import Head, Maker, padded, untrained
from fessup.model.papers.java import JavaRow
from fessup.model.papers.runs import Job, predict, same_text
from fessup.model.training.fit import Example, Schedule, fit
from fessup.model.training.pretrained import start_from
from fessup.model.training.train import DEPTHS

MOST_TOKENS = 64
TAGGED_PER_EPOCH = 800
LEAST_SHARE = 0.05
HARD_NEGATIVE = 0.2


class Guess(NamedTuple):
    probability: float
    evidence: list[str]


@dataclass
class Detector:
    job: Job
    embedding: str
    labels: str
    """Which labels it learns from."""

    def guess(self, name: str, training: Sequence[JavaRow], texts: Sequence[str]) -> dict[str, Guess]:
        """What a network that is trained afresh, on none of `texts`, makes of each."""
        texts = list(dict.fromkeys(texts))
        targets = training_targets(training, self.labels, texts)

        def run(checkpoint: Path) -> list[Guess]:
            tokenizer, new_network = self._start
            examples, rows = lessons(tokenizer, targets), debt_rows(tokenizer, texts)
            torch.manual_seed(self.job.seed)
            network = new_network([*(example.row for example in examples), *rows]).to(self.job.device)
            if isinstance(network, Head):
                examples, rows = [one._replace(row=padded(one.row)) for one in examples], list(map(padded, rows))
            fit(network, examples, self._schedule, checkpoint)
            guesses = []
            for text, score in zip(texts, predict(network, "debt", rows), strict=True):
                words = strongest(text, weigh_words(tokenizer, text, score)) if score.probability > 0.5 else []
                guesses.append(Guess(score.probability, list(phrases(text, words))))
            return guesses

        found = self.job.once(f"{self.embedding}-{name}", (self._schedule, targets, texts), run)
        return {text: Guess(*guess) for text, guess in zip(texts, found, strict=True)}

    @property
    def _schedule(self) -> Schedule:
        if self.embedding == "fine-tuned":
            return Schedule(1, encoder_rate=1e-4, head_rate=1e-3, seed=self.job.seed, batches_per_step=2)
        return Schedule(3, encoder_rate=3e-3, head_rate=1e-3, seed=self.job.seed, batches_per_step=2)

    @cached_property
    def _start(self) -> tuple[Tokenizer, Maker]:
        torch.manual_seed(self.job.seed)
        tokenizer, pretrained, _ = start_from(self.job.encoder, DEPTHS)
        return tokenizer, untrained(self.embedding, pretrained.to(self.job.device))


def training_targets(training: Sequence[JavaRow], labels: str, tested: Sequence[str]) -> dict[str, float]:
    """Each text that is not under test, with the share of its copies that are labelled debt."""
    left_out = set(map(same_text, tested))
    verdicts = defaultdict(list)
    for row in training:
        verdicts[row.text].append(row.debt[labels])
    return {text: fmean(each) for text, each in verdicts.items() if same_text(text) not in left_out}


def lessons(tokenizer: Tokenizer, targets: dict[str, float]) -> list[Example]:
    """An epoch holds all untagged debt, some tagged comments, and the negatives that look most like debt."""
    texts = list(targets)
    words = make_pipeline(TfidfVectorizer(token_pattern=r"\w+|[?!]"), LogisticRegression(C=3, solver="liblinear"))
    likeness = words.fit(texts, [target > 0 for target in targets.values()]).predict_proba(texts)[:, 1].tolist()
    tagged = {text for text in texts if find_markers(text)}

    def share(index: int) -> float:
        if texts[index] in tagged:
            return min(1.0, TAGGED_PER_EPOCH / len(tagged))
        return 1.0 if targets[texts[index]] else min(1.0, max(LEAST_SHARE, float(likeness[index]) / HARD_NEGATIVE))

    return [
        Example("debt", row, targets[texts[row.owner]], share=share(row.owner))
        for row in debt_rows(tokenizer, texts)
        if not row.offset and len(row.ids) <= MOST_TOKENS + 2
    ]
