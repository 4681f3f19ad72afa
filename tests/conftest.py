import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "test",
    "GIT_AUTHOR_EMAIL": "test@example.com",
    "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.com",
}


class Repo:
    """A real git repository. Files are given as {path: text, bytes, or None to delete}."""

    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path):
        Path(path).mkdir(parents=True, exist_ok=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main", "--template=")
        return repo

    def git(self, *args):
        done = subprocess.run(["git", *map(str, args)], cwd=self.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files=None, message="Change"):
        """Writes the files, commits everything, and returns the commit's id."""
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def branch(self, name, start="HEAD"):
        self.git("switch", "-q", "-c", name, start)

    def switch(self, name):
        self.git("switch", "-q", name)

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), path)
        return Repo(path)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    def entries(self, category="debt"):
        """Each finding as "status path:line", in brackets if it is new or removed but not counted."""
        shown = []
        for each in self.json["findings"]:
            if each["category"] == category:
                entry = f"{each['status']} {each['path']}:{each['line']}"
                shown.append(f"({entry})" if each["reason"] else entry)
        return shown

    @property
    def skipped(self):
        return {each["path"]: each["reason"] for each in self.json["skipped"]}


@pytest.fixture(autouse=True, scope="session")
def plain_git():
    """Keeps the developer's own git configuration, and a surrounding hook's variables, out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "NO_COLOR"):
            patch.delenv(name, raising=False)
        for name, value in GIT_ENVIRONMENT.items():
            patch.setenv(name, value)
        yield


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty repository on branch main, which is also the current folder."""
    created = Repo.create(tmp_path / "repo")
    monkeypatch.chdir(created.path)
    return created


@pytest.fixture
def fessup(capsys):
    """Runs the command line in this process: fessup("check", "--format", "json").json"""
    from fessup.bot.cli import main

    def run(*args):
        capsys.readouterr()
        status = main([str(arg) for arg in args])
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def change(repo, fessup):
    """Commits two states and checks the second against the first, with a budget of 0."""

    def check(before, after, *flags):
        base = repo.commit(before)
        head = repo.commit(after)
        return fessup("check", "--base", base, "--head", head, "--budget", "0", "--format", "json", *flags)

    return check


@pytest.fixture
def check(fessup):
    return lambda *flags: fessup("check", "--budget", "0", "--format", "json", *flags)


@pytest.fixture
def branch(repo, fessup):
    def check(on_main, on_branch, *flags):
        repo.commit(on_main)
        repo.branch("feature")
        repo.commit(on_branch)
        return fessup("check", "--format", "json", *flags)

    return check
