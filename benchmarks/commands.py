"""Every command in every format, on a small and a large input."""

import re
import sys
from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.measure import Command, run
from benchmarks.tables import COST, Section, cells
from benchmarks.tools import MAIN, PROJECT


def every_command(bench: Bench) -> Section:
    tools, change, large = bench.tools, bench.with_twenty, bench.large_change
    small_checkout, large_checkout = bench.inputs.checkout(change), bench.inputs.checkout(large)
    file = max(large_checkout.glob("scrapy/*.py"), key=lambda path: path.stat().st_size).relative_to(large_checkout)
    short, long = change.added[0], "\n".join(large.added)[:10_000]
    cases = {
        "check": [
            (f"{len(change.added)} comments", small_checkout, ["--base", "base"]),
            (f"{len(large.added):,} comments in {large.files} files", large_checkout, ["--base", "base"]),
        ],
        "scan": [("one file", large_checkout, [str(file)]), (f"all of {large.repository}", large_checkout, [])],
        "backtest": [(f"{last} changes", large_checkout, ["--base", "change", "--last", last]) for last in ("5", "50")],
        "explain": [(f"{len(text):,} characters", large_checkout, ["--", text]) for text in (short, long)],
    }

    def rows() -> Iterator[tuple[str, ...]]:
        run(tools.fessup(small_checkout, "check", "--base", "base"))
        for name, inputs in cases.items():
            for format in formats(run(tools.fessup(small_checkout, name, "--help"))[1]):
                for size, folder, arguments in inputs:
                    cost, _ = run(tools.fessup(folder, name, "--format", format, *arguments))
                    yield f"`{name}`", format, size, *cells(cost)

    return Section("Every command and format", ("command", "format", "input", *COST), list(rows()))


def evaluate(bench: Bench) -> Section:
    """Runs on this Python, since it needs the train extra."""
    clones = bench.inputs.clone(bench.large_change.repository).parent
    cost, _ = run(Command([sys.executable, "-c", MAIN, "evaluate", "--clones", clones], PROJECT))
    return Section("Evaluation", ("command", "input", *COST), [("`evaluate`", "the dev labels", *cells(cost))])


def formats(usage: str) -> list[str]:
    listed: str = re.findall(r"--format \{([\w,]+)\}", usage)[0]
    return listed.split(",")
