"""Which two revisions an event asks about, and which pull request they belong to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from fessup.bot.github.api import Api
from fessup.bot.github.job import Job
from fessup.model.errors import FessupError

EVENTS = "pull_request, pull_request_target, merge_group, push or workflow_run"
QUEUE_BRANCH = re.compile(r"/pr-(\d+)-[0-9a-f]+$")


@dataclass(frozen=True, slots=True)
class Change:
    base: str
    """A commit id, or a branch as `refs/heads/NAME`: a payload's `base.sha` can be older than the branch's tip."""
    head: str
    number: int | None = None
    labels: tuple[str, ...] | None = None
    """As they were at the event, for when the API cannot say what they are now."""
    may_be_read_only: bool = False
    has_verdict: bool = True
    gets_summary: bool = False
    gets_threads: bool = False
    gets_check_run: bool = False
    gets_annotations: bool = True


@dataclass(frozen=True, slots=True)
class Pull:
    """A pull request as it is now, which may be later than the event."""

    base: str
    head: str
    labels: tuple[str, ...]
    is_open: bool
    has_review_comments: bool


def find_change(job: Job, api: Api) -> Change | None:
    """None when there is rightly nothing to check."""
    try:
        match job.event_name:
            case "pull_request" | "pull_request_target":
                return _opened(job)
            case "merge_group":
                return _queued(job.event["merge_group"])
            case "push":
                return _pushed(job.event)
            case "workflow_run":
                return _followed(job.event["workflow_run"], api)
    except (KeyError, TypeError) as error:
        raise FessupError(f"The event is not a {job.event_name} payload ({error}). Check GITHUB_EVENT_PATH.") from None
    raise FessupError(f"A {job.event_name} event has no change to check. Run fessup on {EVENTS}.")


def read_pull(api: Api, number: int) -> Pull | None:
    def read(_: bool) -> Pull:
        pull = api.call("GET", f"pulls/{number}")
        change = _change_of(pull)
        return Pull(change.base, change.head, change.labels or (), pull["state"] == "open", pull["review_comments"] > 0)

    return api.attempt("read the pull request and its labels", "pull-requests: read", read)


def read_labels(api: Api, change: Change, number: int) -> tuple[str, ...]:
    """The labels decide a verdict, so a second source stands behind the first."""

    def read(_: bool) -> tuple[str, ...]:
        return tuple(label["name"] for label in api.pages(f"issues/{number}/labels"))

    labels = api.attempt("read the labels", "pull-requests: read", read)
    if labels is not None:
        return labels
    if change.labels is not None:
        return change.labels
    pull = read_pull(api, number)
    return pull.labels if pull else ()


def _change_of(pull: Mapping[str, Any]) -> Change:
    labels = tuple(label["name"] for label in pull.get("labels", ()))
    return Change(f"refs/heads/{pull['base']['ref']}", pull["head"]["sha"], pull["number"], labels, gets_summary=True)


def _opened(job: Job) -> Change:
    pull = job.event["pull_request"]
    is_fork = _home(pull["head"]) != _home(pull["base"])
    may_be_read_only = job.actor == "dependabot[bot]" or (is_fork and job.event_name == "pull_request")
    return replace(_change_of(pull), may_be_read_only=may_be_read_only, gets_threads=True, gets_check_run=True)


def _queued(group: Mapping[str, Any]) -> Change:
    # The group's parent holds the entries ahead of this one, so each pull request answers only for itself.
    found = QUEUE_BRANCH.search(group["head_ref"])
    return Change(group["base_sha"], group["head_sha"], int(found[1]) if found else None, gets_check_run=True)


def _pushed(push: Mapping[str, Any]) -> Change | None:
    if not push["after"].strip("0"):
        return None
    default = f"refs/heads/{push['repository']['default_branch']}"
    # After a rebase, the way from `before` runs through other people's commits.
    starts_afresh = not push["before"].strip("0") or (push.get("forced") and push["ref"] != default)
    return Change(default if starts_afresh else push["before"], push["after"], has_verdict=False)


def _followed(run: Mapping[str, Any], api: Api) -> Change | None:
    """Takes only the commit from the run that finished. The pull request comes from the API, the findings from git."""
    if run["event"] != "pull_request" or not run["head_repository"]:
        return None
    home = run["head_repository"]["full_name"]

    def find(_: bool) -> list[Change]:
        pulls = api.pages("pulls", state="open", head=f"{home.partition('/')[0]}:{run['head_branch']}")
        return [_change_of(p) for p in pulls if (_home(p["head"]), p["head"]["sha"]) == (home, run["head_sha"])]

    changes = api.attempt("find the pull request", "pull-requests: read", find)
    if changes is None:
        raise FessupError("Could not find the pull request, so nothing was checked. The warning above has the cause.")
    # The fork's own job has annotated the lines already.
    return replace(changes[0], gets_annotations=False) if changes else None


def _home(side: Mapping[str, Any]) -> str | None:
    return side["repo"]["full_name"] if side["repo"] else None
