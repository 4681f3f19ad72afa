"""From labels and clones to a model's folder."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from fessup.bot.comments.comment import Comment
from fessup.model import weights_folder
from fessup.model.errors import FessupError
from fessup.model.inputs import Row, debt_rows
from fessup.model.kinds import Task
from fessup.model.scorer import Scorer
from fessup.model.training import teaching, variations
from fessup.model.training.calibrate import UNCALIBRATED, Stages, calibrate
from fessup.model.training.corpus import read_corpus, read_held_out, read_messages, read_training_labels
from fessup.model.training.examples import HeldOut, Pair, examples, untagged, usable
from fessup.model.training.export import export
from fessup.model.training.fit import Example, Schedule, fit, identity
from fessup.model.training.maldonado import read_maldonado
from fessup.model.training.pretrained import new_screen, start_from
from fessup.model.training.teacher import Teacher, opinions

DEPTHS: dict[Task, int] = {"debt": 6, "unhelpful": 2}
SUSPECTS_FOR_TEACHER = 60_000
PROSE_FOR_TEACHER = 45_000


@dataclass(frozen=True)
class Job:
    data: Path
    clones: Path
    out: Path
    checkpoints: Path
    encoder: str
    teacher: str
    epochs: int
    seed: int
    device: str

    def checkpoint(self, name: str, *inputs: object) -> Path:
        return self.checkpoints / f"{name}-{identity(inputs)}.safetensors"


def train(job: Job) -> weights_folder.Weights:
    labels = read_training_labels(job.data)
    if not labels:
        raise FessupError(f"{job.data} has no train*.jsonl.gz with labels in it; point --data at model/labels")
    test_sets = read_held_out(job.data, job.clones)
    held_out = HeldOut([row for rows in test_sets.values() for row in rows])
    java, corpus = read_maldonado(job.clones), read_corpus(labels, job.clones)
    pairs = usable(corpus.labelled, held_out)
    unlabelled = [comment for comment in corpus.unlabelled if comment.text not in held_out]
    tasks = [one.text for one in unlabelled if one.tag]
    tasks += [comment.text for label, comment in pairs if comment.tag or label.untagged]
    texts = [*map(untagged, (*tasks, *(one.text for one in java if one.debt))), *variations.parts(pairs)]
    prose = variations.prose(read_messages(labels, job.clones))

    student = _Student(job)
    student.study(pairs, unlabelled, _askable(texts, held_out), _askable(prose, held_out))
    return student.write(job.out, calibrate(student.scorer(), test_sets["dev"]))


def _askable(texts: Iterable[str], held_out: HeldOut) -> list[str]:
    return [one for one in dict.fromkeys(texts) if 10 < len(one) <= teaching.LONGEST_UNLABELLED and one not in held_out]


class _Student:
    def __init__(self, job: Job) -> None:
        torch.manual_seed(job.seed)
        self.job = job
        self.tokenizer, full, screen = start_from(job.encoder, DEPTHS)
        self.networks = {"screen": screen, "full": full}

    def study(self, pairs: list[Pair], unlabelled: list[Comment], near_the_line: list[str], prose: list[str]) -> None:
        seed, epochs = self.job.seed, self.job.epochs
        torch.manual_seed(seed)
        teacher = Teacher(self.job.teacher, self.tokenizer)
        labelled = examples(self.tokenizer, pairs)
        brief = Schedule(1, encoder_rate=3e-3, head_rate=3e-3, seed=seed, batches_per_step=3, batch_tokens=1024)
        self.learn("screen", labelled, brief)
        hard = list(teaching.thinned(self.scorer(), labelled))
        gentle = replace(brief, encoder_rate=1.5e-4, head_rate=5e-4, batches_per_step=2)
        self.learn("full", hard, gentle)

        scorer = self.scorer()
        suspects, dismissed = teaching.sifted(scorer, unlabelled, seed)
        suspects = teaching.by_suspicion(scorer, "full", "debt", suspects)
        questions = [
            *suspects[:SUSPECTS_FOR_TEACHER],
            *debt_rows(self.tokenizer, near_the_line),
            *teaching.by_suspicion(scorer, "screen", "debt", debt_rows(self.tokenizer, prose))[:PROSE_FOR_TEACHER],
            *variations.reworded(self.tokenizer, self.networks["full"].embedding.words.weight, labelled, seed),
        ]
        debt = list(teaching.shortened(hard))
        # Tasks without their tags teach the teacher that any instruction is debt.
        as_written = [one for one in debt if not pairs[one.row.owner][0].untagged]
        taught = _ask(self.job, teacher, as_written, questions)
        others = [one for one in hard if one.task != "debt" or one.target is None]
        self.learn("full", [*debt, *others, *taught], replace(gentle, epochs=epochs, batch_tokens=768))

        scorer = self.scorer()
        rest = scorer.run("full", "debt", [*suspects[SUSPECTS_FOR_TEACHER:], *dismissed])
        unhelpful = teaching.unhelpful_scores(scorer, unlabelled, seed)
        taught += [*teaching.imitations("debt", rest), *teaching.imitations("unhelpful", unhelpful)]
        torch.manual_seed(seed)
        with new_screen(self.networks["full"]) as self.networks["screen"]:
            self.learn("screen", [*labelled, *taught], replace(brief, epochs=epochs + 1, batch_tokens=2048))

    def learn(self, name: str, lessons: list[Example], schedule: Schedule) -> None:
        network = self.networks[name]
        checkpoint = self.job.checkpoint(name, self.job.encoder, network.shape, schedule, lessons)
        fit(network.to(self.job.device), lessons, schedule, checkpoint)

    def scorer(self) -> Scorer:
        return Scorer(weights_folder.in_memory(*self._stored(UNCALIBRATED)), self.job.device)

    def write(self, folder: Path, stages: Stages) -> weights_folder.Weights:
        return weights_folder.write(folder, *self._stored(stages))

    def _stored(self, stages: Stages) -> tuple[dict[str, bytes], dict[str, object]]:
        shapes = {name: network.shape for name, network in self.networks.items()}
        return export(self.tokenizer, self.networks), {"encoder": self.job.encoder, "shapes": shapes, "stages": stages}


def _ask(job: Job, teacher: Teacher, lessons: list[Example], questions: list[Row]) -> list[Example]:
    schedule = Schedule(1, encoder_rate=7e-5, head_rate=5e-4, seed=job.seed, batches_per_step=3)
    checkpoint = job.checkpoint("teacher", job.teacher, schedule, lessons)
    fit(teacher.to(job.device), lessons, schedule, checkpoint)
    return list(teaching.imitations("debt", opinions(teacher, questions, checkpoint.with_suffix(""))))
