"""The action on a cold runner, against the tests' fake GitHub."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace
from typing import Any, NamedTuple

from benchmarks.bench import Bench
from benchmarks.inputs import git
from benchmarks.measure import Command, Cost, run
from benchmarks.tables import COST, Section, Target, cells
from benchmarks.tools import MAIN, PROJECT, action_installer, installed_python
from fessup.model.errors import FessupError

_COUNT_TORCH = "import importlib.util; print(int(bool(importlib.util.find_spec('torch'))))"


class Run(NamedTuple):
    cost: Cost
    calls: list[str]


def cold_runner(bench: Bench) -> Section:
    rows: list[tuple[object, ...]] = []
    seconds, calls, torches = [], [], []
    for change in (bench.with_twenty, bench.large_change):
        temp = Path(mkdtemp(dir=bench.scratch)) / "temp"
        installing, _ = run(action_installer(temp))
        python = installed_python(temp)
        with pull_request(bench.inputs.checkout(change)) as github:
            first, again = (run_action(github, python, Path(mkdtemp(dir=bench.scratch)), id) for id in (1, 2))
        size = f"{len(change.added):,} comments"
        rows.append((size, "install", *cells(installing), ""))
        rows += [
            (size, name, *cells(each.cost), _counted(each.calls))
            for name, each in (("first run", first), ("run again", again))
        ]
        seconds.append(installing.wall + first.cost.wall)
        calls.append(max(len(first.calls), len(again.calls)))
        torches.append(int(run(Command([python, "-I", "-c", _COUNT_TORCH]))[1]))
    work = "the action on a cold runner"
    targets = [
        Target(work, "seconds to a verdict", seconds[:1], 10),
        Target(work, "copies of torch installed", torches, 0),
        Target("an ordinary run", "API calls", calls, 10),
    ]
    return Section(work.capitalize(), ("change", "step", *COST, "API calls"), rows, targets)


@contextmanager
def pull_request(origin: Path) -> Iterator[Any]:
    """A fake GitHub, on which the branch `change` is proposed to the branch `base`."""
    fake = _fake()
    github = fake.FakeGitHub(SimpleNamespace(path=origin, git=partial(git, origin)))
    github.pulls[1] = fake.Pull(1, "change", "base")
    try:
        yield github
    finally:
        github.close()


def run_action(github: Any, python: Path, temp: Path, run_id: int) -> Run:
    """In a checkout one commit deep, so that it has to fetch the base. The budget is 0."""
    fake, checkout = _fake(), temp / "checkout"
    git(temp, "clone", "--quiet", "--depth=1", "--branch=change", github.origin.path.as_uri(), checkout)
    git(checkout, "remote", "set-url", "origin", f"{github.url}/{fake.REPOSITORY}.git")
    (temp / "event.json").write_text(json.dumps({"pull_request": github.describe(github.pulls[1])}))
    runner = {
        "GITHUB_EVENT_NAME": "pull_request",
        "GITHUB_EVENT_PATH": str(temp / "event.json"),
        "GITHUB_REPOSITORY": fake.REPOSITORY,
        "GITHUB_WORKSPACE": str(checkout),
        "GITHUB_SERVER_URL": github.url,
        "GITHUB_API_URL": github.url,
        "GITHUB_RUN_ID": str(run_id),
        "GITHUB_OUTPUT": str(temp / "output"),
        "GITHUB_STEP_SUMMARY": str(temp / "summary"),
        "RUNNER_TEMP": str(temp),
        "INPUT_TOKEN": fake.JOB_TOKEN,
        "INPUT_BUDGET": "0",
        "no_proxy": "127.0.0.1",
    }
    before = len(github.calls)
    cost, log = run(Command([python, "-I", "-c", MAIN, "action"], temp, (0, 1), runner))
    if not (temp / "output").exists():
        raise FessupError(f"The action gave no verdict: {log.strip()[-500:]}")
    return Run(cost, github.calls[before:])


def _fake() -> Any:
    if (folder := str(PROJECT / "tests/github")) not in sys.path:
        sys.path.append(folder)
    return import_module("fake")


def _counted(calls: list[str]) -> str:
    each = (f"`{name}`" + (f" {count} times" if count > 1 else "") for name, count in Counter(calls).items())
    return f"{len(calls)}: {', '.join(each)}"
