"""The report as SARIF 2.1.0, within the limits of GitHub code scanning."""

import json
from typing import Any
from urllib.parse import quote

from fessup.bot import __version__
from fessup.bot.outputs import wording
from fessup.bot.outputs.quoting import one_line
from fessup.bot.report import Finding, Report

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
MAX_RESULTS = 25_000
LEVELS = {"debt": "warning", "unhelpful": "note"}
# In a SARIF message, square brackets make a link and braces a placeholder.
MESSAGE_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(report: Report) -> str:
    findings = wording.most_certain_first(report, "new", "existing")
    admitted = wording.admissions(report)
    run = {
        "tool": {"driver": {"name": "fessup", "version": __version__, "rules": list(map(_rule, wording.KINDS))}},
        "invocations": [
            {"executionSuccessful": not report.error, "toolExecutionNotifications": _notices(report, len(findings))}
        ],
        "results": [_result(finding, admitted) for finding in findings[:MAX_RESULTS]],
        "properties": {"model": report.model, "passed": report.passed},
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(name: str) -> dict[str, Any]:
    kind = wording.KINDS[name]
    return {
        "id": wording.rule_id(name),
        "shortDescription": {"text": kind.title},
        "fullDescription": {"text": kind.reason},
        "help": {"text": f"{kind.advice} A comment that admits debt should stay for as long as the debt does."},
        "defaultConfiguration": {"level": LEVELS[kind.category]},
        "properties": {"tags": ["maintainability", kind.category]},
    }


def _result(finding: Finding, admitted: set[tuple[str, int]]) -> dict[str, Any]:
    message = f'{wording.explanation(finding, admitted)} {wording.grounds(finding)} "{one_line(finding.text)}"'
    location = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape")},
        "region": {"startLine": finding.line, "endLine": finding.end_line},
    }
    return {
        "ruleId": wording.rule_id(finding.kind),
        "level": LEVELS[finding.category],
        "message": {"text": message.translate(MESSAGE_ESCAPES)},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": finding.fingerprint},
        "properties": {"score": finding.score, "counted": finding.counted},
    }


def _notices(report: Report, findings: int) -> list[dict[str, Any]]:
    notes = [*report.notes, *filter(None, [report.error])]
    if report.skipped or report.suppressed:
        notes.append(f"Files skipped: {len(report.skipped):,}. Comments suppressed: {len(report.suppressed):,}.")
    if findings > MAX_RESULTS:
        notes.append(f"Only the {MAX_RESULTS:,} most certain of {findings:,} findings are listed. JSON has them all.")
    return [{"level": "note", "message": {"text": one_line(note, 1000).translate(MESSAGE_ESCAPES)}} for note in notes]
