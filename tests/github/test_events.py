"""Every way that the action is run."""

import pytest
from fake import Pull
from loopback import Reply
from world import commands_in, many_todos, todos

ZEROS = "0" * 40
READ_ONLY = {"pull-requests": "read", "checks": "read"}


@pytest.mark.parametrize(("home", "actor"), [("stranger/shop", "stranger"), ("octo-org/shop", "dependabot[bot]")])
def test_an_expected_read_only_token_costs_one_plain_line(world, home, actor):
    world.pull.home, world.github.permissions = home, READ_ONLY
    world.push({"pay.py": todos("retry on timeout")})
    run = world.run(budget=0, env={"GITHUB_ACTOR": actor})

    assert (run.status, run.warnings, run.annotated) == (1, [], [("pay.py", 1)])
    assert run.log.count("read-only") == 1
    assert "Over budget" in run.job_summary
    assert run.calls == ["pulls/get", "issues/list-comments", "issues/create-comment"]


def test_every_write_refused_names_the_permissions(world):
    world.github.permissions = READ_ONLY
    world.push({"pay.py": many_todos(12)})
    run = world.run(budget=0)

    assert (run.status, "Over budget" in run.job_summary) == (1, True)
    assert [name for name, _, _ in commands_in(run.log)].count("error") == 10
    assert {warning.split("`")[1] for warning in run.warnings} == {"pull-requests: write", "checks: write"}


def test_pull_request_target_never_checks_out_the_fork(world):
    world.pull.home = "stranger/shop"
    world.push({"pay.py": todos("retry on timeout")})
    checkout = world.checkout("main")

    assert world.run("pull_request_target", checkout=checkout, budget=0).status == 1
    assert world.threads == [("pay.py", 1)]
    assert sorted(path.name for path in checkout.path.iterdir()) == [".git", "app.py"]
    assert (checkout.git("rev-parse", "HEAD"), checkout.git("status", "--porcelain")) == (world.first, "")


def queue(world, number, branch):
    parent = world.origin.git("rev-parse", "HEAD")
    world.origin.git("merge", "-q", "--no-ff", branch, "-m", "Queue")
    group = {"base_sha": parent, "head_sha": world.origin.git("rev-parse", "HEAD"), "base_ref": "refs/heads/main"}
    return {"merge_group": group | {"head_ref": f"refs/heads/gh-readonly-queue/main/pr-{number}-{parent}"}}


def test_each_pull_request_keeps_its_own_budget_and_waiver_in_the_queue(world):
    world.pull.labels = ["debt-accepted"]
    world.push({"pay.py": many_todos(3)})
    world.github.pulls[2] = Pull(2, "second")
    world.origin.branch("second", "main")
    world.push({"tax.py": todos("support more regions")}, "second")
    world.origin.branch("queue", "main")
    first, second = queue(world, 1, "feature"), queue(world, 2, "second")

    assert world.run("merge_group", first, budget=1).outputs["verdict"] == "waived"
    assert world.run("merge_group", second, budget=0).status == 1
    within = world.run("merge_group", second, budget=1)
    assert (within.status, within.outputs["new-debt"], within.calls) == (0, "1", ["checks/create"])
    assert (world.github.comments, world.threads) == ([], [])

    def refuse_labels(request, proceed):
        if "labels" in request.operation:
            raise Reply(404, "Not Found")
        return proceed()

    world.github.intercept = refuse_labels
    assert world.run("merge_group", first, budget=1).outputs["verdict"] == "waived"
    world.github.permissions = {}
    assert world.run("merge_group", first, budget=1).status == 1


def pushed(before, after, ref="refs/heads/feature", forced=False):
    return {"ref": ref, "before": before, "after": after, "forced": forced, "repository": {"default_branch": "main"}}


def test_a_push_only_reports(world):
    before = world.push({"pay.py": todos("retry on timeout")})
    after = world.push({"tax.py": todos("support more regions")})
    run = world.run("push", pushed(before, after), budget=0)

    assert (run.status, run.calls, run.annotated) == (0, [], [("tax.py", 1)])
    assert "**Report only**" in run.job_summary
    assert world.run("push", pushed(ZEROS, after)).outputs["new-debt"] == "2"
    assert world.run("push", pushed(after, ZEROS)).status == 0


def test_a_rebased_push_is_not_blamed_for_the_default_branch(world):
    before = world.push({"pay.py": todos("retry on timeout")})
    world.push({"other.py": todos("someone else's debt")}, "main")
    world.origin.git("rebase", "-q", "main", "feature")
    after = world.origin.git("rev-parse", "HEAD")

    assert world.run("push", pushed(before, after, forced=True)).annotated == [("pay.py", 1)]


def finished(head, home="stranger/shop", event="pull_request"):
    run = {"event": event, "head_sha": head, "head_branch": "feature", "head_repository": {"full_name": home}}
    return {"workflow_run": run | {"conclusion": "success", "pull_requests": [{"number": 99}]}}


def test_workflow_run_finds_the_forks_pull_request_and_checks_it_afresh(world):
    world.pull.home = "stranger/shop"
    old = world.push({"fessup.toml": "budget = 9\n"})
    head = world.push({"pay.py": todos("retry on timeout")})
    for other in (finished(old), finished(head, "stranger/another"), finished(head, event="push")):
        assert (world.run("workflow_run", other, budget=0).status, world.github.comments) == (0, [])
    run = world.run("workflow_run", finished(head), budget=0)

    assert (run.status, run.warnings, "Over budget" in world.summary) == (1, [], True)
    assert (run.annotated, world.threads, world.github.check_runs) == ([], [], [])
    world.github.permissions = {}
    assert world.run("workflow_run", finished(head)).status == 2


def test_enterprise_server_urls(world):
    world.github.prefix = "/api/v3"
    world.push({"pay.py": todos("retry on timeout")})
    world.run(budget=0)
    run = world.run(budget=1, env={"GITHUB_SERVER_URL": "https://git.example.com"})

    assert ("graphql" in run.calls, run.warnings) == (True, [])
    assert "(https://git.example.com/octo-org/shop/blob/" in world.summary


@pytest.mark.parametrize("api_is_down", [False, True])
def test_an_overtaken_run_leaves_the_newer_summary(world, api_is_down):
    world.push({"pay.py": todos("retry on timeout")})
    slow = world.environment(budget=0)
    world.push({"pay.py": "total = 1\n", "tax.py": todos("support more regions")})
    world.run(budget=0)
    newer = world.summary

    def fail_reading_the_pull(request, proceed):
        if api_is_down and request.operation == "pulls/get":
            raise Reply(502, "Bad Gateway")
        return proceed()

    world.github.intercept = fail_reading_the_pull
    assert world.run_with(slow).status == 1
    assert (world.summary, world.threads) == (newer, [("tax.py", 1)])


@pytest.mark.parametrize(("attribute", "value"), [("state", "closed"), ("base", "release")])
def test_a_closed_or_retargeted_pull_request_is_left_alone(world, attribute, value):
    world.push({"pay.py": todos("retry on timeout")})
    payload = world.payload()
    setattr(world.pull, attribute, value)

    assert (world.run(payload=payload, budget=0).status, world.github.comments) == (1, [])


def test_a_full_checkout_in_a_subfolder_needs_no_remote(world):
    world.push({"pay.py": todos("retry on timeout")})

    assert world.run(budget=0, path="repo", env={"GITHUB_WORKSPACE": str(world.folder)}).status == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"token": ""}, "token input is empty"),
        ({"token": "ghs_first\nsecond"}, "token input has spaces"),
        ({"debt_threshold": 7}, "debt-threshold"),
        ({"event": "schedule"}, "schedule event"),
        ({"event": "merge_group"}, "not a merge_group payload"),
        ({"path": "nowhere"}, "actions/checkout"),
        ({"env": {"GITHUB_EVENT_NAME": ""}}, "GITHUB_EVENT_NAME"),
        ({"env": {"GITHUB_EVENT_PATH": "absent.json"}}, "absent.json"),
    ],
)
def test_bad_input_is_one_line_and_status_2(world, arguments, cause):
    run = world.run(**arguments)

    assert (run.status, run.log.count("\n"), run.calls) == (2, 1, [])
    assert cause in run.log
    assert "ghs_" not in run.log
