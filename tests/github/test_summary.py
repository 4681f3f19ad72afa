"""The summary, the check run and the outputs of a pull request."""

import json
from pathlib import Path

import pytest
from fake import BOT, OWNER, PERSONAL_TOKEN, STRANGER
from world import OBVIOUS, many_todos, todos


def test_an_overrun_gets_a_summary_a_failed_check_and_status_1(world, fessup, monkeypatch):
    head = world.push({"pay.py": todos("retry when the bank times out")})
    for name, value in world.environment(budget=0).items():
        monkeypatch.setenv(name, value)

    assert fessup("action").status == 1

    assert world.summary.split("\n")[1] == "❌ **Over budget**: 1 new debt comment, 0 paid off, budget 0."
    assert f"[`pay.py:1`]({world.github.url}/octo-org/shop/blob/{head}/pay.py#L1)" in world.summary
    assert "**To pass**" in world.summary
    assert "`debt-accepted`" in world.summary
    (check,) = world.github.check_runs
    assert (check["name"], check["head_sha"], check["conclusion"]) == ("fessup report", head, "failure")


def test_within_budget_annotates_and_starts_no_thread(world):
    world.push({"pay.py": todos("retry when the bank times out"), "net.py": OBVIOUS})
    run = world.run(budget=1)

    assert run.status == 0
    assert "**Within budget**" in world.summary
    assert "To pass" not in world.summary
    assert sorted(world.annotated) == [("net.py", 1), ("pay.py", 1)]
    assert (world.threads, run.annotated, run.warnings) == ([], [], [])
    assert run.calls == ["pulls/get", "issues/list-comments", "issues/create-comment", "checks/create"]
    assert world.github.clock == 0
    assert run.job_summary == world.summary.partition("\n")[2]


def test_outputs_give_the_counts_the_verdict_and_both_reports(world):
    world.push({"old.py": "# FIXME: leaks the socket\nsocket = connect()\n"}, "main")
    world.origin.switch("feature")
    world.origin.git("merge", "-q", "main")
    world.push({"old.py": None, "pay.py": todos("retry on timeout", "support more currencies"), "net.py": OBVIOUS})
    run = world.run(budget=0)

    counts = {"new-debt": "2", "paid-off": "1", "new-unhelpful": "1", "removed-unhelpful": "0"}
    assert run.outputs.items() >= (counts | {"verdict": "failed", "passed": "false"}).items()
    assert run.report["passed"] is False
    assert len(json.loads(Path(run.outputs["sarif"]).read_text())["runs"][0]["results"]) == 3


def test_a_clean_pull_request_gets_no_comment(world):
    world.push({"pay.py": "total = 1\n"})
    run = world.run(budget=0)

    assert (run.status, world.github.comments) == (0, [])
    assert run.calls == ["pulls/get", "issues/list-comments", "checks/create"]


def test_an_earlier_summary_is_updated_to_say_clean(world):
    world.push({"pay.py": todos("retry on timeout")})
    world.run(budget=0)
    world.push({"pay.py": "total = 1\n"})

    assert world.run(budget=0).status == 0
    assert "**Clean**" in world.summary
    assert world.threads == []


def test_running_again_writes_only_the_check_run(world):
    world.push({"pay.py": todos("retry on timeout")})
    world.run(budget=0)

    assert world.run(budget=0).calls == [
        "pulls/get",
        "issues/list-comments",
        "pulls/list-review-comments",
        "checks/create",
    ]


def test_the_summary_is_found_beyond_the_first_page_and_among_forgeries(world):
    world.push({"pay.py": todos("retry on timeout")})
    world.run()
    ours = world.github.comments.pop()
    forged = world.github.add(world.github.comments, STRANGER, ours["body"])
    world.github.add(world.github.comments, BOT, f"Another workflow quotes: {ours['body']}")
    world.github.add(world.github.comments, None, ours["body"])
    for number in range(120):
        world.github.add(world.github.comments, STRANGER, f"Comment {number}")
    world.github.comments.append(ours)
    world.push({"tax.py": todos("support more regions")})
    world.run()

    assert len(world.github.comments) == 124
    assert "tax.py" in ours["body"]
    assert "tax.py" not in forged["body"]


def test_a_personal_token_finds_and_updates_its_own_summary(world):
    for name in ("pay.py", "tax.py"):
        world.push({name: todos(f"finish the rest of {name}")})
        run = world.run(token=PERSONAL_TOKEN)

    assert world.github.comments[0]["user"] == OWNER
    assert "2 new debt comments" in world.summary
    assert "personal token can never create a check run" in run.warnings[0]
    assert sorted(run.annotated) == [("pay.py", 1), ("tax.py", 1)]


def test_twins_from_two_simultaneous_runs_are_merged(world):
    world.push({"pay.py": todos("retry on timeout")})
    world.run(budget=0)
    for items in (world.github.comments, world.github.review_comments):
        items.append(items[0] | {"id": 7})
    world.run(budget=0)

    assert (len(world.github.comments), world.threads) == (1, [("pay.py", 1)])


def test_two_named_jobs_keep_apart(world):
    world.push({"api/a.py": todos("retry on timeout"), "web/b.py": todos("support dark mode")})
    for _ in range(2):
        world.run(name="api", include="api/", budget=0)
        world.run(name="api --> web", include="web/", budget=0)

    api, web = (comment["body"] for comment in world.github.comments)
    assert ("api/a.py" in api, "web/b.py" in api, "api/a.py" in web, "web/b.py" in web) == (True, False, False, True)
    assert world.threads == [("api/a.py", 1), ("web/b.py", 1)]
    assert len({run["name"] for run in world.github.check_runs}) == 2


def test_many_findings_and_a_huge_one_are_batched_and_trimmed(world):
    huge = "# TODO: " + "überarbeite " * 5900 + "\nhuge = 1\n"
    world.push({"ü" * 100 + ".py": many_todos(120), "huge.py": huge})
    run = world.run(budget=0, ignore_kinds="vague,obvious,dead,history")

    assert (run.status, run.warnings) == (1, [])
    assert (len(world.threads), len(world.annotated)) == (5, 116)
    assert len(run.calls) <= 10
    assert "more did not fit" in world.summary
    assert "did not fit" not in run.job_summary


def test_the_label_waives_an_overrun_visibly_and_is_read_from_the_api(world):
    world.push({"pay.py": todos("retry on timeout")})
    world.run(budget=0)
    unlabelled = world.payload()
    world.pull.labels = ["Debt-Accepted"]
    labelled = world.payload()
    run = world.run(payload=unlabelled, budget=0)

    assert (run.status, run.outputs["verdict"], run.report["passed"]) == (0, "waived", True)
    assert "**Over budget, waived by the label `debt-accepted`**" in world.summary
    assert (world.threads, world.github.check_runs[-1]["conclusion"]) == ([], "neutral")
    assert world.run(budget=0, waiver_label="ship-it").status == 1
    world.pull.labels = []
    assert world.run(payload=labelled, budget=0).status == 1


def test_a_pull_request_cannot_raise_its_own_budget(world):
    world.push({"fessup.toml": "budget = 0\n"}, "main")
    world.push({"fessup.toml": "budget = 9\n", "pay.py": todos("retry on timeout")})

    assert world.run(budget="").status == 1


def test_a_suppression_that_the_change_adds_is_news(world):
    world.push({"pay.py": todos("retry on timeout. fessup: ignore")})

    assert world.run(budget=0).status == 0
    assert "Suppressed by this change**\n\n- [`pay.py:1`]" in world.summary


def test_a_file_past_the_limit_is_an_error_that_no_label_waives(world):
    from fessup.bot.files import MAX_FILE_BYTES

    world.push({"big.py": "x = 1\n" * (MAX_FILE_BYTES // 6 + 1), "pay.py": todos("retry on timeout")})
    world.pull.labels = ["debt-accepted"]
    run = world.run(budget=0)

    assert (run.status, run.outputs["verdict"], world.github.check_runs[0]["conclusion"]) == (2, "error", "failure")
    assert "❌ **Could not check everything**" in world.summary
    assert "big.py" in world.summary


def test_a_template_comes_from_the_base_branch(world):
    world.push({"t.j2": "\ufeffOurs: {% for f in findings %}{{ f.text }}{% endfor %}\r\n"}, "main")
    world.push({"t.j2": "Theirs", "pay.py": todos("ask @octocat about retries")})
    world.run(template="t.j2")

    assert world.summary.partition("\n")[2] == "Ours: `TODO: ask @octocat about retries`"


@pytest.mark.parametrize(
    "source",
    [None, "{% if", "{{ nothing }}", "{{ ''.__class__.__mro__ }}", "{% include 'app.py' %}", "{{ 'x' * 70000 }}"],
)
def test_a_bad_template_costs_a_warning_and_not_the_verdict(world, source):
    world.push({"t.j2": source} if source else {}, "main")
    world.push({"pay.py": todos("retry on timeout")})
    run = world.run(template="t.j2")

    (warning,) = run.warnings
    assert (run.status, "t.j2" in warning, "**Report only**" in world.summary) == (0, True, True)


def test_a_change_that_hides_a_file_gets_a_comment(world):
    world.push({"app.py": "# @generated\nimport os\n" + todos("retry on timeout")})

    assert world.run(budget=0).status == 0
    assert "skip what it checked before: `app.py` (generated)" in world.summary


def test_a_template_outside_the_repository_is_only_a_warning(world):
    world.push({"pay.py": todos("retry on timeout")})
    run = world.run(budget=0, template="../summary.j2")

    assert (run.status, len(run.warnings), "Over budget" in world.summary) == (1, 1, True)
