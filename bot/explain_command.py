"""`fessup explain`."""

import argparse
import os
import sys

from fessup.bot.model_options import Commands, add_device, add_model_and_format
from fessup.model.weights_folder import Weights


def add_to(commands: Commands) -> None:
    command = commands.add_parser("explain", help="show one comment's scores and the words behind them")
    command.add_argument("text", metavar="TEXT", help="The comment, with or without its delimiters.")
    command.add_argument("--code", default="", help="The code below it, which an obvious comment repeats.")
    add_model_and_format(command)
    add_device(command)
    command.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from fessup.bot.explain import explain
    from fessup.bot.judge import Judge

    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    print(explain(Judge(args.device, Weights(args.model)), args.text, args.code, args.format, colour), end="")
    return 0
