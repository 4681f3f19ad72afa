"""`fessup train --labels`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from fessup.bot.adapt.held_out import shortfall
from fessup.bot.adapt.labels_file import Label, read_labels
from fessup.bot.model_options import require
from fessup.bot.out_folder import vet
from fessup.bot.outputs.plain import inert
from fessup.model import weights_folder
from fessup.model.errors import FessupError
from fessup.model.kinds import KINDS, Task

if TYPE_CHECKING:
    from fessup.bot.adapt.adapting import Result


def run(labels_file: Path, out: Path, seed: int) -> int:
    labelled, unlabelled, notes = read_labels(labels_file)
    for note in notes:
        _tell(note)
    enough = _enough(labels_file, labelled)
    if out.resolve() == weights_folder.SHIPPED.resolve():
        raise FessupError(f"{out} holds the shipped model. Give --out another folder.")
    vet(out, labels_file)
    require("torch", "sklearn", "onnx")
    from fessup.bot.adapt.adapting import adapt

    results, files, details = adapt(enough, unlabelled, seed)
    print(*(line for task, result in results.items() for line in _lines(task, result)), sep="\n", flush=True)
    if not files:
        raise FessupError(
            "The adapted model is no better than the shipped one, so nothing was written. Label more comments, and"
            " check that like comments have like verdicts."
        )
    name = weights_folder.write(out, files, details).name
    print(inert(f"Wrote {name} to {out}. Commit it, and name its folder in the `model` setting."))
    return 0


def _tell(note: str) -> None:
    print(f"fessup: {inert(note)}", file=sys.stderr)


def _enough(file: Path, labelled: list[Label]) -> dict[Task, list[Label]]:
    by_task = {task: own for task in KINDS if (own := [label for label in labelled if label.task == task])}
    lacking = {task: f"{task} {lack}" for task, own in by_task.items() if (lack := shortfall(own))}
    if len(lacking) == len(by_task):
        cause = "; ".join(lacking.values()) or "every one was left out"
        raise FessupError(f"{file} has too few labels: {cause}. Label more, those that fessup gets right included.")
    for lack in lacking.values():
        _tell(f"Left as it is: {lack}.")
    return {task: own for task, own in by_task.items() if task not in lacking}


def _lines(task: Task, result: "Result") -> Iterator[str]:
    yield f"{task}: learnt from {result.learnt:,} labels, tested on {result.held_out:,} that were held out"
    yield "           found  missed  false alarms    F1  Brier"
    for name, each in (("before", result.before), ("after", result.after)):
        yield f"  {name:<6} {each.found:>7} {each.missed:>7} {each.false_alarms:>13} {each.f1:>5.2f} {each.brier:>6.3f}"
    yield f"  Of {result.others} comments unlike the corrections, it changed its mind on {result.reversed}."
    if not result.is_better:
        verdict = "That is no better" if result.beats_guessing else "That is no better than guessing"
        yield f"  {'It forgets too much' if result.forgets else verdict}, so {task} is left as shipped."
    yield ""
