import sys
from pathlib import Path

import pytest

from fessup.model.errors import FessupError

sys.path.append(str(Path(__file__).parents[1]))

from benchmarks import __main__ as benchmarks
from benchmarks import action, commands, peers
from benchmarks.bench import CHANGED, TREES, Bench
from benchmarks.inputs import Inputs
from benchmarks.measure import Command, run, side_by_side
from benchmarks.tables import Section, Target, render
from benchmarks.tools import PROJECT, Tools

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks read /proc")

TASK = "# TODO: retry\nsend()\n"


def python(script, *arguments, **more):
    return Command([sys.executable, "-c", script, *arguments], **more)


@pytest.fixture
def bench(repo, tmp_path):
    """Over one small repository, with the fessup that the tests run on."""
    repo.commit({"a.py": "x = 1\n", "src/b.py": TASK})
    repo.commit({"a.py": "x = 1\n" + TASK})
    repo.commit({"a.py": "x = 2\n" + TASK})
    head = repo.commit({"README.md": "# Notes\n", "logo.png": b"\x89PNG"})
    repo.clone(tmp_path / "clones/a+b", "--bare")
    (tmp_path / "listing").write_text(f"dev a/b {head}\n")
    tools = Tools(tmp_path / "peers", tmp_path)
    tools.fessup_python = Path(sys.executable)
    return Bench(tools, Inputs(tmp_path / "clones", tmp_path / "listing", tmp_path), tmp_path, 1)


def test_the_cost_covers_a_child_process():
    child = "import time; held = b'x' * 100_000_000\nwhile time.process_time() < 0.3: time.sleep(0)\ntime.sleep(0.3)"
    cost, _ = run(python("import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])", child))
    assert cost.cpu >= 0.3
    assert 100 < cost.megabytes < 200


def test_a_failed_run_gives_no_time():
    with pytest.raises(FessupError, match="status 1: broken"):
        run(python("import sys; sys.exit('broken')"))


def test_tools_take_turns_after_one_round_to_warm_up(tmp_path):
    note = "import sys; open('order', 'a').write(sys.argv[1])"
    assert list(side_by_side({name: python(note, name, folder=tmp_path) for name in "ab"}, 2)) == ["a", "b"]
    assert (tmp_path / "order").read_text() == "ababab"


def test_a_target_is_missed_if_any_input_misses_it():
    targets = [Target("w", "time", [1.5, 2.01], 2), Target("w", "speed", [2, 3.456], 2, at_least=True)]
    assert render([Section("Times", ("tool", "s"), [("a", 1)], targets)]).split("\n")[4:] == [
        "| w | time | at most 2 | 1.5, 2.01 | **missed** |",
        "| w | speed | at least 2 | 2, 3.46 | met |",
        *("", "### Times", "", "| tool | s |", "| --- | --- |", "| a | 1 |", ""),
    ]


def test_only_dev_repositories_are_used():
    listed = [line.split() for line in (PROJECT / "model/labels/repositories.txt").read_text().splitlines()]
    used = {*CHANGED, *(source.partition(":")[0] for sources in TREES for source in sources)}
    assert used <= {name for split, name, _ in listed if split == "dev"}


def test_changes_are_picked_by_their_comments_and_only_one_loads_a_model(bench, repo):
    without = bench.inputs.latest("a/b", lambda change: not change.added)
    with_one = bench.inputs.latest("a/b", lambda change: len(change.added) == 1)
    assert [without.head, with_one.head] == repo.git("rev-parse", "HEAD~1", "HEAD~2").split()
    checks = [
        bench.tools.fessup(bench.inputs.checkout(each), "check", "--base", "base") for each in (without, with_one)
    ]
    assert list(map(peers.loads_a_model, checks)) == [False, True]


def test_trees_count_their_lines_of_source(bench):
    whole, part = bench.inputs.tree("a/b"), bench.inputs.tree("a/b:src/")
    copies = bench.inputs.copies(part, 3)
    assert (whole.lines, part.lines, copies.lines, len(list(copies.folder.rglob("*.py")))) == (5, 2, 6, 3)


def test_the_action_s_calls_are_counted(bench, tmp_path):
    origin = bench.inputs.checkout(bench.inputs.latest("a/b", lambda change: bool(change.added)))
    with action.pull_request(origin) as github:
        calls = action.run_action(github, Path(sys.executable), tmp_path, 1).calls
    assert {"issues/create-comment", "checks/create"} <= set(calls)
    assert (len(calls) <= 10, github.violations) == (True, [])


def test_formats_come_from_the_command_s_own_help(bench, tmp_path):
    assert commands.formats(run(bench.tools.fessup(tmp_path, "explain", "--help"))[1]) == ["text", "json"]


def test_a_missing_clone_is_named_with_the_fix(tmp_path, capsys):
    assert benchmarks.main([str(tmp_path)]) == 2
    assert "git clone --bare https://github.com/scrapy/scrapy" in capsys.readouterr().err
