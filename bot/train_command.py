"""`fessup train`."""

import argparse
from functools import partial
from pathlib import Path

from fessup.bot.model_options import Commands, add_corpus, add_device, positive, require
from fessup.model.device import resolve

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
TEACHER = "sentence-transformers/all-mpnet-base-v2"
_ONLY_FROM_SCRATCH = ("checkpoints", "encoder", "teacher", "epochs", "clones", "data")


def add_to(commands: Commands) -> None:
    command = commands.add_parser("train", help="adapt the model to your labels, or train it (needs fessup[train])")
    command.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="Where to write the model.")
    command.add_argument(
        "--labels", type=Path, metavar="FILE", help="Adapt the shipped model to these verdicts, in CSV or JSON Lines."
    )
    command.add_argument("--checkpoints", type=Path, metavar="FOLDER", help="Default: beside --out.")
    command.add_argument("--encoder", default=ENCODER, help="A BERT from sentence-transformers. Default: %(default)s.")
    command.add_argument("--teacher", default=TEACHER, help="A larger one, with its vocabulary. Default: %(default)s.")
    command.add_argument("--epochs", type=positive, default=3, help="Default: %(default)s.")
    command.add_argument("--seed", type=int, default=0, help="Default: %(default)s.")
    add_corpus(command)
    add_device(command)
    command.set_defaults(run=partial(_run, command))


def _run(command: argparse.ArgumentParser, args: argparse.Namespace) -> int:
    if args.labels is None:
        return _from_scratch(args)
    if idle := [name for name in _ONLY_FROM_SCRATCH if getattr(args, name) != command.get_default(name)]:
        command.error(f"--{idle[0]} is for training from scratch, so leave it out with --labels")
    if args.device == "cuda":
        command.error("--labels adapts on the processor, so leave out --device")
    from fessup.bot.adapt.command import run

    return run(args.labels, args.out, args.seed)


def _from_scratch(args: argparse.Namespace) -> int:
    require("torch", "sentence_transformers", "sklearn", "onnx")
    from fessup.bot.out_folder import vet

    vet(args.out)
    from fessup.model.training.train import Job, train

    checkpoints = args.checkpoints or Path(f"{args.out.resolve()}-checkpoints")
    places = (args.data, args.clones, args.out, checkpoints)
    job = Job(*places, args.encoder, args.teacher, args.epochs, args.seed, resolve(args.device))
    print(f"Wrote {train(job).name} to {args.out}.")
    return 0
