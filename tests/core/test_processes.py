"""What only a fresh process shows: what it imports, and how its workers start and end."""

import json
import signal
import subprocess
import sys

import pytest

from fessup.bot import parallel

TASK = "# TODO: retry\nsend()\n"
SMALL_CHUNKS = """
from fessup.bot import parallel
parallel.CHUNK_BYTES = 1
parallel.os.sched_getaffinity = lambda process: {0, 1}
"""


def python(script, *args):
    return subprocess.run([sys.executable, "-c", script, *args], capture_output=True, text=True, timeout=120)


def test_a_change_to_code_alone_loads_no_model_and_no_other_language(repo):
    repo.commit({"a.py": TASK, ".gitattributes": "*.lock linguist-generated\n"})
    repo.write({"a.py": TASK + "more()\n", "README.md": "# Notes\n", "logo.png": b"\x89PNG", "b.go": "package b\n"})
    script = "import sys; from fessup.bot.cli import main; main(['check']); print(*sys.modules, file=sys.stderr)"
    imported = set(python(script).stderr.split())
    assert "tree_sitter_python" in imported
    heavy = {"numpy", "onnxruntime", "tokenizers", "torch", "pygments", "pathspec", "jinja2", "github", "tqdm"}
    assert imported & {*heavy, "tree_sitter_go", "multiprocessing"} == set()


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_forked_workers_give_the_same_report(repo, fessup):
    repo.write({f"f{number}.py": TASK * number for number in range(12)})
    script = f"""{SMALL_CHUNKS}
import os, sys
from fessup.bot.cli import main
os.register_at_fork(after_in_parent=lambda: print("forked", file=sys.stderr))
main(sys.argv[1:])
"""
    done = python(script, "scan", "--format", "json")
    assert done.stderr.split() == ["forked", "forked"]
    assert json.loads(done.stdout) == fessup("scan", "--format", "json").json


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_workers_end_with_a_killed_parent():
    script = f"""{SMALL_CHUNKS}
import os, signal
for _ in parallel.spread(abs, range(1, 99), abs):
    os.kill(os.getpid(), signal.SIGKILL)
"""
    # The workers share its output, which therefore ends only when they do.
    assert python(script).returncode == -signal.SIGKILL


def test_only_a_few_jobs_are_read_ahead(monkeypatch):
    monkeypatch.setattr(parallel.os, "sched_getaffinity", lambda process: {0, 1}, raising=False)
    jobs = iter(range(100))
    results = parallel.spread(str, jobs, lambda job: 1_000_000)
    assert next(results) == "0"
    assert len(list(jobs)) >= 90
    results.close()
