"""The ways in: from revisions or paths to a Report.

with Repository(workspace, token, server) as repository:
    tip, head = fetch_commit(repository, "refs/heads/main"), fetch_commit(repository, head_id)
    settings = load_settings(repository, tip, {"budget": "3"}, head)
    report = check(repository, settings, tip, head)
    return report.exit_status
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from fessup.bot import chosen_model
from fessup.bot.checking import check_comparison
from fessup.bot.files import Change, File, read_from_disk, read_if_present
from fessup.bot.judge import Judge
from fessup.bot.repo import changes, comparison
from fessup.bot.repo.history import fetch_commit
from fessup.bot.repo.repository import Repository
from fessup.bot.report import Report
from fessup.bot.scanning import Scanner
from fessup.bot.settings import FILES, Settings, load
from fessup.bot.skip import Rules
from fessup.bot.walking import find_files
from fessup.model.errors import FessupError
from fessup.model.weights_folder import Weights

__all__ = [
    "Repository",
    "check",
    "check_local",
    "fetch_commit",
    "load_settings",
    "scan_files",
    "scan_paths",
    "scan_revisions",
    "settings_on_disk",
]

Overrides = Mapping[str, str]
"""Settings by their public names, as flags and inputs give them: {"unhelpful-budget": "3"}."""


def load_settings(repository: Repository, tip: str, overrides: Overrides, head: str | None = None) -> Settings:
    """The settings at the tip of the base branch. Given `head`, a change that only repairs them is let through."""
    return _at_tip(
        repository, tip, overrides, lambda: comparison.of_commits(repository, tip, head).changes if head else []
    )


def check(
    repository: Repository,
    settings: Settings,
    tip: str,
    head: str,
    merge_base: str | None = None,
    judge: Judge | None = None,
) -> Report:
    """What `head` adds since it forked from `tip`. A known merge base is fetched alone, which spares the history."""
    return _check(repository, settings, comparison.of_commits(repository, tip, head, merge_base), judge)


def check_local(folder: Path, overrides: Overrides, base: str | None, head: str | None, staged: bool) -> Report:
    with Repository(folder) as repository:
        compared = comparison.as_asked(repository, base, head, staged)
        settings = _at_tip(repository, compared.tip, overrides, lambda: compared.changes)
        return _check(repository, settings, compared)


def scan_paths(paths: list[Path], overrides: Overrides) -> Report:
    root, files = find_files(paths)
    settings, weights = settings_on_disk(root, overrides)
    return scan_files(root, files, settings, Judge(settings.device, weights))


def settings_on_disk(root: Path, overrides: Overrides) -> tuple[Settings, Weights]:
    settings = load(partial(read_if_present, root), overrides)
    return settings, chosen_model.on_disk(root, settings.model)


def scan_files(root: Path, files: list[File], settings: Settings, judge: Judge) -> Report:
    rules = Rules(settings, partial(read_if_present, root))
    return Scanner(settings, rules, partial(read_from_disk, root), judge).scan(files)


def scan_revisions(
    repository: Repository,
    settings: Settings,
    tip: str,
    revisions: Iterable[str],
    judge: Judge | None = None,
    under: tuple[str, ...] = (),
) -> Iterator[Report]:
    """One report for each commit, all under the skip rules of `tip`. A file that did not change is not read again."""
    rules = Rules(settings, partial(repository.read_file, tip))
    judge = judge or Judge(settings.device, chosen_model.at_commit(repository, tip, settings.model))
    scanner = Scanner(settings, rules, repository.read, judge)
    prefixes = tuple(f"{path}/" for path in under) or ("",)
    for revision in revisions:
        files = changes.at_revision(repository, revision)
        yield scanner.scan([file for file in files if f"{file.path}/".startswith(prefixes)], revision)


def _check(
    repository: Repository, settings: Settings, compared: comparison.Comparison, judge: Judge | None = None
) -> Report:
    if judge is None:
        weights, notes = chosen_model.for_change(repository, compared, settings.model)
        judge, compared = Judge(settings.device, weights), replace(compared, notes=(*compared.notes, *notes))
    return check_comparison(repository, settings, compared, judge)


def _at_tip(repository: Repository, tip: str, overrides: Overrides, changed: Callable[[], list[Change]]) -> Settings:
    without_file = load(lambda path: None, overrides)
    try:
        return load(partial(repository.read_file, tip), overrides, " on the base branch")
    except FessupError:
        # Otherwise a required check would block the very change that repairs the settings.
        paths = {file.path for change in changed() for file in change if file}
        if paths and paths.issubset(FILES):
            return without_file
        raise
