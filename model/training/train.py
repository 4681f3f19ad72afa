"""From labels and clones to a model's folder."""

from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from fessup.model import weights_folder
from fessup.model.errors import FessupError
from fessup.model.kinds import Task
from fessup.model.scorer import Scorer
from fessup.model.training.calibrate import UNCALIBRATED, calibrate
from fessup.model.training.corpus import read_comments, read_labels
from fessup.model.training.examples import examples
from fessup.model.training.export import export
from fessup.model.training.fit import Schedule, fit
from fessup.model.training.maldonado import read_maldonado
from fessup.model.training.pretrained import start_from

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
    if job.out.exists() and any(job.out.iterdir()) and not (job.out / weights_folder.MANIFEST).exists():
        raise FessupError(f"{job.out} holds other files than a model; give --out a new or empty folder")
    held_out_labels = read_labels(job.data / "dev.jsonl.gz")
    labels = [label for file in sorted(job.data.glob("train*.jsonl.gz")) for label in read_labels(file)]
    if not labels:
        raise FessupError(f"{job.data} has no train*.jsonl.gz with labels in it; point --data at model/labels")
    held_out = read_comments(held_out_labels, job.clones)
    training, java = read_comments(labels, job.clones), read_maldonado(job.clones)

    torch.manual_seed(job.seed)
    tokenizer, full, screen = start_from(job.encoder, DEPTHS)
    lessons = examples(tokenizer, training, java, held_out)
    schedule = Schedule(job.epochs, encoder_rate=8e-5, head_rate=5e-4, seed=job.seed)
    plans = {
        "screen": (screen, replace(schedule, epochs=2 * job.epochs, encoder_rate=3e-3, head_rate=3e-3)),
        "full": (full, schedule),
    }
    for name, (network, plan) in plans.items():
        # A checkpoint belongs to one job: other labels or settings must not resume from it.
        identity = sha256(repr((job.encoder, network.shape, plan, lessons)).encode()).hexdigest()[:12]
        fit(network.to(job.device), lessons, plan, job.checkpoints / f"{name}-{identity}.safetensors")

    files = export(tokenizer, {"screen": screen, "full": full})
    details = {"encoder": job.encoder, "shapes": {"screen": screen.shape, "full": full.shape}}
    with TemporaryDirectory() as folder:
        draft = weights_folder.write(Path(folder), files, {**details, "stages": UNCALIBRATED})
        stages = calibrate(Scorer(draft, "cpu"), held_out)
    return weights_folder.write(job.out, files, {**details, "stages": stages})
