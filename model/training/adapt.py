"""Teaches one task a team's labels. The embedding stays as it is, and with it the other task."""

import random
from collections.abc import Sequence
from itertools import count, islice
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from fessup.model.inputs import Row, batches
from fessup.model.kinds import KINDS, Task
from fessup.model.network import Network
from fessup.model.training.fit import inputs_for

BATCH_TOKENS = 512
BATCHES_PER_STEP = 4
WARM_UP_STEPS = 10
FEWEST_STEPS, MOST_STEPS = 250, 500
"""Few labels get more epochs, to be learnt at all, and many get fewer, to be done in minutes."""
LARGEST_GRADIENT = 20.0
DOUBT = 0.05
"""How often a label is taken to be wrong. Learning it as certain would make every score too sure."""
ANCHOR_WEIGHT = 0.5
LOGIT_WEIGHT = 0.05
KIND_WEIGHT = 0.5


class Recipe(NamedTuple):
    rate: float
    epochs: int
    layers: int
    """How many of the last layers learn with the head."""


RECIPES = {"screen": Recipe(5e-3, 20, layers=2), "full": Recipe(5e-4, 8, layers=1)}


class Lesson(NamedTuple):
    row: Row
    is_positive: bool | None
    """None for an anchor, which is held to its earlier score."""
    kind: str | None = None


class _Batch(NamedTuple):
    tokens: Tensor
    """What the fixed layers hand to those that learn."""
    ids: Tensor
    earlier: Tensor
    targets: Tensor
    kinds: Tensor
    is_anchor: Tensor


def teach(
    network: Network, task: Task, lessons: Sequence[Lesson], calibration: Sequence[float], recipe: Recipe, seed: int
) -> None:
    """The loss is taken after the slope and intercept of `calibration`, so these still hold afterwards."""
    learner = network.parts_of(task)[-1 - recipe.layers :]
    layers, head = nn.Sequential(*learner[:-1]), learner[-1]
    encoded = _encode(network, task, learner[0], lessons, calibration)
    chance = random.Random(seed)
    plan = (batch for _ in count() for batch in chance.sample(encoded, len(encoded)))
    steps = min(max(recipe.epochs * len(encoded) // BATCHES_PER_STEP, FEWEST_STEPS), MOST_STEPS)
    optimizer = torch.optim.Adam(learner.parameters(), recipe.rate, fused=True)
    for number in tqdm(range(steps), f"learning {task}", disable=None, leave=False):
        optimizer.param_groups[0]["lr"] = recipe.rate * min((number + 1) / WARM_UP_STEPS, 1 - number / steps)
        for batch in islice(plan, BATCHES_PER_STEP):
            logits, _ = head(layers(batch.tokens), batch.ids)
            _loss(logits.float(), batch, calibration).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(learner.parameters(), LARGEST_GRADIENT)
        optimizer.step()
        optimizer.zero_grad()


def _encode(
    network: Network, task: Task, first_learner: nn.Module, lessons: Sequence[Lesson], calibration: Sequence[float]
) -> list[_Batch]:
    """The fixed layers are most of the work, and they need read each row only once."""
    handed: list[Tensor] = []
    encoded = []
    groups = list(batches([lesson.row for lesson in lessons], BATCH_TOKENS))
    with torch.no_grad(), first_learner.register_forward_pre_hook(lambda _, inputs: handed.append(inputs[0])):
        for group in tqdm(groups, f"reading {task}", disable=None, delay=1, leave=False):
            chosen = [lessons[index] for index in group]
            ids, traits = inputs_for(network, [lesson.row for lesson in chosen])
            logits, _ = network(task, ids, traits)
            encoded.append(_Batch(handed.pop(), ids, *_targets(task, logits, chosen, calibration)))
    return encoded


def _targets(task: Task, logits: Tensor, lessons: list[Lesson], calibration: Sequence[float]) -> tuple[Tensor, ...]:
    earlier = _calibrated(logits, calibration)
    targets, kinds = earlier.sigmoid(), logits[:, 1:].softmax(1)
    for index, (_, is_positive, kind) in enumerate(lessons):
        if is_positive is not None:
            targets[index].clamp_(*((1 - DOUBT, 1) if is_positive else (0, DOUBT)))
        if kind:
            kinds[index] = torch.tensor([kind == each for each in KINDS[task]])
    return earlier, targets, kinds, torch.tensor([lesson.is_positive is None for lesson in lessons])


def _calibrated(logits: Tensor, calibration: Sequence[float]) -> Tensor:
    slope, intercept = calibration
    return slope * logits[:, 0] + intercept


def _loss(logits: Tensor, batch: _Batch, calibration: Sequence[float]) -> Tensor:
    now = _calibrated(logits, calibration)
    weights = torch.where(batch.is_anchor, ANCHOR_WEIGHT, 1.0)
    verdict = functional.binary_cross_entropy_with_logits(now, batch.targets, weights, reduction="sum")
    # Cross-entropy hardly tells 0.001 from 0.01, but whether the screen lets a comment through hangs on that.
    drift = functional.huber_loss(now[batch.is_anchor], batch.earlier[batch.is_anchor], reduction="sum")
    kind = functional.cross_entropy(logits[:, 1:], batch.kinds, reduction="sum")
    return verdict + LOGIT_WEIGHT * drift + KIND_WEIGHT * kind
