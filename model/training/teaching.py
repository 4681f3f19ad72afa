"""Each network chooses the other's lessons."""

import random
from collections.abc import Iterator, Sequence

from fessup.bot.comments.comment import Comment
from fessup.model.inputs import task_rows
from fessup.model.kinds import KINDS, Task
from fessup.model.scorer import Scorer
from fessup.model.training.fit import Example

LEAST_SHARE = 0.1
ERROR_WORTH_EVERY_EPOCH = 0.2
DISMISSED_SHARE = 0.3
MOST_TO_DISTIL: dict[Task, int] = {"debt": 150_000, "unhelpful": 90_000}


def thinned(scorer: Scorer, examples: Sequence[Example]) -> Iterator[Example]:
    """The full network meets only what the screen leaves open, so it seldom practises what the screen finds easy."""
    for task in KINDS:
        own = [example for example in examples if example.task == task]
        for example, score in zip(own, scorer.run("screen", task, [example.row for example in own]), strict=True):
            if example.is_warm_up or example.target is None or (task == "debt" and example.target):
                yield example
            else:
                error = abs(score.probability - example.target)
                yield example._replace(share=round(min(1, max(LEAST_SHARE, error / ERROR_WORTH_EVERY_EPOCH)), 1))


def distilled(scorer: Scorer, comments: Sequence[Comment], seed: int) -> Iterator[Example]:
    """Unlabelled comments with the scorer's own verdicts, from which the screen learns to settle more."""
    shuffled = [one for one in comments if not one.tag]
    random.Random(seed).shuffle(shuffled)
    usable = {
        "debt": [one for one in shuffled if len(one.text) < 500],
        "unhelpful": [one for one in shuffled if one.role == "plain"],
    }
    for task, kinds in KINDS.items():
        for score in scorer.score(task, task_rows(scorer.tokenizer, task, usable[task][: MOST_TO_DISTIL[task]])):
            kind = kinds[score.kinds.index(max(score.kinds))] if score.probability > 0.5 else None
            share = DISMISSED_SHARE if score.probability < scorer.stages[task]["unsettled"][0] else 1
            yield Example(task, score.row, round(score.probability, 3), kind, share)
