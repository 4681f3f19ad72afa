"""`fessup evaluate`."""

import argparse
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from fessup.bot.model_options import Commands, add_corpus, add_device, add_model_and_format, require
from fessup.bot.train_command import ENCODER
from fessup.model.device import resolve
from fessup.model.errors import FessupError
from fessup.model.weights_folder import SHIPPED, Weights

if TYPE_CHECKING:
    from fessup.bot.evaluation import Table

EXPERIMENTS = {
    "hatd": ("cross-project", "within-project", "wild", "patterns"),
    "usefulness": ("baselines", "networks"),
}
_EMBEDDINGS = ("contextual", "static", "one-hot", "fine-tuned")
_PAPER_DEFAULTS = {"experiment": None, "checkpoints": Path("paper-checkpoints"), "encoder": ENCODER, "seed": 0}
_HATD_DEFAULTS = {"embedding": "contextual", "train_on": "original"}


def add_to(commands: Commands) -> None:
    command = commands.add_parser("evaluate", help="measure a model on held-out labels (needs fessup[train])")
    command.add_argument("--smells", type=Path, metavar="FILE", help="Human labels for obvious comments.")
    add_corpus(command)
    add_model_and_format(command)
    add_device(command)

    group = command.add_argument_group("papers", "Train afresh, to rerun a paper's experiments.")
    group.add_argument("--paper", choices=EXPERIMENTS)
    names = "; ".join(f"{paper}: {', '.join(each)}" for paper, each in EXPERIMENTS.items())
    group.add_argument("--experiment", action="append", metavar="NAME", help=f"Repeatable ({names}). Default: all.")
    group.add_argument("--embedding", choices=_EMBEDDINGS, help="For hatd. Default: %(default)s.")
    group.add_argument("--train-on", choices=("original", "corrected"), help="For hatd. Default: %(default)s labels.")
    group.add_argument("--checkpoints", type=Path, metavar="FOLDER", help="To resume from. Default: %(default)s.")
    group.add_argument("--encoder", help="A BERT from sentence-transformers. Default: %(default)s.")
    group.add_argument("--seed", type=_seed, help="Default: %(default)s.")
    command.set_defaults(run=_run, **_PAPER_DEFAULTS, **_HATD_DEFAULTS)


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**32 - 1}")
    return int(text)


def _run(args: argparse.Namespace) -> int:
    _refuse_idle_flags(args)
    require("sklearn")
    from fessup.bot.evaluation import as_markdown

    tables = _reproduce(args) if args.paper else _measure(args)
    print(json.dumps(tables, indent=2) + "\n" if args.format == "json" else as_markdown(tables), end="")
    return 0


def _refuse_idle_flags(args: argparse.Namespace) -> None:
    """A flag that was silently ignored would put the wrong name on the figures."""
    for defaults, applies, fix in (
        (_PAPER_DEFAULTS, args.paper, "needs --paper"),
        (_HATD_DEFAULTS, args.paper == "hatd", "needs --paper hatd"),
        ({"model": SHIPPED, "smells": None}, not args.paper, "cannot go with --paper, which trains its own models"),
    ):
        for name, default in defaults.items():
            if not applies and getattr(args, name) != default:
                raise FessupError(f"--{name.replace('_', '-')} {fix}")
    for name in args.experiment or ():
        if name not in EXPERIMENTS[args.paper]:
            raise FessupError(f"{args.paper} has no experiment {name}; give {' or '.join(EXPERIMENTS[args.paper])}")


def _measure(args: argparse.Namespace) -> "dict[str, Table]":
    from fessup.bot.evaluation import agreement_on_obvious, evaluate
    from fessup.bot.judge import Judge
    from fessup.model.training.corpus import read_held_out

    judge = Judge(args.device, Weights(args.model))
    human = {"human labels": agreement_on_obvious(judge, args.smells)} if args.smells else {}
    return evaluate(judge, **read_held_out(args.data, args.clones)) | human


def _reproduce(args: argparse.Namespace) -> "dict[str, Table]":
    require("torch", "sentence_transformers", "onnx", "simplemma")
    # oneDNN compiles kernels for each shape of batch, and by default keeps too few of them.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "8192")
    from fessup.model.papers import hatd, usefulness
    from fessup.model.papers.detector import Detector
    from fessup.model.papers.runs import Job

    job = Job(args.data, args.clones, args.checkpoints, args.encoder, args.seed, resolve(args.device))
    experiments = args.experiment or EXPERIMENTS[args.paper]
    if args.paper == "hatd":
        return hatd.reproduce(Detector(job, args.embedding, args.train_on), experiments)
    return usefulness.reproduce(job, experiments)
