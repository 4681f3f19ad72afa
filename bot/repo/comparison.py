"""Chooses the two states that a check compares."""

from dataclasses import dataclass

from fessup.bot.files import Change
from fessup.bot.repo import changes, history
from fessup.bot.repo.repository import Repository
from fessup.model.errors import FessupError

_UNRELATED = "The change shares no history with its base, so the two were compared as they are."


@dataclass(frozen=True, slots=True)
class Comparison:
    tip: str
    """Where settings come from."""
    base: str
    head: str | None
    changes: list[Change]
    elsewhere: tuple[str, ...] = ()
    """Commits whose own work since `base` is not this change's: the tip, and whatever is being merged in."""
    notes: tuple[str, ...] = ()


def of_commits(repository: Repository, tip: str, head: str, merge_base: str | None = None) -> Comparison:
    fork = history.fetch_commit(repository, merge_base) if merge_base else history.merge_base(repository, tip, head)
    base = fork or tip
    history.fetch_contents(repository, base, head)
    return Comparison(tip, base, head, changes.between(repository, base, head), (tip,), () if fork else (_UNRELATED,))


def as_asked(repository: Repository, base_name: str | None, head_name: str | None, staged: bool) -> Comparison:
    if head_name is not None:
        head = history.find_commit(repository, head_name)
        return of_commits(repository, _tip(repository, base_name), head)
    if not staged and repository.ask("rev-parse", "--is-inside-work-tree") != "true":
        raise FessupError("There is no working tree here. Run this in a checkout, or name a commit with --head.")
    list_changes = changes.staged if staged else changes.in_working_tree
    current = repository.resolve("HEAD")
    if current is None:
        tip = repository.empty_tree() if base_name is None else history.find_commit(repository, base_name)
        return Comparison(tip, tip, None, list_changes(repository, tip))
    tip = current if staged and base_name is None else _tip(repository, base_name)
    fork = current if tip == current else history.merge_base(repository, tip, current)
    merging = repository.resolve("MERGE_HEAD")
    base, elsewhere = fork or tip, (tip, merging) if merging else (tip,)
    history.fetch_contents(repository, base)
    return Comparison(tip, base, None, list_changes(repository, base), elsewhere, () if fork else (_UNRELATED,))


def _tip(repository: Repository, name: str | None) -> str:
    return history.default_base(repository) if name is None else history.find_commit(repository, name)
