"""Each network chooses another's lessons."""

import random
from collections.abc import Iterable, Iterator, Sequence

from fessup.bot.comments.comment import Comment
from fessup.model.inputs import Row, debt_rows, unhelpful_rows
from fessup.model.kinds import KINDS, Task
from fessup.model.scorer import Score, Scorer
from fessup.model.training.fit import Example

LEAST_SHARE: dict[Task, float] = {"debt": 0.1, "unhelpful": 0.5}
ERROR_WORTH_EVERY_EPOCH = 0.2
USUAL_TOKENS = 48
UNSURE_SHARE = 0.6
LONGEST_UNLABELLED = 300
"""In characters. Short comments teach as much, for less."""
SUSPECTS = 100_000
DISMISSED = 60_000
MOST_UNHELPFUL = 90_000


def thinned(scorer: Scorer, examples: Sequence[Example]) -> Iterator[Example]:
    """The full network meets only what the screen leaves open, so it seldom practises what the screen finds easy."""
    for task in KINDS:
        own = [example for example in examples if example.task == task]
        for example, score in zip(own, scorer.run("screen", task, [example.row for example in own]), strict=True):
            if example.target is None or (task == "debt" and example.target):
                yield example
            else:
                error = abs(score.probability - example.target)
                share = max(LEAST_SHARE[task], error / ERROR_WORTH_EVERY_EPOCH)
                yield example._replace(share=round(min(example.share, share), 1))


def shortened(examples: Sequence[Example]) -> Iterator[Example]:
    """The examples of debt, less some long ones and some on which reviewers would split."""
    for example in examples:
        if example.task == "debt" and example.target is not None:
            share = example.share * min(1, USUAL_TOKENS / len(example.row.ids))
            yield example._replace(share=round(share if example.target in (0, 1) else share * UNSURE_SHARE, 2))


def by_suspicion(scorer: Scorer, network: str, task: Task, rows: Sequence[Row]) -> list[Row]:
    """The likeliest first."""
    return [score.row for score in sorted(scorer.run(network, task, rows), key=lambda score: -score.logit)]


def sifted(scorer: Scorer, comments: Sequence[Comment], seed: int) -> tuple[list[Row], list[Row]]:
    """Those that the screen suspects most of debt, and a sample of the rest."""
    texts = [one.text for one in comments if not one.tag and len(one.text) <= LONGEST_UNLABELLED]
    rows = by_suspicion(scorer, "screen", "debt", debt_rows(scorer.tokenizer, texts))
    rest = rows[SUSPECTS:]
    return rows[:SUSPECTS], random.Random(seed).sample(rest, min(DISMISSED, len(rest)))


def unhelpful_scores(scorer: Scorer, comments: Sequence[Comment], seed: int) -> list[Score]:
    plain = [one for one in comments if one.role == "plain" and not one.tag]
    chosen = random.Random(seed).sample(plain, min(MOST_UNHELPFUL, len(plain)))
    return scorer.score("unhelpful", unhelpful_rows(scorer.tokenizer, chosen))


def imitations(task: Task, scores: Iterable[Score]) -> Iterator[Example]:
    """Lessons in giving the same scores, for the same reasons."""
    for score in scores:
        is_likely = score.probability > 0.5
        kind = KINDS[task][score.kinds.index(max(score.kinds))] if is_likely else None
        if task == "debt":
            focus = tuple(round(share, 3) for share in score.attention.tolist()) if is_likely else ()
            yield Example(task, score.row, round(score.probability, 3), kind, focus=focus, logit=round(score.logit, 2))
        else:
            yield Example(task, score.row, round(score.probability, 3), kind)
