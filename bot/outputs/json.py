"""The report for programs."""

import json
import re
from dataclasses import asdict

from fessup.bot import __version__
from fessup.bot.report import Finding, Report


def render(report: Report) -> str:
    document = {
        "version": 1,
        "passed": report.passed,
        "error": report.error,
        "waived_by": report.waived_by,
        "fessup": __version__,
        "model": report.model,
        "base": report.base,
        "head": report.head,
        "tallies": [asdict(tally) | {"net": tally.net, "over": tally.over} for tally in report.tallies],
        "findings": [_finding(finding) for finding in report.findings],
        "skipped": [asdict(skipped) for skipped in report.skipped],
        "suppressed": [asdict(suppressed) for suppressed in report.suppressed],
        "notes": report.notes,
    }
    return dumps(document)


def dumps(document: object) -> str:
    """CI runners take ##[...] anywhere in a log for a command. The escape reads back as the same text."""
    return re.sub(r"(?i)(##(?:vso)?)\[", r"\1\\u005b", json.dumps(document, indent=2)) + "\n"


def _finding(finding: Finding) -> dict[str, object]:
    shown = {name: getattr(finding, name) for name in Finding.__slots__ if name not in ("without", "admits_debt")}
    return shown | {"score": round(finding.score, 4)}
