"""Marks the unhelpful comments that also admit debt, so that no advice is against the admission."""

from dataclasses import replace

from fessup.bot.comments.comment import Comment
from fessup.bot.judge import Judge
from fessup.bot.report import Report

LIKELIER_THAN_NOT = 0.5


def with_admissions(report: Report, judge: Judge) -> Report:
    """A debt finding is not enough to go by: a raised threshold or an ignored kind hides it, and the debt remains."""
    unhelpful = [
        each for each in report.findings if each.category == "unhelpful" and each.status in ("new", "existing")
    ]
    untagged = [each for each in unhelpful if not each.tag]
    verdicts = judge.debt([Comment(each.line, each.end_line, each.text, code="") for each in untagged])
    admitting = (each for each, verdict in zip(untagged, verdicts, strict=True) if verdict.score >= LIKELIER_THAN_NOT)
    return replace(report, admissions=frozenset((each.path, each.line) for each in admitting))
