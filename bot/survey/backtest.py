"""Replays the last merged changes, to show what each budget would have done."""

import sys
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from fessup.bot import chosen_model
from fessup.bot.checking import check_comparison
from fessup.bot.judge import Judge
from fessup.bot.pipeline import Overrides, settings_on_disk
from fessup.bot.repo import changes, history
from fessup.bot.repo.comparison import Comparison
from fessup.bot.repo.repository import Repository
from fessup.bot.report import Category, Tally
from fessup.bot.settings import FILES, Settings, load, load_if_valid
from fessup.bot.survey import past
from fessup.bot.survey.judges import Remembering
from fessup.model.errors import FessupError
from fessup.model.progress import counting
from fessup.model.weights_folder import Weights

_DEEPEN = "Run `git fetch --unshallow` for the rest."


@dataclass(frozen=True, slots=True)
class Replay:
    commit: str
    parent: str
    date: str
    subject: str
    tallies: tuple[Tally, ...] = ()
    error: str | None = None

    def net(self, category: Category) -> int:
        return next(tally.net for tally in self.tallies if tally.category == category and tally.scope is None)

    @property
    def over_budget(self) -> bool:
        return any(tally.over for tally in self.tallies)


@dataclass(frozen=True, slots=True)
class Backtest:
    tip: str
    model: str
    settings: Settings
    replays: tuple[Replay, ...]
    """Newest first."""
    notes: tuple[str, ...]

    @property
    def checked(self) -> list[Replay]:
        return [replay for replay in self.replays if replay.error is None]

    def failures(self, category: Category, budget: int) -> int:
        return sum(replay.net(category) > budget for replay in self.checked)


def backtest(folder: Path, overrides: Overrides, branch: str | None, last: int) -> Backtest:
    if last == 0:
        raise FessupError("There is nothing to replay with --last 0. Give 1 or more.")
    with Repository(folder) as repository:
        tip = history.default_base(repository) if branch is None else history.find_commit(repository, branch)
        settings, weights = _settings(repository, tip, overrides)
        merged = _merged(repository, tip, last)
        is_cut_short = len(merged) < last and bool(past.cut_off(repository, tip))
        if not merged:
            advice = _DEEPEN if is_cut_short else "Name a branch that has more with --base."
            raise FessupError(f"There is no change to replay: this clone has one commit of the branch. {advice}")
        judge = Remembering(settings.device, weights)
        replay = partial(_replay, repository, settings, tip, judge)
        replays = tuple(map(replay, counting(merged, "Replaying", "changes")))
    if all(each.error for each in replays):
        raise FessupError(f"No change could be checked. {replays[0].error}")
    notes = (f"This shallow clone has only {len(merged)} of the last {last} changes. {_DEEPEN}",)
    return Backtest(tip, judge.name, settings, replays, notes if is_cut_short else ())


def _settings(repository: Repository, tip: str, overrides: Overrides) -> tuple[Settings, Weights]:
    """Those of the working tree, so that settings can be tried before they are committed."""
    if repository.ask("rev-parse", "--is-inside-work-tree") == "true":
        return settings_on_disk(repository.root, overrides)
    settings = load(partial(repository.read_file, tip), overrides)
    return settings, chosen_model.at_commit(repository, tip, settings.model)


def _merged(repository: Repository, tip: str, last: int) -> list[Replay]:
    """Against its first parent, a merge commit and a squashed one alike hold all that their change brought."""
    which = ("--first-parent", "--min-parents=1", f"--max-count={min(last, 10**9)}", tip)
    listed = repository.run("rev-list", "--encoding=UTF-8", "--format=%P%x00%cs%x00%s%x00%b%x00", *which, "--")
    fields = iter(listed.decode(errors="replace").split("\0")[:-1])
    return [
        Replay(ids.split()[1], ids.split()[2], date, _title(subject, body))
        for ids, date, subject, body in zip(fields, fields, fields, fields, strict=True)
    ]


def _title(subject: str, body: str) -> str:
    """GitHub puts a pull request's title in the body of its merge commit."""
    if subject.startswith("Merge pull request #") and body.strip():
        return f"{body.strip().splitlines()[0]} ({subject.split()[3]})"
    return subject


def _replay(repository: Repository, settings: Settings, tip: str, judge: Judge, merged: Replay) -> Replay:
    # Only under a budget does a check refuse a change that it could not read in full.
    budgeted = settings if settings.has_budget else replace(settings, budget=sys.maxsize)
    history.fetch_contents(repository, merged.parent, merged.commit)
    changed = changes.between(repository, merged.parent, merged.commit)
    edits_settings = any(file.path in FILES for change in changed for file in change if file)
    if edits_settings and load_if_valid(partial(repository.read_file, merged.commit)) is None:
        return replace(merged, error="It left fessup's settings invalid.")
    report = check_comparison(repository, budgeted, Comparison(tip, merged.parent, merged.commit, changed), judge)
    return replace(merged, tallies=report.tallies, error=report.error)
