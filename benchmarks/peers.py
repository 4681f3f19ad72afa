"""fessup beside the tools that a user might pick instead."""

import json
import re

from benchmarks.bench import Bench
from benchmarks.measure import Command, Cost, run, side_by_side
from benchmarks.tables import COST, Section, Target, cells

_MODEL_IMPORT = re.compile(r"^import time:.*\| +(?:onnxruntime|torch)$", re.M)
_COPIES = 10


def no_comment(bench: Bench) -> Section:
    results, loads = {}, []
    for change in bench.without_comments:
        folder = bench.inputs.checkout(change)
        check = bench.tools.fessup(folder, "check", "--base", "base")
        commands = {"fessup": check, "comment-slop": bench.tools.comment_slop(folder, "--since", "base")}
        results[change.name, change.files] = side_by_side(commands, 3 * bench.rounds)
        loads.append(loads_a_model(check))
    work = "a change that touches no comment"
    targets = [
        Target(work, "time over comment-slop's", _ratios(results, "fessup", "comment-slop"), 2),
        Target(work, "models loaded", loads, 0),
    ]
    return _section(work.capitalize(), "files", results, targets)


def twenty_comments(bench: Bench) -> Section:
    change = bench.with_twenty
    folder, texts = bench.inputs.checkout(change), bench.scratch / "texts.json"
    texts.write_text(json.dumps(change.added))
    commands = {
        "fessup": bench.tools.fessup(folder, "check", "--base", "base"),
        "comment-slop": bench.tools.comment_slop(folder, "--since", "base"),
        "plain stack": bench.tools.plain_stack(texts),
    }
    results = {(change.name, len(change.added)): side_by_side(commands, bench.rounds)}
    work = "a change with 20 comments"
    targets = [
        Target(work, "speed over the plain stack's", _ratios(results, "plain stack", "fessup"), 10, at_least=True),
        Target(work, "peak MB", [costs["fessup"].megabytes for costs in results.values()], 300),
    ]
    return _section(work.capitalize(), "comments", results, targets)


def scan(bench: Bench) -> Section:
    results = {}
    for tree in bench.trees:
        commands = {
            "fessup": bench.tools.fessup(tree.folder, "scan"),
            "comment-slop": bench.tools.comment_slop(tree.folder, "--all"),
            "leasot": bench.tools.leasot(tree.folder),
        }
        results[tree.name, tree.lines] = side_by_side(commands, bench.rounds)
    work, speeds = "a scan of 150,000 lines", _ratios(results, "comment-slop", "fessup")
    targets = [
        *(Target(work, "speed over comment-slop's", speeds, limit, at_least=True) for limit in (1, 2)),
        Target(work, "peak MB", [costs["fessup"].megabytes for costs in results.values()], 500),
    ]
    return _section(work.capitalize(), "lines", results, targets)


def tenfold(bench: Bench) -> Section:
    small = bench.trees[0]
    large = bench.inputs.copies(small, _COPIES)
    once = side_by_side({"fessup": bench.tools.fessup(small.folder, "scan")}, 1)
    over = {"fessup": run(bench.tools.fessup(large.folder, "scan"))[0]}
    work = "a scan of ten times that"
    targets = [
        Target(work, "time over one copy's", [over["fessup"].wall / once["fessup"].wall], 11),
        Target(work, "memory over one copy's", [over["fessup"].megabytes / once["fessup"].megabytes], 1.25),
    ]
    results = {(small.name, small.lines): once, (large.name, large.lines): over}
    return _section(work.capitalize(), "lines", results, targets)


Results = dict[tuple[str, int], dict[str, Cost]]
"""For each input's name and size, each tool's cost."""


def _ratios(results: Results, tool: str, other: str) -> list[float]:
    return [costs[tool].wall / costs[other].wall for costs in results.values()]


def _section(title: str, unit: str, results: Results, targets: list[Target]) -> Section:
    rows = [
        (name, f"{size:,}", tool, *cells(cost))
        for (name, size), costs in results.items()
        for tool, cost in costs.items()
    ]
    return Section(title, ("input", unit, "tool", *COST), rows, targets)


def loads_a_model(command: Command) -> bool:
    python, *arguments = command.arguments
    return bool(_MODEL_IMPORT.search(run(command._replace(arguments=[python, "-X", "importtime", *arguments]))[1]))
