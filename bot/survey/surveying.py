"""Adds to a report what its repository knows: links, ages, past debt and how often files change."""

import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from fessup.bot.pipeline import Overrides, scan_files, scan_revisions, settings_on_disk
from fessup.bot.repo import changes
from fessup.bot.repo.repository import GitError, Repository
from fessup.bot.report import Report
from fessup.bot.settings import Settings
from fessup.bot.survey import past
from fessup.bot.survey.facts import Sample, Survey
from fessup.bot.survey.judges import DebtOnly, Remembering
from fessup.bot.survey.links import site_of
from fessup.bot.walking import find_files
from fessup.model.progress import counting

_NO_HISTORY = "There is no git history here, so the page has no chart, hotspots, ages or links."
_SHALLOW = "This clone is shallow, so the history is cut short and older lines have no age. Run git fetch --unshallow."
_PARTIAL = "This clone is partial, so the page has no chart, hotspots or ages. Clone without --filter to get them."


def survey_paths(paths: list[Path], overrides: Overrides, most_samples: int) -> Report:
    root, files = find_files(paths)
    settings, weights = settings_on_disk(root, overrides)
    judge = Remembering(settings.device, weights)
    report = scan_files(root, files, settings, judge)
    survey = Survey(root.name, int(time.time()), _named(root, paths))
    if not (root / ".git").exists():
        return replace(report, survey=replace(survey, gaps=(_NO_HISTORY,)))
    try:
        with Repository(root) as repository:
            survey = _with_links(survey, repository, report)
            survey = _with_past(survey, repository, report, settings, DebtOnly(judge), most_samples)
    except GitError as error:
        survey = replace(survey, gaps=(f"The history could not be read: {error}",))
    return replace(report, survey=survey)


def survey_change(folder: Path, report: Report) -> Report:
    with Repository(folder) as repository:
        return replace(report, survey=_with_links(Survey(repository.root.name, int(time.time())), repository, report))


def _named(root: Path, paths: list[Path]) -> tuple[str, ...]:
    places = (path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in paths)
    names = {place.relative_to(root).as_posix() for place in places}
    return () if "." in names else tuple(sorted(names))


def _with_links(survey: Survey, repository: Repository, report: Report) -> Survey:
    commit = report.head or repository.resolve("HEAD")
    site = site_of(repository.ask("remote", "get-url", "origin") or "")
    if commit is None or site is None:
        return replace(survey, commit=commit)
    committed = None if report.head else _as_committed(repository, commit, is_check=bool(report.tallies))
    links = {}
    for finding in report.findings:
        if finding.status == "removed" and report.base:
            links[finding.fingerprint] = site.link(report.base, finding.path, finding.line)
        elif committed is None or finding.path in committed:
            links[finding.fingerprint] = site.link(commit, finding.path, finding.line)
    return replace(survey, project=site.project, commit=commit, links=links)


def _as_committed(repository: Repository, commit: str, is_check: bool) -> set[str]:
    """The files whose lines are still where the commit has them. A check may have read the index."""
    changed = changes.in_working_tree(repository, commit) + (changes.staged(repository, commit) if is_check else [])
    edited = {change.new.path for change in changed if change.new}
    return {file.path for file in changes.at_revision(repository, commit)} - edited


def _with_past(
    survey: Survey, repository: Repository, report: Report, settings: Settings, judge: DebtOnly, most_samples: int
) -> Survey:
    if survey.commit is None:
        return replace(survey, gaps=(_NO_HISTORY,))
    # Git would fetch the old files one at a time.
    if past.is_partial(repository):
        return replace(survey, gaps=(_PARTIAL,))
    commits, cut_off = past.main_line(repository, survey.commit), past.cut_off(repository, survey.commit)
    chosen = past.spread_over_time(commits, most_samples)
    revisions = (commit.id for commit in counting(chosen, "Reading the history", "commits"))
    reports = scan_revisions(repository, settings, survey.commit, revisions, judge, survey.folders)
    samples = [Sample(commit.time, commit.id, _debt(then)) for commit, then in zip(chosen, reports, strict=True)]
    if samples and samples[-1].debt != _debt(report):
        samples.append(Sample(max(survey.time, samples[-1].time), None, _debt(report)))
    return replace(
        survey,
        samples=tuple(samples),
        written=past.written(repository, report.findings, cut_off),
        churn=None if survey.commit in cut_off else past.churn(repository, commits[-1]),
        gaps=(_SHALLOW,) if cut_off else (),
    )


def _debt(report: Report) -> Counter[str]:
    return Counter(finding.kind for finding in report.findings if finding.category == "debt")
