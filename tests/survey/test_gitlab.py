"""The Code Quality format, and the documented job in a clone made as GitLab's runner makes it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from fessup.bot import __version__

MANUAL = (Path(__file__).parents[2] / "docs/gitlab.md").read_text(encoding="utf-8")
JOBS = yaml.safe_load(MANUAL.partition("```yaml\n")[2].partition("```")[0])
RETRY = "# TODO: retry on timeout\nsend()\n"
ROUND = "# FIXME: wrong rounding\ntotal()\n"


def having(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}


# From https://docs.gitlab.com/ci/testing/code_quality/#code-quality-report-format
TEXT = {"type": "string", "minLength": 1}
FORMAT = {
    "type": "array",
    "items": having(
        description=TEXT,
        check_name=TEXT,
        fingerprint=TEXT,
        severity={"enum": ["info", "minor", "major", "critical", "blocker"]},
        location=having(path=TEXT | {"pattern": r"^(?!\.?/)"}, lines=having(begin={"type": "integer", "minimum": 1})),
    ),
}


def debt(text):
    issues = json.loads(text)
    jsonschema.validate(issues, FORMAT)
    assert len({issue["fingerprint"] for issue in issues}) == len(issues)
    where = ((issue["location"], issue) for issue in issues if "/debt/" in issue["check_name"])
    return {f"{location['path']}:{location['lines']['begin']}": issue for location, issue in where}


def test_fingerprints_tell_copies_apart_and_survive_a_shift(repo, fessup):
    repo.write({"größe/a.py": RETRY + "\n" + RETRY + "\n# FIXME\nrun()\n"})
    first = fessup("scan", "--format", "gitlab")
    repo.write({"größe/a.py": "import os\n\n" + RETRY + "\n\n" + RETRY + "\n# FIXME\nrun()\n"})
    before, after = debt(first.out), debt(fessup("scan", "--format", "gitlab").out)

    assert list(after) == ["größe/a.py:3", "größe/a.py:7", "größe/a.py:10"]
    assert [each["fingerprint"] for each in before.values()] == [each["fingerprint"] for each in after.values()]
    assert '"TODO: retry on timeout"' in after["größe/a.py:3"]["description"]
    assert ("fessup/unhelpful/vague", "minor") in [(each["check_name"], each["severity"]) for each in first.json]


def test_a_check_lists_only_what_is_new(repo, fessup):
    repo.commit({"gone.py": "# HACK: skip locking\nwrite()\n", "from.py": ROUND + "x = 1\n" * 9})
    assert fessup("check", "--format", "gitlab").json == []
    repo.write({"gone.py": None, "from.py": "x = 1\n" * 9, "to.py": ROUND, "a.py": RETRY})
    repo.write({"b.py": "# TODO(#7): log errors\nrun()\n"})
    issues = debt(fessup("check", "--ticket-is-free", "--format", "gitlab").out)
    assert {place: issue["severity"] for place, issue in issues.items()} == {"a.py:1": "major", "b.py:1": "info"}


def run_job(name, folder, variables):
    environment = os.environ | variables | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-eo", "pipefail", "-c", "\n".join(JOBS[name]["script"])]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return done, debt((folder / JOBS[name]["artifacts"]["reports"]["codequality"]).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("pipeline", "depth"), [("detached", 1), ("detached", 20), ("detached", 0), ("train", 1), ("fork", 1), ("clean", 1)]
)
def test_the_documented_job(repo, tmp_path, pipeline, depth):
    stale = repo.commit({"old.py": "# HACK: skip locking\nwrite()\n"})
    fork = repo.commit({"older.py": ROUND, "fessup.toml": "budget = 0\n" if pipeline == "fork" else "budget = 9\n"})
    repo.branch("feature")
    repo.commit({"new.py": "x = 1\n" if pipeline == "clean" else RETRY})
    head = [repo.commit({"code.py": f"x = {number}\n"}) for number in range(3)][-1]
    repo.switch("main")
    repo.commit({"old.py": None, "fessup.toml": "budget = 0\n"})
    variables = {
        "CI_PROJECT_ID": "2" if pipeline == "fork" else "1",
        "CI_MERGE_REQUEST_PROJECT_ID": "1",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": "",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": fork,
    }
    if pipeline == "train":
        repo.branch("train")
        variables["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = repo.commit({"ahead.py": "# TODO: log errors\nrun()\n"})
        repo.git("merge", "--no-edit", "feature")
        head = repo.git("rev-parse", "HEAD")
    if pipeline == "fork":
        repo.git("update-ref", "refs/heads/main", stale)
    repo.git("update-ref", "refs/pipelines/5", head)
    runner = type(repo).create(tmp_path / "runner")
    runner.git("remote", "add", "origin", repo.path.as_uri())
    extent = f"--depth={depth}" if depth else "+refs/heads/*:refs/remotes/origin/*"
    runner.git("fetch", "origin", "+refs/pipelines/5:refs/pipelines/5", extent)
    runner.git("checkout", "-q", head)
    done, issues = run_job("fessup", runner.path, variables | {"CI_COMMIT_SHA": head})

    expected = (0, []) if pipeline == "clean" else (1, ["new.py:1"])
    assert (done.returncode, list(issues)) == expected, done.stderr
    assert ("Within budget" if pipeline == "clean" else "new.py:1: debt") in done.stdout


def test_the_jobs_pin_this_version_and_always_leave_a_report(tmp_path):
    assert JOBS["fessup"]["before_script"] == [f"pip install git+https://github.com/fessup/fessup@v{__version__}"]
    assert JOBS["fessup"]["artifacts"]["when"] == "always"
    done, issues = run_job("fessup-baseline", tmp_path, {})
    assert (done.returncode, issues) == (0, {})
