"""The commands that are about the models rather than a repository: explain, train and evaluate."""

import argparse
import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from fessup.model.device import DEVICES, resolve
from fessup.model.errors import FessupError
from fessup.model.weights_folder import SHIPPED

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    explain = commands.add_parser("explain", help="show one comment's scores and the words behind them")
    explain.add_argument("text", metavar="TEXT", help="The comment, with or without its delimiters.")
    explain.add_argument("--code", default="", help="The code below it, which an obvious comment repeats.")
    explain.set_defaults(run=_explain)

    train = commands.add_parser("train", help="train both models (needs fessup[train])")
    train.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="Where to write the model.")
    train.add_argument("--checkpoints", type=Path, metavar="FOLDER", help="Default: beside --out.")
    train.add_argument("--encoder", default=ENCODER, help="A BERT from sentence-transformers. Default: %(default)s.")
    train.add_argument("--epochs", type=_positive, default=3, help="Default: %(default)s.")
    train.add_argument("--seed", type=int, default=0, help="Default: %(default)s.")
    train.set_defaults(run=_train)

    evaluate = commands.add_parser("evaluate", help="measure a model on held-out labels (needs fessup[train])")
    evaluate.add_argument("--smells", type=Path, metavar="FILE", help="Human labels for obvious comments.")
    evaluate.set_defaults(run=_evaluate)

    for command in (train, evaluate):
        command.add_argument("--clones", type=Path, required=True, metavar="FOLDER", help="See docs/training.md.")
        command.add_argument("--data", type=Path, default=Path("model/labels"), help="Default: %(default)s.")
    for command in (explain, evaluate):
        command.add_argument("--model", type=Path, default=SHIPPED, metavar="FOLDER", help="Default: the shipped one.")
        command.add_argument("--format", choices=("text", "json"), default="text", help="Default: text.")
    for command in (explain, train, evaluate):
        command.add_argument("--device", choices=DEVICES, default="auto", help="Default: auto.")


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _explain(args: argparse.Namespace) -> int:
    from fessup.bot.explain import explain
    from fessup.bot.judge import Judge

    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    print(explain(Judge(args.device, args.model), args.text, args.code, args.format, colour), end="")
    return 0


def _train(args: argparse.Namespace) -> int:
    _require("torch", "sentence_transformers", "sklearn", "onnx")
    from fessup.model.training.train import Job, train

    checkpoints = args.checkpoints or Path(f"{args.out.resolve()}-checkpoints")
    job = Job(args.data, args.clones, args.out, checkpoints, args.encoder, args.epochs, args.seed, resolve(args.device))
    print(f"Wrote {train(job).name} to {args.out}.")
    return 0


def _evaluate(args: argparse.Namespace) -> int:
    _require("sklearn")
    from fessup.bot.evaluation import agreement_on_obvious, as_markdown, evaluate
    from fessup.bot.judge import Judge
    from fessup.model.training.corpus import read_comments, read_labels

    judge = Judge(args.device, args.model)
    human = {"human labels": agreement_on_obvious(judge, args.smells)} if args.smells else {}
    tables = evaluate(judge, read_comments(read_labels(args.data / "dev.jsonl.gz"), args.clones)) | human
    print(json.dumps(tables, indent=2) + "\n" if args.format == "json" else as_markdown(tables), end="")
    return 0


def _require(*modules: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise FessupError(f"this command needs {', '.join(missing)}; in a checkout, run: pip install '.[train]'")
