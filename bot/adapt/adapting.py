"""From a team's labels to a model of their own, and the evidence that it is better."""

import random
from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from fessup.bot import __version__
from fessup.bot.adapt.held_out import ONE_IN, Figures, measure, split, wording_of
from fessup.bot.adapt.labels_file import Label, is_learnable
from fessup.bot.adapt.reserve import library_comments
from fessup.bot.comments.comment import Comment
from fessup.bot.judge import THRESHOLDS, Judge
from fessup.model.gpu import load_networks
from fessup.model.inputs import task_rows
from fessup.model.kinds import Task
from fessup.model.scorer import Score
from fessup.model.training import anchors
from fessup.model.training.adapt import RECIPES, Lesson, teach
from fessup.model.training.export import export
from fessup.model.weights_folder import Weights, in_memory

LIBRARY_ANCHORS = 540
OWN_ANCHORS = 200
LONGEST_ANCHOR = 160
REVERSAL = 0.5
MOST_REVERSED = 0.05


class Result(NamedTuple):
    learnt: int
    held_out: int
    before: Figures
    after: Figures
    others: int
    """How many unlabelled comments were kept back, to see what is forgotten."""
    reversed: int

    @property
    def forgets(self) -> bool:
        return self.reversed > MOST_REVERSED * self.others

    @property
    def beats_guessing(self) -> bool:
        """On labels that follow no pattern, a model gains merely by growing unsure of everything."""
        rate = (self.after.found + self.after.missed) / self.held_out
        return self.after.brier < rate * (1 - rate)

    @property
    def is_better(self) -> bool:
        return self.after.beats(self.before) and self.beats_guessing and not self.forgets


class Adapted(NamedTuple):
    results: dict[Task, Result]
    files: dict[str, bytes]
    """Empty if no task got better. One that did not keeps the shipped head."""
    details: dict[str, object]


class _Course(NamedTuple):
    lessons: list[Lesson]
    learnt: int
    held_out: list[Label]
    others: list[Score]


def adapt(labels: dict[Task, list[Label]], unlabelled: list[Comment], seed: int) -> Adapted:
    shipped = Weights().loaded()
    before = Judge("cpu", shipped)
    pools = ((unlabelled, OWN_ANCHORS), (library_comments(), LIBRARY_ANCHORS))
    courses = {task: _course(before, task, own, pools, random.Random(seed)) for task, own in labels.items()}

    original = load_networks(shipped.read_all(), shipped.manifest["shapes"])
    networks = deepcopy(original)
    for task, course in courses.items():
        for name, network in networks.items():
            teach(network, task, course.lessons, shipped.manifest["stages"][task][name], RECIPES[name], seed)

    # What is measured is what would be written: in 8 bits, through both stages and the judge's rules.
    details = {key: value for key, value in shipped.manifest.items() if key not in ("format", "files")}
    files = export(before.scorer.tokenizer, networks)
    after = Judge("cpu", in_memory(files, details))
    results = {task: _result(before, after, task, course) for task, course in courses.items()}
    better = [task for task, result in results.items() if result.is_better]
    if not better:
        return Adapted(results, {}, {})
    if worse := results.keys() - better:
        for name, network in networks.items():
            for task in worse:
                network.parts_of(task).load_state_dict(original[name].parts_of(task).state_dict())
        files = export(before.scorer.tokenizer, networks)
    record = {"from": shipped.name, "fessup": __version__, "seed": seed, "tasks": better}
    return Adapted(results, files, details | {"adapted": record})


def _course(
    judge: Judge, task: Task, labels: list[Label], pools: Sequence[tuple[list[Comment], int]], chance: random.Random
) -> _Course:
    learnt, held_out = split(labels)
    comments = [label.comment for label in learnt]
    # Of a long comment's windows, the label is given to the one that scores highest.
    scores = judge.scorer.score(task, task_rows(judge.scorer.tokenizer, task, comments))
    lessons = [
        Lesson(score.row, label.is_positive, (label.kind or verdict.kind) if label.is_positive else None)
        for label, score, verdict in zip(learnt, scores, judge.ask(task, comments), strict=True)
    ]
    taken = {wording_of(label.comment.text) for label in labels}
    candidates = []
    for pool, most in pools:
        usable = {
            wording_of(one.text): one for one in pool if is_learnable(task, one) and len(one.text) <= LONGEST_ANCHOR
        }
        rows = task_rows(judge.scorer.tokenizer, task, [one for wording, one in usable.items() if wording not in taken])
        candidates += judge.scorer.score(task, anchors.varied(judge.scorer, task, rows, most, chance))
        taken.update(usable)
    held = anchors.undisputed(candidates, scores, [label.is_positive for label in learnt])
    lessons += [Lesson(score.row, None) for number, score in enumerate(held) if number % ONE_IN]
    return _Course(lessons, len(learnt), held_out, held[::ONE_IN])


def _result(before: Judge, after: Judge, task: Task, course: _Course) -> Result:
    def figures(judge: Judge) -> Figures:
        verdicts = judge.ask(task, [label.comment for label in course.held_out])
        return measure([verdict.score for verdict in verdicts], course.held_out, THRESHOLDS[task])

    now = after.scorer.score(task, [score.row._replace(owner=number) for number, score in enumerate(course.others)])
    moves = [abs(new.probability - old.probability) for old, new in zip(course.others, now, strict=True)]
    reversals = sum(move > REVERSAL for move in moves)
    return Result(course.learnt, len(course.held_out), figures(before), figures(after), len(moves), reversals)
