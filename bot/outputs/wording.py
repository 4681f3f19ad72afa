"""What a reviewer is told about a verdict and about each kind of finding."""

from collections.abc import Callable
from typing import NamedTuple

from fessup.bot.outputs.quoting import one_line
from fessup.bot.report import Category, Finding, Report, Tally


class Kind(NamedTuple):
    category: Category
    title: str
    reason: str
    advice: str


PAY = "Do the work now, or pay off other debt in this change."
KINDS = {
    "design": Kind("debt", "Design debt", "This comment admits a workaround, a shortcut or a clean-up owed.", PAY),
    "defect": Kind("debt", "Known defect", "This comment admits that the code is wrong in some case.", PAY),
    "requirement": Kind("debt", "Unfinished work", "This comment admits that something is missing or stubbed.", PAY),
    "test": Kind("debt", "Test debt", "This comment admits that a test is missing, skipped or weak.", PAY),
    "docs": Kind("debt", "Documentation debt", "This comment admits that documentation is missing or stale.", PAY),
    "obvious": Kind(
        "unhelpful", "Obvious comment", "This comment says only what the code already says.", "Delete it, or say why."
    ),
    "dead": Kind(
        "unhelpful", "Commented-out code", "This is code that was switched off.", "Delete it: git remembers it."
    ),
    "history": Kind(
        "unhelpful",
        "Edit history",
        "This comment describes an edit, not the code as it stands.",
        "Move it to the commit message.",
    ),
    "vague": Kind(
        "unhelpful", "Vague comment", "This comment gives a reader nothing to act on.", "Add what they need to know."
    ),
}
KEEP_ADMISSION = "It also admits debt, so keep it until the work is done."


def rule_id(kind: str) -> str:
    return f"{KINDS[kind].category}/{kind}"


def most_certain_first(report: Report, *statuses: str) -> list[Finding]:
    findings = [finding for finding in report.findings if finding.status in statuses]
    return sorted(findings, key=lambda finding: (not finding.counted, -finding.score, finding.path, finding.line))


def admissions(report: Report) -> set[tuple[str, int]]:
    """Where each comment that admits debt starts. No advice may touch these, even where they are unhelpful too."""
    present = (finding for finding in report.findings if finding.status != "removed")
    return {(each.path, each.line) for each in present if each.category == "debt" or each.tag or each.admits_debt}


def explanation(finding: Finding, admitted: set[tuple[str, int]]) -> str:
    kind = KINDS[finding.kind]
    protected = finding.category == "unhelpful" and (finding.path, finding.line) in admitted
    return f"{kind.reason} {KEEP_ADMISSION if protected else kind.advice}"


def confidence(finding: Finding) -> str:
    return f"{finding.score:.0%}"


def grounds(finding: Finding, quote: Callable[[str, int], str] = one_line) -> str:
    words = ", ".join(quote(word, 40) for word in finding.evidence[:4])
    return f"Confidence {confidence(finding)}" + (f", from {words}." if words else ".")


def verdict(report: Report, quote: Callable[[str], str] = one_line) -> str:
    if report.error:
        return "Could not check everything"
    if report.over_budget:
        return f"Over budget, waived by the label {quote(report.waived_by)}" if report.waived_by else "Over budget"
    if not report.tallies:
        return "Scanned"
    if not any(finding.status == "new" for finding in report.findings):
        return "Clean"
    return "Within budget" if any(tally.budget is not None for tally in report.tallies) else "Report only"


def counts(report: Report, quote: Callable[[str], str] = one_line) -> str:
    if not report.tallies:
        debt = sum(finding.category == "debt" for finding in report.findings)
        return f"{several(debt, 'debt comment')}, {several(len(report.findings) - debt, 'unhelpful comment')}"
    return "; ".join(_count(tally, quote) for tally in report.tallies if _worth_showing(tally))


def several(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _worth_showing(tally: Tally) -> bool:
    return tally.over or (tally.scope is None and (tally.category == "debt" or tally.new > 0))


def _count(tally: Tally, quote: Callable[[str], str]) -> str:
    parts = [several(tally.new, f"new {tally.category} comment") + (f" in {quote(tally.scope)}" if tally.scope else "")]
    if tally.category == "debt" or tally.paid_off:
        parts.append(f"{tally.paid_off:,} {'paid off' if tally.category == 'debt' else 'removed'}")
    if tally.budget is not None:
        parts.append(f"budget {tally.budget:,}")
    return ", ".join(parts)
