"""The real pre-commit runs the shipped hook definitions, with the fessup that is under test in place of a download."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
TASK = "# TODO: retry\nsend()\n"


@pytest.fixture
def hooked(repo, tmp_path, monkeypatch):
    hooks = type(repo).create(tmp_path / "hooks")
    revision = hooks.commit({MANIFEST.name: MANIFEST.read_text()})
    uses = "".join(f"  - {{id: {name}, language: system}}\n" for name in ("fessup", "fessup-branch"))
    config = f"repos:\n- repo: {hooks.path}\n  rev: {revision}\n  hooks:\n{uses}"
    repo.commit({".pre-commit-config.yaml": config, "fessup.toml": "budget = 0\n", "a.py": "x = 1\n"})
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    subprocess.run([sys.executable, "-m", "pre_commit", "install", "-t", "pre-commit", "-t", "pre-push"], check=True)
    return repo


def git(*args):
    return subprocess.run(["git", *args], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_the_hook_stops_a_commit_that_is_over_budget(hooked):
    hooked.write({"a.py": TASK})
    refused = git("commit", "-am", "Add debt")
    assert (refused.returncode, "a.py:1: debt" in refused.stdout) == (1, True)
    hooked.write({"b.py": "y = 2\n"})
    hooked.git("add", "b.py")
    assert git("commit", "-m", "Leave the debt unstaged").returncode == 0


def test_the_branch_hook_stops_a_push(hooked, tmp_path):
    hooked.git("remote", "add", "origin", hooked.clone(tmp_path / "remote", "--bare").path)
    hooked.git("fetch", "-q")
    hooked.branch("feature")
    hooked.write({"a.py": TASK})
    hooked.git("commit", "--no-verify", "-am", "Add debt")
    refused = git("push", "origin", "feature")
    assert (refused.returncode, "Over budget" in refused.stdout) == (1, True)
