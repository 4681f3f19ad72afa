import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from fessup.bot import pipeline
from fessup.bot.outputs import text
from fessup.bot.report import Finding, Report, Skipped, Suppressed, Tally

ROOT = Path(__file__).parents[2]
TASK = "# TODO: retry\nsend()\n"
PROGRAM = [sys.executable, "-P", "-c", "import sys; from fessup.bot.cli import main; sys.exit(main())"]


def finding(**fields):
    plain = {"path": "pay/tax.py", "line": 12, "end_line": 13, "category": "debt", "kind": "requirement"}
    plain |= {"status": "new", "counted": True, "tag": None, "score": 0.97, "fingerprint": "f"}
    return Finding(
        **plain | {"text": "flat rate for now,\nuntil regions exist", "evidence": ("for now", "until")} | fields
    )


def test_the_text_report():
    report = Report(
        findings=(
            finding(),
            finding(status="moved"),
            finding(status="removed", tag="TODO", text="TODO: x", evidence=()),
        ),
        model="weights",
        tallies=(Tally("debt", None, 2, 1, 0), Tally("unhelpful", None, 0, 0, None), Tally("debt", "web/", 0, 0, 0)),
        skipped=(Skipped("dist/a.js", "generated"), Skipped("a.ts", "binary")),
        suppressed=(Suppressed("b.py", 3, "marked to be ignored", True),),
    )
    assert text.render(report).split(" [fessup")[0].split("\n") == [
        "pay/tax.py:12: debt[requirement] 97% sure",
        "  | flat rate for now,",
        "  |           ^^^^^^^",
        "  | until regions exist",
        "  | ^^^^^",
        "",
        "pay/tax.py:12: paid off debt[requirement] TODO",
        "  | TODO: x",
        "",
        "b.py:3: newly marked to be ignored",
        "a.ts: skipped: binary",
        "Skipped 2 files: generated (1), binary (1).",
        "Suppressed 1 comment: marked to be ignored (1).",
        "Over budget: 2 new debt, 1 paid off, budget 0; 0 new unhelpful.",
    ]


def test_a_long_comment_is_cut_down_to_its_evidence():
    shown = text.render(Report((finding(text="line\n" * 50 + "word " * 900 + "for now " + "word " * 900),), "weights"))
    assert "for now" in shown
    assert "(47 more lines)" in shown
    assert len(shown) < 600


@pytest.mark.parametrize(
    ("line", "evidence", "carets"),
    [
        ("know now, nowhere now", ("now",), "     ^^^          ^^^"),
        ("for now for ever", ("for", "for now", "now"), "^^^^^^^ ^^^"),
        ("税率 hack (a.b)", ("hack", "(a.b)"), "     ^^^^ ^^^^^"),
    ],
)
def test_carets_stand_under_the_longest_whole_phrases(line, evidence, carets):
    shown = text.render(Report((finding(text=line, evidence=evidence),), "weights"))
    assert shown.split("\n")[1:3] == [f"  | {line}", f"  | {carets}"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_only_on_a_terminal(monkeypatch, no_color):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    ours, theirs = os.openpty()
    with os.fdopen(ours), os.fdopen(theirs, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal)
        shown = text.render(Report((finding(),), "weights"))
    assert ("\x1b[1;4;35mfor now\x1b[0m" in shown, "^^^" in shown) == (not no_color, bool(no_color))


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_stranger_s_text_stays_text(repo, fessup, format):
    comment = "TODO: \x1b[2J\x9b\u202e ##[error]x ##vso[task.complete]\n::error::y\r::error::z"
    repo.write({"::error::\n::warning::\x1b.js": f"/* {comment} */\n"})
    run = fessup("check", "--format", format)
    assert "TODO" in run.out
    assert not re.search(r"[\x1b\x9b\u202e\r]|##(vso)?\[|^\s*::", run.out, re.M)
    if format == "json":
        assert run.json["findings"][0]["text"] == comment


def test_json_has_the_documented_fields(change):
    run = change({}, {"a.py": TASK, "dist/a.js": "x();\n"})
    documented = json.loads(re.search(r"```json\n(.*?)```", (ROOT / "docs/command-line.md").read_text(), re.S)[1])
    assert list(run.json) == list(documented)
    for key in ("findings", "tallies", "skipped"):
        assert list(run.json[key][0]) == list(documented[key][0])
    expected = {"path": "a.py", "line": 1, "end_line": 1, "status": "new", "counted": True, "tag": "TODO"}
    assert run.json["findings"][0].items() >= expected.items()
    assert (run.status, run.json["version"], run.json["passed"], run.err) == (1, 1, False, "")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["check", "--base", "nope"], "'nope' is not a branch"),
        (["check", "--head=--output=x"], "is not a branch"),
        (["check", "--base", ""], "is not a branch"),
        (["check", "--debt-threshold", "7"], "debt-threshold cannot be '7'"),
        (["check", "--staged", "--head", "HEAD"], "not allowed with"),
        (["check", "--format", "pdf"], "invalid choice"),
        (["scan", "missing"], "no file or folder missing"),
        ([], "--help"),
    ],
)
def test_bad_input_gets_one_line(repo, fessup, args, cause):
    repo.commit()
    run = fessup(*args)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


def test_outside_a_repository(tmp_path, fessup, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = fessup("check")
    assert (run.status, "not in a git repository" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("error", "cause"), [(KeyError, "KeyError"), (MemoryError, "Out of memory"), (KeyboardInterrupt, "Interrupted")]
)
def test_an_unexpected_error_is_never_taken_for_a_verdict(repo, fessup, monkeypatch, error, cause):
    def fail(*args):
        raise error

    monkeypatch.setattr(pipeline, "check_local", fail)
    run = fessup("check")
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert cause in run.err


def test_a_reader_that_stops_early_changes_no_verdict(repo):
    repo.write({"a.py": TASK})
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, "check", "--budget", "0"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_change_that_touches_no_comment_loads_no_model(repo):
    comment = "# Sorted, because the reader bisects.\n"
    repo.commit({"a.py": comment + "x = 1\n"})
    repo.write({"a.py": comment + "x = 2\n"})
    done = subprocess.run([sys.executable, "-X", "importtime", *PROGRAM[1:], "check"], capture_output=True, text=True)
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert done.returncode == 0
    assert "tree_sitter" in imported
    assert not imported & {"onnxruntime", "numpy", "tokenizers", "torch", "github", "jinja2", "tqdm", "pygments"}


def test_scan_covers_dot_folders_but_not_what_git_ignores(repo, fessup):
    repo.write({".ci/a.py": TASK, "b.py": TASK, "out/c.py": TASK, ".gitignore": "out/\n", "vendor/d.py": TASK})
    run = fessup("scan", "--format", "json")
    assert (run.status, run.entries()) == (0, ["existing .ci/a.py:1", "existing b.py:1"])
    assert fessup("scan", "out", "--format", "json").entries() == ["existing out/c.py:1"]
    assert fessup("scan", "vendor/d.py", "--format", "json").skipped == {"vendor/d.py": "vendored"}


def test_scan_from_a_subfolder_keeps_the_root_s_settings(repo, fessup, monkeypatch):
    repo.write({"fessup.toml": 'exclude = ["/sub/old.py"]', "a.py": TASK, "sub/b.py": TASK, "sub/old.py": TASK})
    monkeypatch.chdir("sub")
    assert fessup("scan", ".", "b.py", "--format", "json").entries() == ["existing sub/b.py:1"]


def test_a_long_scan_shows_progress_only_on_a_terminal(repo, fessup, monkeypatch):
    repo.write({f"f{number}.py": "x = 1\n" for number in range(200)})
    assert fessup("scan").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "Scanning" in fessup("scan").err


def test_scan_needs_no_git(repo, tmp_path):
    repo.write({"vendor/project/a.py": TASK})
    (repo.path / "vendor").rename(tmp_path / "vendor")
    (tmp_path / "vendor/project/.git").mkdir()
    environment = os.environ | {"PATH": str(tmp_path / "nowhere")}
    done = subprocess.run(
        [*PROGRAM, "scan", tmp_path / "vendor/project"], capture_output=True, text=True, env=environment
    )
    assert (done.returncode, done.stdout[:12], done.stderr) == (0, "a.py:1: debt", "")


def test_scanning_revisions_reads_each_blob_once(repo, monkeypatch):
    revisions = [repo.commit({"a.py": TASK}), repo.commit({"b.py": "# TODO: page\n"}), repo.commit({"a.py": None})]
    with pipeline.Repository(repo.path) as repository:
        reads, read = [], repository.read
        monkeypatch.setattr(repository, "read", lambda file, limit: reads.append(file.path) or read(file, limit))
        settings = pipeline.load_settings(repository, revisions[-1], {})
        reports = list(pipeline.scan_revisions(repository, settings, revisions[-1], revisions))
    assert [{each.path for each in report.findings} for report in reports] == [{"a.py"}, {"a.py", "b.py"}, {"b.py"}]
    assert reads == ["a.py", "b.py"]


@pytest.mark.parametrize("format", ["json", "gitlab"])
def test_a_path_starts_no_log_command(repo, fessup, format):
    repo.write({"##[error]##VSO[a.py": "# TODO: retry\n"})
    run = fessup("scan", "--format", format)
    assert not any(command in run.out for command in ("##[", "##VSO["))
    assert "##[error]##VSO[a.py" in str(run.json)
