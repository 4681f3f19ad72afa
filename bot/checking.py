"""What one comparison adds and removes."""

from collections.abc import Iterator
from functools import partial

from fessup.bot import settings as settings_file
from fessup.bot.attributes import marking_lines
from fessup.bot.files import (
    FILES_WORTH_A_BAR,
    MAX_COMMENT_CHARACTERS,
    MAX_FILE_BYTES,
    MAX_FILE_TOKENS,
    Change,
    size_limit,
)
from fessup.bot.judge import Judge
from fessup.bot.ledger import totals
from fessup.bot.ledger.entries import Entry, enter, waive, waive_found
from fessup.bot.ledger.matching import match
from fessup.bot.ledger.tickets import ticket_in
from fessup.bot.ledger.untouched import untouched
from fessup.bot.reading import Reading, read_changes, read_unseen
from fessup.bot.repo import changes, hunks
from fessup.bot.repo.comparison import Comparison
from fessup.bot.repo.repository import Repository
from fessup.bot.report import Finding, Report, Skipped
from fessup.bot.scoring import score, suppressions
from fessup.bot.settings import Settings
from fessup.bot.skip import COMMENT_TOO_LONG, INVALID_NOTEBOOK, TOO_LARGE, WRONG_ENCODING, Rules
from fessup.model.progress import counting


def check_comparison(repository: Repository, settings: Settings, comparison: Comparison, judge: Judge) -> Report:
    notes = (*comparison.notes, *_pending_settings(repository, comparison))
    rules = Rules(settings, partial(repository.read_file, comparison.tip))
    numbered = enumerate(counting(comparison.changes, "Reading", "files", FILES_WORTH_A_BAR))
    reading = read_changes(numbered, repository.read, rules, settings.tags)
    pairs = match(reading.old, reading.new)
    scores = score([*reading.old, *reading.new], judge, settings)

    entries = enter(pairs, scores)
    _waive_skipped(entries, reading, repository, settings)
    _waive_others_work(entries, comparison, repository, rules, settings)
    _waive_debt(entries, reading, settings)

    findings = tuple(totals.findings(entries, scores[0]))
    suppressed = (
        each for old, new in pairs if new for each in suppressions(new, scores, not (old and old.is_suppressed))
    )
    return Report(
        findings=findings,
        model=judge.name,
        tallies=tuple(totals.tallies(findings, settings)),
        skipped=tuple(sorted(reading.skipped, key=lambda each: each.path)),
        suppressed=tuple(sorted(suppressed, key=lambda each: (each.path, each.line))),
        notes=(*notes, *_newly_skipped(reading.hidden)),
        base=comparison.base,
        head=comparison.head,
        added_lines=_anchors(repository, comparison, findings),
        error=_refusal(reading.refused) if settings.has_budget and reading.refused else None,
    )


def _waive_skipped(entries: list[Entry], reading: Reading, repository: Repository, settings: Settings) -> None:
    if reading.unseen and (sought := [entry.spot for entry in entries if entry.counted]):
        unseen = read_unseen(reading, sought, repository.read, settings.tags)
        waive_found(entries, "new", unseen.old, "the comment was there before, in a skipped file")
        waive_found(entries, "removed", unseen.new, "the comment is still there, in a skipped file")


def _waive_others_work(
    entries: list[Entry], comparison: Comparison, repository: Repository, rules: Rules, settings: Settings
) -> None:
    """A squashed or cherry-picked commit is in the branch and on the base, though their merge base has neither."""
    numbers = {file.path: number for number, change in enumerate(comparison.changes) for file in change if file}
    for commit in dict.fromkeys(comparison.elsewhere):
        if commit == comparison.base or not any(entry.counted for entry in entries):
            continue
        theirs = (
            (numbers[ours[0]], change)
            for change in changes.between(repository, comparison.base, commit)
            if (ours := [file.path for file in change if file and file.path in numbers])
        )
        reading = read_changes(theirs, repository.read, rules, settings.tags)
        branch = "the base branch" if commit == comparison.tip else "the branch being merged"
        waive_found(entries, "new", reading.new, f"{branch} already has it")
        waive_found(entries, "removed", reading.old, f"{branch} already removed it")


def _waive_debt(entries: list[Entry], reading: Reading, settings: Settings) -> None:
    debt = [entry for entry in entries if entry.category == "debt" and entry.counted]
    old = {each.file: each.old_code for each in reading.differences if each.old_code is not None}
    new = {each.file: each.new_code for each in reading.differences if each.new_code is not None}
    removed = [entry.spot for entry in debt if entry.status == "removed"]
    waive(debt, untouched(removed, old, new), "only the comment went, and its code is untouched")
    if settings.ticket_is_free:
        tracked = {entry.spot for entry in debt if ticket_in(entry.spot.comment.text)}
        waive(debt, tracked, "debt that cites a ticket is free")


def _anchors(
    repository: Repository, comparison: Comparison, findings: tuple[Finding, ...]
) -> dict[str, tuple[range, ...]]:
    if comparison.head is None:
        return {}
    paths = {finding.path for finding in findings if finding.status == "new"}
    relevant = [change for change in comparison.changes if change.new and change.new.path in paths]
    return hunks.added_lines(repository, comparison.base, comparison.head, relevant)


def _newly_skipped(hidden: list[Skipped]) -> Iterator[str]:
    if hidden:
        path, reason = hidden[0].path, hidden[0].reason
        more = f", and {len(hidden) - 1} more" if len(hidden) > 1 else ""
        yield f"This change makes fessup skip what it checked before: {path} ({reason}){more}."


def _refusal(refused: list[Skipped]) -> str:
    path, reason = refused[0].path, refused[0].reason
    limit = f"{size_limit(path) // 1_000_000} MB or {MAX_FILE_TOKENS:,} tokens"
    cause, fix = {
        TOO_LARGE: (f"is or was past the limit of {limit}", "Split the file"),
        COMMENT_TOO_LONG: (f"has a comment of more than {MAX_COMMENT_CHARACTERS:,} characters", "Split the file"),
        INVALID_NOTEBOOK: ("is not a valid notebook", "Save it again from Jupyter"),
        WRONG_ENCODING: ("is in UTF-32, or in UTF-16 with no byte-order mark", "Save it as UTF-8"),
    }[reason]
    more = f" (and {len(refused) - 1} more)" if len(refused) > 1 else ""
    return f"{path}{more} {cause}, so the budget cannot be checked. {fix}, or add it to `exclude`."


def _pending_settings(repository: Repository, comparison: Comparison) -> Iterator[str]:
    """Also refuses settings that would break every check after this one."""
    after: dict[str, bytes | None] = {}
    for change in filter(_is_about_settings, comparison.changes):
        if change.old:
            after.setdefault(change.old.path, None)
        if change.new and change.new.kind == "file":
            after[change.new.path] = repository.read(change.new, MAX_FILE_BYTES)
    before = partial(repository.read_file, comparison.base)
    if after.keys() & settings_file.FILES:
        proposed = settings_file.load(lambda path: after[path] if path in after else before(path))
        if proposed != settings_file.load_if_valid(before):
            yield "This change edits fessup's settings. The new ones will apply only after it is merged."
    attributes = after.keys() - settings_file.FILES
    if any(marking_lines(after[path]) != marking_lines(before(path)) for path in attributes):
        yield "This change edits what .gitattributes marks to be skipped. That will apply only after it is merged."


def _is_about_settings(change: Change) -> bool:
    return any(file.path in settings_file.FILES or file.path.endswith(".gitattributes") for file in change if file)
