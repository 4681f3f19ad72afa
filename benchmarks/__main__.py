"""python -m benchmarks CLONES"""

import argparse
import os
import platform
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import action, commands, peers
from benchmarks.bench import CHANGED, TREES, Bench
from benchmarks.inputs import Inputs
from benchmarks.measure import announce
from benchmarks.tables import render
from benchmarks.tools import PROJECT, Tools
from fessup.bot import __version__
from fessup.bot.model_options import positive
from fessup.model.errors import FessupError
from fessup.model.weights_folder import Weights

USUAL = {
    "no-comment": peers.no_comment,
    "twenty": peers.twenty_comments,
    "scan": peers.scan,
    "tenfold": peers.tenfold,
    "action": action.cold_runner,
    "commands": commands.every_command,
}
PARTS = USUAL | {"evaluate": commands.evaluate}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Times fessup beside its peers, on Linux.")
    parser.add_argument("clones", type=Path, help="A folder of clones, in which that of a/b is named a+b.")
    parser.add_argument("--only", choices=PARTS, action="append", help="Repeatable. Default: all but evaluate.")
    parser.add_argument("--rounds", type=positive, default=3, help="Timed runs of each peer. Default: %(default)s.")
    parser.add_argument("--peers", type=Path, default=PROJECT / "build/peers", help="Where to install the peers.")
    args = parser.parse_args(argv)
    try:
        if sys.platform != "linux":
            raise FessupError("The benchmarks read memory use from /proc. Run them on Linux.")
        with TemporaryDirectory() as folder:
            scratch = Path(folder)
            inputs = Inputs(args.clones, PROJECT / "model/labels/repositories.txt", scratch)
            return _run(Bench(Tools(args.peers, scratch), inputs, scratch, args.rounds), args.only or list(USUAL))
    except FessupError as error:
        print(error, file=sys.stderr)
        return 2


def _run(bench: Bench, parts: list[str]) -> int:
    """A part that fails does not cost the results of the others."""
    for repository in (*CHANGED, *(source.partition(":")[0] for sources in TREES for source in sources)):
        bench.inputs.clone(repository)
    load, sections = os.getloadavg()[0], []
    for name in parts:
        announce(name)
        try:
            sections.append(PARTS[name](bench))
        except FessupError as error:
            announce(f"{name} failed: {error}")
    versions = ", ".join([f"fessup {__version__} ({Weights().name})", *bench.tools.versions])
    print(f"{_machine()}, load {load:.1f} at the start. {versions}.\n\n{render(sections)}", end="")
    return 0 if len(sections) == len(parts) else 2


def _machine() -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    return f"{len(os.sched_getaffinity(0))} cores of {names[0]}, Python {platform.python_version()}"


if __name__ == "__main__":
    sys.exit(main())
