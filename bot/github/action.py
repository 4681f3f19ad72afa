"""`fessup action`: check the event's change, then tell everyone who can be told."""

import sys
from collections.abc import Mapping
from dataclasses import replace

from fessup.bot.comments.decode import decode
from fessup.bot.github import annotations, results, runner, summary, threads
from fessup.bot.github.api import MAX_BODY_BYTES, Api
from fessup.bot.github.change import Change, Pull, find_change, read_labels, read_pull
from fessup.bot.github.job import Job, read_job
from fessup.bot.github.notes import Note, Place, notes_for
from fessup.bot.outputs import wording
from fessup.bot.pipeline import Repository, check, fetch_commit, load_settings
from fessup.bot.report import Report
from fessup.bot.settings import Settings
from fessup.model.errors import FessupError


def run(environ: Mapping[str, str]) -> int:
    try:
        return _run(read_job(environ))
    except FessupError as error:
        # The message may quote a branch or a path, so it cannot go to the log as it is.
        runner.command("error", str(error), to=sys.stderr)
        return 2


def _run(job: Job) -> int:
    api = Api(job)
    change = find_change(job, api)
    if change is None:
        runner.say("Nothing to check: the branch was deleted, or no open pull request ends at this commit.")
        return 0
    api.may_be_read_only = change.may_be_read_only
    settings, template, report = _check(job, change)

    # Read after the check, so that a push or a label that came meanwhile is seen.
    pull = read_pull(api, change.number) if change.number and change.gets_summary else None
    if report.over_budget and change.number:
        report = _waive(report, settings.waiver_label, pull.labels if pull else read_labels(api, change, change.number))

    page = results.Page(job, settings, report, template, waivable=change.number is not None)
    text = page.within(MAX_BODY_BYTES - summary.MARKER_BYTES)
    results.leave(job, report, page)

    notes = notes_for(report, settings.inline) if change.gets_annotations else []
    threaded = _converse(api, job, change, pull, settings, report, text, notes) if change.gets_summary else []
    notes = [note for note in notes if not note.place.touches(threaded)]
    if change.gets_check_run:
        notes = annotations.post_check_run(api, change.head, settings.name, report, text, notes)
    annotations.log(notes)
    if not report.passed:
        runner.command("error", report.error or f"{wording.verdict(report)}: {wording.counts(report)}.")
    return report.exit_status


def _check(job: Job, change: Change) -> tuple[Settings, str | None, Report]:
    if not (job.checkout / ".git").exists():
        raise FessupError(
            f"{job.checkout} is not a git repository. Add an actions/checkout step, or set the path input."
        )
    with Repository(job.checkout, job.token, job.server_url) as repository:
        tip, head = _base_tip(repository, change.base), fetch_commit(repository, change.head)
        settings = load_settings(repository, tip, job.inputs, head)
        if not change.has_verdict:
            settings = replace(settings, budget=None, unhelpful_budget=None, path_budgets=(), unhelpful_path_budgets=())
        template = _template(repository, tip, settings.template) if settings.template else None
        return settings, template, check(repository, settings, tip, head)


def _base_tip(repository: Repository, base: str) -> str:
    try:
        return fetch_commit(repository, base)
    except FessupError:
        tip = repository.resolve(base.replace("refs/heads/", "refs/remotes/origin/", 1)) or repository.resolve(base)
        if tip is None:
            raise
        runner.say(f"The remote could not say where {base} is now, so the checkout's own copy was used.")
        return tip


def _template(repository: Repository, tip: str, path: str) -> str | None:
    source = None if ".." in path.split("/") else repository.read_file(tip, path)
    if source is None:
        runner.warn(f"The template {path} is not on the base branch, so the usual one was used. Merge it first.")
    return None if source is None else decode(source)


def _waive(report: Report, label: str, labels: tuple[str, ...]) -> Report:
    return replace(report, waived_by=label) if label.casefold() in map(str.casefold, labels) else report


def _converse(
    api: Api,
    job: Job,
    change: Change,
    pull: Pull | None,
    settings: Settings,
    report: Report,
    text: str,
    notes: list[Note],
) -> list[Place]:
    """Posts the summary and the threads. Returns the places that have a thread."""
    is_current = pull is None or (pull.is_open and (pull.base, pull.head) == (change.base, change.head))
    earlier = summary.post(api, change, job.run_id, settings.name, text, _is_news(report)) if is_current else None
    if not is_current or earlier is summary.Earlier.NEWER_SUMMARY:
        runner.say("The pull request has moved on since this run began, so its comments were left as they are.")
        return []
    is_untouched = earlier is summary.Earlier.NOTHING and pull is not None and not pull.has_review_comments
    if not change.gets_threads or report.error or (is_untouched and not any(note.wants_thread for note in notes)):
        return []
    return threads.sync(api, change, settings.name, notes)


def _is_news(report: Report) -> bool:
    adds_something = any(each.status == "new" for each in report.findings) or any(s.added for s in report.suppressed)
    return adds_something or bool(report.notes) or not report.passed
