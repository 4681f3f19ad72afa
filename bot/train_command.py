"""`fessup train`."""

import argparse
from pathlib import Path

from fessup.bot.model_options import Commands, add_corpus, add_device, positive, require
from fessup.model.device import resolve

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def add_to(commands: Commands) -> None:
    command = commands.add_parser("train", help="train both models (needs fessup[train])")
    command.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="Where to write the model.")
    command.add_argument("--checkpoints", type=Path, metavar="FOLDER", help="Default: beside --out.")
    command.add_argument("--encoder", default=ENCODER, help="A BERT from sentence-transformers. Default: %(default)s.")
    command.add_argument("--epochs", type=positive, default=3, help="Default: %(default)s.")
    command.add_argument("--seed", type=int, default=0, help="Default: %(default)s.")
    add_corpus(command)
    add_device(command)
    command.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    require("torch", "sentence_transformers", "sklearn", "onnx")
    from fessup.model.training.train import Job, train

    checkpoints = args.checkpoints or Path(f"{args.out.resolve()}-checkpoints")
    job = Job(args.data, args.clones, args.out, checkpoints, args.encoder, args.epochs, args.seed, resolve(args.device))
    print(f"Wrote {train(job).name} to {args.out}.")
    return 0
