"""A large encoder that learns debt from the labels. It is too slow to ship, so it teaches the networks that are."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from fessup.model.errors import FessupError
from fessup.model.inputs import CLS, SEP, Row, batches
from fessup.model.kinds import KINDS, Task
from fessup.model.network import WordAttention, weighted_sum
from fessup.model.progress import counting
from fessup.model.scorer import Score
from fessup.model.training.fit import has_bfloat16, identity, inputs_for, save_whole

BATCH_TOKENS = 1024
BATCHES_PER_CHECKPOINT = 100


class Teacher(nn.Module):
    """Reads the same tokens as its students, so that they can learn its attention too."""

    own_ids: Tensor

    def __init__(self, name: str, tokenizer: Tokenizer) -> None:
        from sentence_transformers import SentenceTransformer

        super().__init__()
        source = SentenceTransformer(name, device="cpu")
        theirs: dict[str, int] = source.tokenizer.get_vocab()
        ours: dict[str, int] = tokenizer.get_vocab()
        words = sorted(ours, key=ours.__getitem__)
        words[CLS], words[SEP] = source.tokenizer.cls_token, source.tokenizer.sep_token
        if any(word not in theirs for word in words if not word.startswith("[")):
            raise FessupError(f"{name} lacks words that the encoder has; give a --teacher with the same vocabulary")
        self.register_buffer("own_ids", torch.tensor([theirs.get(one, source.tokenizer.unk_token_id) for one in words]))

        encoder: Any = source[0].auto_model
        self.encoder = encoder.requires_grad_(False)
        layers = self.encoder.encoder.layer
        # Training the lowest third would add a fifth to the time.
        layers[len(layers) // 3 :].requires_grad_(True)
        # It meets each label once, so there is nothing for dropout to prevent.
        for module in self.encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0
        width = self.encoder.config.hidden_size
        self.debt = nn.ModuleList([WordAttention(width, 64), nn.Linear(width, 1 + len(KINDS["debt"]))])

    def forward(self, task: Task, ids: Tensor, traits: Tensor) -> tuple[Tensor, Tensor]:
        tokens = self.encoder(self.own_ids[ids]).last_hidden_state
        tokens = functional.layer_norm(tokens, tokens.shape[2:])
        attend, classify = self.debt
        attention = attend(tokens, ids)
        return classify(weighted_sum(tokens, attention)).float(), attention


def opinions(teacher: Teacher, rows: Sequence[Row], checkpoints: Path) -> list[Score]:
    """The teacher's score for each row. `checkpoints` must belong to this teacher alone."""
    if has_bfloat16(teacher.own_ids.device):
        teacher.bfloat16()
    groups = list(batches(rows, BATCH_TOKENS))
    scores: dict[int, Score] = {}
    for start in counting(range(0, len(groups), BATCHES_PER_CHECKPOINT), "Asking the teacher", "checkpoints"):
        part = groups[start : start + BATCHES_PER_CHECKPOINT]
        outputs = _outputs(teacher, [[rows[index] for index in group] for group in part], checkpoints)
        for number, group in enumerate(part):
            for index, logits, attention in zip(group, outputs[f"{number}/0"], outputs[f"{number}/1"], strict=True):
                scores[index] = Score(logits[0].item(), logits[1:].softmax(0).tolist(), attention.numpy(), rows[index])
    return [scores[index] for index in range(len(rows))]


@torch.inference_mode()
def _outputs(teacher: Teacher, groups: list[list[Row]], checkpoints: Path) -> dict[str, Tensor]:
    checkpoint = checkpoints / f"{identity([[row.ids for row in group] for group in groups])}.safetensors"
    if not checkpoint.exists():
        outputs = enumerate(teacher("debt", *inputs_for(teacher, group)) for group in groups)
        save_whole({f"{number}/{at}": pair[at] for number, pair in outputs for at in (0, 1)}, checkpoint)
    return load_file(checkpoint)
