"""What the commands about the models share."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

from fessup.model.device import DEVICES
from fessup.model.errors import FessupError
from fessup.model.weights_folder import SHIPPED

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_device(command: argparse.ArgumentParser) -> None:
    command.add_argument("--device", choices=DEVICES, default="auto", help="Default: auto.")


def add_model_and_format(command: argparse.ArgumentParser) -> None:
    command.add_argument("--model", type=Path, default=SHIPPED, metavar="FOLDER", help="Default: the shipped one.")
    command.add_argument("--format", choices=("text", "json"), default="text", help="Default: text.")


def add_corpus(command: argparse.ArgumentParser) -> None:
    command.add_argument("--clones", type=Path, metavar="FOLDER", default=Path("clones"), help="Default: %(default)s.")
    command.add_argument("--data", type=Path, default=Path("model/labels"), help="Default: %(default)s.")


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def require(*modules: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise FessupError(f"this command needs {', '.join(missing)}; in a checkout, run: pip install '.[train]'")
