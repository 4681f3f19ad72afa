"""`fessup evaluate`."""

import argparse
import json
from pathlib import Path

from fessup.bot.model_options import Commands, add_corpus, add_device, add_model_and_format, require
from fessup.model.weights_folder import Weights


def add_to(commands: Commands) -> None:
    command = commands.add_parser("evaluate", help="measure a model on held-out labels (needs fessup[train])")
    command.add_argument("--smells", type=Path, metavar="FILE", help="Human labels for obvious comments.")
    add_corpus(command)
    add_model_and_format(command)
    add_device(command)
    command.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    require("sklearn")
    from fessup.bot.evaluation import agreement_on_obvious, as_markdown, evaluate
    from fessup.bot.judge import Judge
    from fessup.model.training.corpus import read_comments, read_labels

    judge = Judge(args.device, Weights(args.model))
    human = {"human labels": agreement_on_obvious(judge, args.smells)} if args.smells else {}
    tables = evaluate(judge, read_comments(read_labels(args.data / "dev.jsonl.gz"), args.clones)) | human
    print(json.dumps(tables, indent=2) + "\n" if args.format == "json" else as_markdown(tables), end="")
    return 0
