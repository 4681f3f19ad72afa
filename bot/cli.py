"""The command line, and the one place where an error becomes an exit status."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from fessup.bot import __version__, evaluate_command, explain_command, outputs, train_command, values
from fessup.bot.outputs.plain import inert
from fessup.bot.parallel import collect_seldom
from fessup.bot.report import Report
from fessup.bot.settings import SETTINGS
from fessup.model.errors import FessupError

COULD_NOT_CHECK = 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise FessupError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    collect_seldom()
    # Spares the collection at exit too.
    atexit.register(gc.freeze)
    try:
        # Output that is piped on Windows would otherwise be in a code page that lacks most characters.
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        args = parser().parse_args(argv)
        status: int = args.run(args)
    except FessupError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return _fail("Interrupted.")
    except MemoryError:
        return _fail("Out of memory. Allow more, or add the largest files to `exclude`.")
    except Exception as error:
        # Left alone, Python would exit with 1, which means over budget.
        if os.environ.get("FESSUP_DEBUG"):
            import traceback

            print(*map(inert, traceback.format_exc().splitlines()), sep="\n", file=sys.stderr)
        return _fail(f"Unexpected {type(error).__name__}: {error}. Set FESSUP_DEBUG=1 for a traceback to report.")
    return status


def parser() -> argparse.ArgumentParser:
    top: argparse.ArgumentParser = _Parser(
        prog="fessup", description="Finds the technical debt and the unhelpful comments that a change adds."
    )
    top.add_argument("--version", action="version", version=f"fessup {__version__}")
    commands = top.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)

    check = commands.add_parser("check", help="report what a change adds, and hold it to the budget")
    check.add_argument("--base", metavar="REF", help="The branch that the change is for. Default: the default branch.")
    state = check.add_mutually_exclusive_group()
    state.add_argument("--head", metavar="REF", help="The change's last commit. Default: the working tree.")
    state.add_argument("--staged", action="store_true", help="Check the index, against HEAD unless --base is given.")
    _add_shared(check, "check")
    check.set_defaults(run=_check)

    scan = commands.add_parser("scan", help="report everything that is there now")
    scan.add_argument("paths", metavar="PATH", nargs="*", type=Path, help="Default: the current folder.")
    scan.add_argument("--samples", type=_count, default=24, metavar="N", help="Commits in the HTML chart. Default: 24.")
    _add_shared(scan, "scan", (*outputs.FORMATS, "csv"))
    scan.set_defaults(run=_scan)

    backtest = commands.add_parser("backtest", help="show how many recent changes each budget would have failed")
    backtest.add_argument("--base", metavar="REF", help="The branch to replay. Default: the default branch.")
    backtest.add_argument("--last", type=_count, default=50, metavar="N", help="How many changes. Default: 50.")
    _add_shared(backtest, "check", ("text", "json"))
    backtest.set_defaults(run=_backtest)

    commands.add_parser("action", help="run as a GitHub Action").set_defaults(run=_action)
    for module in (explain_command, train_command, evaluate_command):
        module.add_to(commands)
    return top


def _add_shared(command: argparse.ArgumentParser, name: str, formats: tuple[str, ...] = outputs.FORMATS) -> None:
    command.add_argument("--format", choices=formats, default="text", help="Default: text.")
    group = command.add_argument_group("settings", "These override fessup.toml. Repeat a flag to give a list.")
    for key, setting in SETTINGS.items():
        if name not in setting.metadata["commands"]:
            continue
        meaning = setting.metadata["help"]
        if isinstance(setting.default, bool):
            group.add_argument(f"--{key}", action=argparse.BooleanOptionalAction, help=meaning)
        else:
            action = "append" if isinstance(setting.default, tuple) else "store"
            group.add_argument(f"--{key}", action=action, metavar="VALUE", help=meaning)


def _count(text: str) -> int:
    try:
        return values.count(text)
    except ValueError as wanted:
        raise argparse.ArgumentTypeError(f"give {wanted}") from None


def _overrides(args: argparse.Namespace) -> dict[str, str]:
    given = {key: getattr(args, setting.name, None) for key, setting in SETTINGS.items()}
    if (args.model or "").strip():
        # As the shell completes it. In the file and in an input, it starts at the repository's root.
        given["model"] = Path(args.model).absolute()
    return {
        key: "\n".join(each) if isinstance(each, list) else str(each) for key, each in given.items() if each is not None
    }


def _check(args: argparse.Namespace) -> int:
    from fessup.bot.pipeline import check_local

    report = check_local(Path.cwd(), _overrides(args), args.base, args.head, args.staged)
    if args.format == "html":
        from fessup.bot.survey.surveying import survey_change

        report = survey_change(Path.cwd(), report)
    return _deliver(report, args.format)


def _scan(args: argparse.Namespace) -> int:
    from fessup.bot.pipeline import scan_paths

    paths = args.paths or [Path.cwd()]
    if args.format == "html":
        from fessup.bot.survey.surveying import survey_paths

        return _deliver(survey_paths(paths, _overrides(args), args.samples), args.format)
    if args.format == "csv":
        from fessup.bot.adapt.starting_labels import starting_labels

        _print(starting_labels(paths, _overrides(args)))
        return 0
    return _deliver(scan_paths(paths, _overrides(args)), args.format)


def _backtest(args: argparse.Namespace) -> int:
    from fessup.bot.survey import backtest, backtest_output

    _print(backtest_output.render(backtest.backtest(Path.cwd(), _overrides(args), args.base, args.last), args.format))
    return 0


def _action(args: argparse.Namespace) -> int:
    from fessup.bot.github.action import run

    return run(os.environ)


def _deliver(report: Report, format: str) -> int:
    _print(outputs.render(report, format))
    return _fail(report.error) if report.error else report.exit_status


def _print(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        # A reader such as `head` has seen enough. Python flushes once more as it exits, which must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str) -> int:
    print(f"fessup: {inert(message)}", file=sys.stderr)
    return COULD_NOT_CHECK
