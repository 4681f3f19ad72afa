"""Each fault, at each call in turn."""

from copy import deepcopy
from functools import cache
from itertools import count

import pytest
from fake import STRANGER
from loopback import HangUp, Reply
from world import many_todos, todos

from fessup.bot.github import action, api

STATE = ("comments", "review_comments", "reviews", "check_runs", "calls", "write_times", "clock", "blocked_until")


def refuse(status, body):
    def fault(github, proceed):
        raise Reply(status, body)

    return fault


def throttle(status, seconds, body, headers):
    return lambda github, proceed: github.throttle(status, seconds, body, headers)


def hang_up(github, proceed):
    raise HangUp


def lose_reply(failure):
    def fault(github, proceed):
        proceed()
        failure(github, proceed)

    return fault


# For each: the fault, what the warning must name, and whether it passes if tried again.
FAULTS = {
    "401": (refuse(401, "Bad credentials"), "token", False),
    "403": (refuse(403, "Resource not accessible by integration"), "permission `", False),
    "404": (refuse(404, "Not Found"), "permission `", False),
    "422": (refuse(422, {"message": "Unprocessable", "errors": ["Line could not be resolved"]}), "resolved", False),
    "422 abuse": (throttle(422, 60, {"message": "Failed", "errors": [{"code": "abuse"}]}, {}), "rate limit", True),
    "429": (throttle(429, 7, "Slow down", {"Retry-After": 7}), "rate limit", True),
    "429 for an hour": (throttle(429, 3600, "Slow down", {"Retry-After": 3600}), "rate limit", False),
    "502": (refuse(502, b"<html>Bad Gateway</html>"), "502", True),
    "dropped": (hang_up, "connection", True),
    "reply lost": (lose_reply(hang_up), "connection", True),
    "500 after writing": (lose_reply(refuse(500, "Server Error")), "500", True),
}


@pytest.fixture
def rerun(world, monkeypatch):
    """Runs from the same state each time. The change is checked once: no fault here can reach that part."""

    def prepare(**inputs):
        state = deepcopy({name: getattr(world.github, name) for name in STATE})
        checkout, payload, check, jobs = world.checkout("main"), world.payload(), action._check, []
        checked = cache(lambda change: check(jobs[0], change))
        monkeypatch.setattr(action, "_check", lambda job, change: jobs.append(job) or checked(change))

        def run(intercept):
            vars(world.github).update(deepcopy(state), intercept=intercept, quota=1000)
            return world.run(payload=payload, checkout=checkout, **inputs)

        return run

    return prepare


def shown(world):
    bodies = [comment["body"].partition("\n")[2] for comment in world.github.comments]
    return bodies, sorted(world.threads), [sorted(map(str, run["annotations"])) for run in world.github.check_runs]


def first_push(world):
    world.push({"pay.py": many_todos(57)})
    return {"budget": 0}


def later_push(world):
    world.push({"old.py": todos("retry on timeout"), "kept.py": todos("log every refund")})
    world.run(budget=0)
    world.github.check_runs.clear()
    world.github.add(world.github.comments, STRANGER, world.summary)
    world.push({"old.py": None, "pay/new.py": todos("support more regions")})
    return {"path_budgets": "pay/=0"}


@pytest.mark.parametrize("scene", [first_push, later_push])
def test_each_fault_at_each_call(world, rerun, scene):
    run = rerun(**scene(world))
    healthy = run(lambda request, proceed: proceed())
    expected = shown(world)
    assert len(healthy.calls) >= 7

    for position, call in enumerate(healthy.calls):
        for name, (fault, cause, passes) in FAULTS.items():
            if (name, call) == ("404", "pulls/delete-review-comment"):
                continue
            turns, case = count(), f"{name} at {call}"

            def intercept(request, proceed, turns=turns, position=position, fault=fault):
                return fault(world.github, proceed) if next(turns) == position else proceed()

            result = run(intercept)

            assert (result.status, result.job_summary) == (1, healthy.job_summary), case
            assert result.outputs["verdict"] == "failed", case
            assert any(cause in warning for warning in result.warnings), case
            assert world.github.clock <= api.PATIENCE_SECONDS, case
            if passes:
                assert (shown(world), result.annotated) == (expected, []), case
                continue
            summaries, threads, checks = shown(world)
            assert (len(summaries) <= len(expected[0]), len(set(threads)), len(checks) <= 1) == (
                True,
                len(threads),
                True,
            )
            assert threads or result.annotated or any(checks), case
            if "hour" not in name:
                assert checks or call == "checks/create", case
                assert summaries == expected[0] or call.startswith(("issues/", "graphql")), case


@pytest.mark.parametrize("name", ["429", "422 abuse", "502", "dropped", "reply lost"])
def test_a_lasting_fault_ends_in_bounded_time(world, rerun, name):
    fault, cause, _ = FAULTS[name]
    result = rerun(**first_push(world))(lambda request, proceed: fault(world.github, proceed))

    assert (result.status, len(result.annotated), "Over budget" in result.job_summary) == (1, 9, True)
    assert cause in result.warnings[-1]
    assert world.github.clock <= api.PATIENCE_SECONDS
    assert len(world.github.check_runs) <= 1


def test_a_spent_quota_is_not_waited_for(world):
    world.push({"pay.py": todos("retry on timeout")})
    world.github.quota = 0
    run = world.run(budget=0)

    assert (run.status, run.calls, run.annotated, world.github.clock) == (1, ["pulls/get"], [("pay.py", 1)], 0)


def test_the_waiver_holds_when_the_api_is_down(world):
    world.pull.labels, world.github.permissions = ["debt-accepted"], {}
    world.push({"pay.py": todos("retry on timeout")})

    assert world.run(budget=0).outputs["verdict"] == "waived"


def test_a_reply_that_is_not_githubs_is_survived(world):
    world.push({"pay.py": todos("retry on timeout")})
    world.github.intercept = lambda request, proceed: (200, b"<html>Sign in to the proxy</html>", {})
    run = world.run(budget=0)

    assert (run.status, run.annotated) == (1, [("pay.py", 1)])
    assert "made no sense" in run.warnings[0]
