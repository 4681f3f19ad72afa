"""The training loop: seeded, and resumed from its last checkpoint."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from fessup.model.inputs import Row, batches
from fessup.model.kinds import KINDS, Task

CHECKPOINT_STEPS = 200
USUAL_TOKENS = 24
KIND_WEIGHT = 0.5
FOCUS_WEIGHT = 0.25
LOGIT_WEIGHT = 0.15


class Example(NamedTuple):
    task: Task
    row: Row
    target: float | None
    """The probability to learn, or None to learn only the kind."""
    kind: str | None = None
    share: float = 1.0
    """The chance that an epoch includes it."""
    focus: tuple[float, ...] = ()
    """The share of attention that each token deserves, where that is known."""
    logit: float | None = None
    """A teacher's. Cross-entropy hardly tells 0.001 from 0.01, but whether the screen passes a comment hangs on it."""


@dataclass(frozen=True)
class Schedule:
    epochs: int
    encoder_rate: float
    head_rate: float
    seed: int
    batches_per_step: int = 4
    batch_tokens: int = 384


Step = list[list[Example]]


def fit(network: nn.Module, examples: Sequence[Example], schedule: Schedule, checkpoint: Path) -> None:
    steps = _plan(examples, schedule)
    optimizer = _optimizer(network, schedule)
    rates = [group["lr"] for group in optimizer.param_groups]
    positive_weights = {task: _positive_weight(examples, task) for task in KINDS}
    done = _restore(checkpoint, network, optimizer) if checkpoint.exists() else 0
    usual_examples = schedule.batches_per_step * schedule.batch_tokens / USUAL_TOKENS
    network.train()
    for number in tqdm(range(done, len(steps)), checkpoint.stem, initial=done, total=len(steps), mininterval=5):
        torch.manual_seed(schedule.seed * 1_000_003 + number)
        progress = (number + 1) / len(steps)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(progress / 0.06, (1 - progress) / 0.94)
        for batch in steps[number]:
            loss = _loss(network, batch, positive_weights[batch[0].task]) / usual_examples
            loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        if (number + 1) % CHECKPOINT_STEPS == 0 or number + 1 == len(steps):
            _save(checkpoint, network, optimizer, number + 1)
    network.eval()


def _plan(examples: Sequence[Example], schedule: Schedule) -> list[Step]:
    """A batch holds one length, so each step takes several batches to see a mix."""
    chance = random.Random(schedule.seed)
    planned: list[list[Example]] = []
    for _ in range(schedule.epochs):
        epoch = []
        for task in KINDS:
            chosen = [example for example in examples if example.task == task and chance.random() < example.share]
            chance.shuffle(chosen)
            rows = [example.row for example in chosen]
            epoch += [[chosen[index] for index in batch] for batch in batches(rows, schedule.batch_tokens)]
        chance.shuffle(epoch)
        planned += epoch
    size = schedule.batches_per_step
    return [planned[start : start + size] for start in range(0, len(planned), size)]


def _optimizer(network: nn.Module, schedule: Schedule) -> torch.optim.AdamW:
    fresh = ("debt.", "unhelpful.", "embedding.sides", "embedding.traits")
    named = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    groups = [
        {"params": [named[name] for name in named if not name.startswith(fresh)], "lr": schedule.encoder_rate},
        {"params": [named[name] for name in named if name.startswith(fresh)], "lr": schedule.head_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _positive_weight(examples: Sequence[Example], task: Task) -> float:
    """The paper weighs a class by the other's share. Its root is used here, as the data is already oversampled."""
    known = [(one.target, one.share) for one in examples if one.task == task and one.target is not None]
    positive = sum(target * share for target, share in known)
    return float(((sum(share for _, share in known) - positive + 1) / (positive + 1)) ** 0.5)


def _loss(network: nn.Module, batch: list[Example], positive_weight: float) -> Tensor:
    task, device = batch[0].task, next(network.parameters()).device
    ids, traits = inputs_for(network, [example.row for example in batch])
    with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
        logits, attention = network(task, ids, traits)
    targets = torch.tensor([example.target or 0.0 for example in batch], device=device)
    known = torch.tensor([example.target is not None for example in batch], device=device)
    kinds = [KINDS[task].index(example.kind) if example.kind else -100 for example in batch]
    weights = known * (1 + (positive_weight - 1) * targets)
    verdict = functional.binary_cross_entropy_with_logits(logits[:, 0], targets, weights, reduction="sum")
    kind = functional.cross_entropy(logits[:, 1:], torch.tensor(kinds, device=device), reduction="sum")
    focus = torch.tensor([example.focus or (0.0,) * ids.shape[1] for example in batch], device=device)
    distraction = -(targets[:, None] * focus * (attention + 1e-6).log()).sum()
    taught = [index for index, example in enumerate(batch) if example.logit is not None]
    teachers = torch.tensor([batch[index].logit for index in taught], device=device)
    distance = functional.huber_loss(logits[taught, 0], teachers, reduction="sum")
    loss: Tensor = verdict + KIND_WEIGHT * kind + FOCUS_WEIGHT * distraction + LOGIT_WEIGHT * distance
    return loss


def inputs_for(network: nn.Module, rows: Sequence[Row]) -> tuple[Tensor, Tensor]:
    """The rows' ids and traits, on the network's device."""
    device = next(network.parameters()).device
    ids, traits = [row.ids for row in rows], [row.traits for row in rows]
    return torch.tensor(ids, device=device), torch.tensor(traits, device=device)


def has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def identity(inputs: object) -> str:
    """Part of a checkpoint's name, so that a job with other labels or settings does not resume from it."""
    return sha256(repr(inputs).encode()).hexdigest()[:12]


def _save(checkpoint: Path, network: nn.Module, optimizer: torch.optim.AdamW, done: int) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in state.items()}
    save_whole({**tensors, "done/": torch.tensor(done)}, checkpoint)


def save_whole(tensors: dict[str, Tensor], checkpoint: Path) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    partial = checkpoint.with_suffix(".partial")
    save_file(tensors, partial)
    partial.replace(checkpoint)


def _restore(checkpoint: Path, network: nn.Module, optimizer: torch.optim.AdamW) -> int:
    groups: dict[str, dict[str, Tensor]] = {}
    for key, tensor in load_file(checkpoint).items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    network.load_state_dict(groups.pop("network"))
    done = int(groups.pop("done")[""])
    optimizer.load_state_dict(optimizer.state_dict() | {"state": {int(key): state for key, state in groups.items()}})
    return done
