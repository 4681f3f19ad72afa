"""From entries to the findings and tallies of a report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import blake2b

from fessup.bot.globs import matcher
from fessup.bot.ledger.entries import Entry, Scores
from fessup.bot.ledger.tickets import ticket_in
from fessup.bot.report import Category, Finding, Tally
from fessup.bot.settings import Settings

_LIKELIER_THAN_NOT = 0.5


def findings(entries: Iterable[Entry], debt: Scores) -> Iterator[Finding]:
    """In the order of their paths and lines, with the removed ones last."""
    seen: Counter[str] = Counter()
    for entry in sorted(entries, key=lambda entry: (entry.status == "removed", entry.spot.position, entry.category)):
        spot, comment = entry.spot, entry.spot.comment
        identity = ascii((spot.path, entry.category, spot.words))
        seen[identity] += 1
        yield Finding(
            path=spot.path,
            line=comment.line,
            end_line=comment.end_line,
            category=entry.category,
            kind=entry.verdict.kind,
            status=entry.status,
            counted=entry.counted,
            tag=comment.tag,
            score=entry.verdict.score,
            text=comment.text,
            evidence=entry.verdict.evidence,
            fingerprint=blake2b(f"{identity}{seen[identity]}".encode(), digest_size=16).hexdigest(),
            reason=entry.reason,
            ticket=ticket_in(comment.text) if entry.category == "debt" else None,
            without=comment.without,
            admits_debt=debt.verdicts[spot].score >= _LIKELIER_THAN_NOT,
        )


def tallies(found: tuple[Finding, ...], settings: Settings) -> Iterator[Tally]:
    yield _tally(found, "debt", None, settings.budget)
    yield _tally(found, "unhelpful", None, settings.unhelpful_budget)
    yield from (_tally(found, "debt", *each) for each in settings.path_budgets)
    yield from (_tally(found, "unhelpful", *each) for each in settings.unhelpful_path_budgets)


def _tally(found: tuple[Finding, ...], category: Category, scope: str | None, budget: int | None) -> Tally:
    counts = Counter(
        finding.status
        for finding in found
        if finding.counted and finding.category == category and (scope is None or matcher((scope,))(finding.path))
    )
    return Tally(category, scope, counts["new"], counts["removed"], budget)
