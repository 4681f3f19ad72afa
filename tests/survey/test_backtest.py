import re
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs/existing-debt.md").read_text(encoding="utf-8")
RETRY = "# TODO: retry on timeout\nsend()\n"
ROUND = "# FIXME: wrong rounding\ntotal()\n"
CACHE = "# TODO: cache the rates\nload()\n"


@pytest.fixture
def backtest(fessup):
    return lambda *flags: fessup("backtest", "--format", "json", *flags).json


@pytest.fixture
def shop(repo, commit_on):
    commit_on("2026-03-01", {"old.py": "# HACK: skip locking\nwrite()\n"})
    commit_on("2026-03-02", {"pay/tax.py": RETRY + "\n" + ROUND}, "Add tax")
    commit_on("2026-03-03", {"web/app.py": CACHE}, "Add the app")
    commit_on("2026-03-04", {"web/app.py": "\n" + CACHE}, "Tidy")
    return repo


def nets(result):
    return [change["debt"] for change in result["changes"]]


def test_the_manual_is_true(shop, fessup, backtest):
    done = fessup("backtest")
    assert done.status == 0
    assert done.out.startswith(re.search(r"```text\n(.*?)```", MANUAL, re.S)[1])
    assert re.search(r"\+2  \w{10}  2026-03-02  Add tax\n +\+1 ", done.out)
    assert set(re.findall(r"`(\w+)`", MANUAL.partition("| JSON field")[2])) == set(backtest())


def test_a_merge_and_a_squash_are_one_change_each(repo, backtest):
    start = repo.commit({"old.py": CACHE})
    repo.branch("merged")
    repo.commit({"a.py": RETRY, "draft.py": "# HACK: skip locking\nwrite()\n"})
    repo.commit({"b.py": ROUND, "draft.py": None})
    repo.branch("squashed", start)
    repo.commit({"c.py": "# TODO: log errors\nrun()\n"})
    repo.commit({"d.py": "x = 1\n"})
    repo.switch("main")
    repo.git("merge", "--squash", "squashed")
    repo.commit(message="Log (#1)")
    repo.git("merge", "--no-ff", "merged", "-m", "Merge pull request #2 from acme/merged\n\nSend invoices")
    repo.commit({"old.py": None}, "Pay off")
    result = backtest()

    assert [(change["subject"], change["debt"]) for change in result["changes"]] == [
        ("Pay off", -1),
        ("Send invoices (#2)", 2),
        ("Log (#1)", 1),
    ]
    assert [(row["budget"], row["debt"]) for row in result["budgets"]][:3] == [(0, 2), (1, 1), (2, 0)]
    assert result["over_budget"] is None
    assert nets(backtest("--last", "2")) == [-1, 2]
    assert nets(backtest("--base", "merged")) == [0, 2]


def test_uncommitted_settings_and_flags_apply_to_every_change(shop, fessup, backtest):
    shop.write({"fessup.toml": 'budget = 7\npath-budgets = {"web/" = 0}\n'})
    result = backtest()
    assert [change["over_budget"] for change in result["changes"]] == [False, True, False]
    assert result["budgets"][-1]["budget"] == 7
    assert nets(backtest("--exclude", "pay/")) == [0, 1, 0]
    done = fessup("backtest", "--budget", "1")
    assert (done.status, "Your budgets would have failed 2 of 3." in done.out) == (0, True)


def test_a_bare_repository_uses_the_settings_of_its_tip(shop, backtest, tmp_path, monkeypatch):
    shop.commit({"fessup.toml": "budget = 1\n"})
    monkeypatch.chdir(shop.clone(tmp_path / "bare", "--bare").path)
    assert backtest()["over_budget"] == 1


def test_a_change_that_cannot_be_checked_is_named_and_never_counted_as_passing(shop, fessup, backtest):
    shop.commit({"fessup.toml": "budget = ["})
    shop.commit({"fessup.toml": None})
    large = shop.commit({"large.py": "x = 1\n" * 900_000})
    result = backtest()

    assert (nets(result), result["checked"]) == ([None, 0, None, 0, 1, 2], 4)
    assert f"Not checked: {large[:10]} large.py " in fessup("backtest").out
    assert fessup("backtest", "--last", "1").status == 2


def test_a_shallow_clone_is_not_charged_for_all_that_came_before(shop, fessup, backtest, tmp_path, monkeypatch):
    monkeypatch.chdir(shop.clone(tmp_path / "three", "--depth=3").path)
    result = backtest()
    assert (nets(result), "only 2 of the last 50" in result["notes"][0]) == ([0, 1], True)
    monkeypatch.chdir(shop.clone(tmp_path / "one", "--depth=1").path)
    done = fessup("backtest")
    assert (done.status, "git fetch --unshallow" in done.err) == (2, True)


def test_a_subject_stays_text(shop, fessup, backtest):
    subject = "\x1b[31m ###[error] größe"
    shop.commit({"a.py": RETRY}, subject)
    for format in ("text", "json"):
        assert not re.search(r"\x1b|##\[", fessup("backtest", "--format", format).out)
    assert backtest()["changes"][0]["subject"] == subject


@pytest.mark.parametrize("flags", [["--last", "0"], ["--last", "x"], ["--base", "nowhere"], ["--format", "html"]])
def test_bad_input_gets_one_line(shop, fessup, flags):
    done = fessup("backtest", *flags)
    assert (done.status, done.out, done.err.count("\n"), flags[1] in done.err or "--last" in done.err) == (
        2,
        "",
        1,
        True,
    )
    assert "Unexpected" not in done.err


def test_a_repository_with_no_commits_is_named_as_the_cause(repo, fessup):
    run = fessup("backtest")
    assert (run.status, "has no commits" in run.err) == (2, True)
