"""From revisions to a Report.

with Repository(workspace, token, server) as repository:
    tip, head = fetch_commit(repository, "refs/heads/main"), fetch_commit(repository, head_id)
    settings = load_settings(repository, tip, {"budget": "3"})
    template = repository.read_file(tip, "summary.md.j2")
    report = check(repository, settings, tip, head)
    return report.exit_status
"""

from collections.abc import Mapping
from functools import partial

from fessup.bot.repo.history import fetch_commit
from fessup.bot.repo.repository import Repository
from fessup.bot.report import Report
from fessup.bot.settings import Settings, load

__all__ = ["Repository", "check", "fetch_commit", "load_settings"]


def load_settings(repository: Repository, tip: str, overrides: Mapping[str, str] | None = None) -> Settings:
    """The settings at the tip of the base branch, under overrides such as {"unhelpful-budget": "3"}."""
    return load(partial(repository.read_file, tip), overrides, " on the base branch")


def check(repository: Repository, settings: Settings, tip: str, head: str, merge_base: str | None = None) -> Report:
    """What `head` adds since it forked from `tip`. A known merge base is fetched alone, which spares the history."""
    raise NotImplementedError
