"""The report in GitLab's Code Quality format."""

from fessup.bot.outputs import wording
from fessup.bot.outputs.json import dumps
from fessup.bot.outputs.quoting import one_line
from fessup.bot.report import Finding, Report

SEVERITIES = {"debt": "major", "unhelpful": "minor"}


def render(report: Report) -> str:
    admitted = wording.admissions(report)
    issues = [_issue(finding, admitted) for finding in wording.most_certain_first(report, "new", "existing")]
    return dumps(issues)


def _issue(finding: Finding, admitted: set[tuple[str, int]]) -> dict[str, object]:
    remark = f"Not counted: {finding.reason}." if finding.reason else wording.explanation(finding, admitted)
    return {
        "description": f'{wording.KINDS[finding.kind].title}: "{one_line(finding.text)}" {remark}',
        "check_name": f"fessup/{wording.rule_id(finding.kind)}",
        "fingerprint": finding.fingerprint,
        "severity": "info" if finding.reason else SEVERITIES[finding.category],
        "location": {
            # GitLab refuses the whole report for one string that is not Unicode.
            "path": finding.path.encode(errors="replace").decode(),
            "lines": {"begin": finding.line, "end": finding.end_line},
        },
    }
