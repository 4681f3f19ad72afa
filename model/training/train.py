"""From labels and clones to a model's folder."""

from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

import torch
from tokenizers import Tokenizer

from fessup.model import weights_folder
from fessup.model.errors import FessupError
from fessup.model.kinds import Task
from fessup.model.network import Network
from fessup.model.scorer import Scorer
from fessup.model.training.calibrate import UNCALIBRATED, Stages, calibrate
from fessup.model.training.corpus import read_comments, read_corpus, read_labels, read_training_labels
from fessup.model.training.examples import examples, untested
from fessup.model.training.export import export
from fessup.model.training.fit import Example, Schedule, fit
from fessup.model.training.maldonado import read_maldonado
from fessup.model.training.pretrained import start_from
from fessup.model.training.teaching import distilled, thinned

DEPTHS: dict[Task, int] = {"debt": 6, "unhelpful": 4}


@dataclass(frozen=True)
class Job:
    data: Path
    clones: Path
    out: Path
    checkpoints: Path
    encoder: str
    epochs: int
    seed: int
    device: str


def train(job: Job) -> weights_folder.Weights:
    held_out_labels = read_labels(job.data / "dev.jsonl.gz")
    labels = read_training_labels(job.data)
    if not labels:
        raise FessupError(f"{job.data} has no train*.jsonl.gz with labels in it; point --data at model/labels")
    held_out = read_comments(held_out_labels, job.clones)
    java, corpus = read_maldonado(job.clones), read_corpus(labels, job.clones)

    torch.manual_seed(job.seed)
    tokenizer, full, screen = start_from(job.encoder, DEPTHS)
    student = _Student(job, tokenizer, {"screen": screen, "full": full})
    lessons = examples(tokenizer, corpus.labelled, java, held_out)
    brief = Schedule(1, encoder_rate=3e-3, head_rate=3e-3, seed=job.seed, batches_per_step=3, batch_tokens=1024)
    student.learn("screen", lessons, brief)
    thorough = replace(brief, epochs=job.epochs, encoder_rate=1e-4, head_rate=5e-4, batches_per_step=2)
    student.learn("full", list(thinned(student.scorer(), lessons)), thorough)
    imitations = distilled(student.scorer(), untested(corpus.unlabelled, held_out), job.seed)
    student.learn("screen", [*lessons, *imitations], replace(brief, epochs=job.epochs, batch_tokens=2048))
    return student.write(job.out, calibrate(student.scorer(), held_out))


@dataclass(frozen=True)
class _Student:
    job: Job
    tokenizer: Tokenizer
    networks: dict[str, Network]

    def learn(self, name: str, lessons: list[Example], schedule: Schedule) -> None:
        network = self.networks[name]
        # A checkpoint belongs to one job: other labels or settings must not resume from it.
        identity = sha256(repr((self.job.encoder, network.shape, schedule, lessons)).encode()).hexdigest()[:12]
        fit(network.to(self.job.device), lessons, schedule, self.job.checkpoints / f"{name}-{identity}.safetensors")

    def scorer(self) -> Scorer:
        return Scorer(weights_folder.in_memory(*self._stored(UNCALIBRATED)), self.job.device)

    def write(self, folder: Path, stages: Stages) -> weights_folder.Weights:
        return weights_folder.write(folder, *self._stored(stages))

    def _stored(self, stages: Stages) -> tuple[dict[str, bytes], dict[str, object]]:
        shapes = {name: network.shape for name, network in self.networks.items()}
        return export(self.tokenizer, self.networks), {"encoder": self.job.encoder, "shapes": shapes, "stages": stages}
