"""The report as Markdown: the pull request's summary, or a page for any other host."""

from collections import Counter
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from jinja2 import StrictUndefined, Template
from jinja2.sandbox import ImmutableSandboxedEnvironment

from fessup.bot import __version__
from fessup.bot.outputs import wording
from fessup.bot.outputs.quoting import code, prose
from fessup.bot.report import Finding, Report

FEWEST_BYTES_IN_A_ROW = 50


def render(report: Report) -> str:
    return compile_template(bundled("summary.md.j2")).render(variables(report))


def bundled(name: str) -> str:
    return files("fessup.templates").joinpath(name).read_text(encoding="utf-8")


@cache
def compile_template(source: str) -> Template:
    sandbox = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return sandbox.from_string(source)


def render_within(max_bytes: int, source: str, values: dict[str, Any]) -> str:
    """Drops the least certain rows until the text fits, so that it is never cut inside a table or a code span."""
    lists = {name: value for name, value in values.items() if isinstance(value, list)}
    rows = min(max(map(len, lists.values())), max_bytes // FEWEST_BYTES_IN_A_ROW)
    while True:
        text = compile_template(source).render(values | {name: value[:rows] for name, value in lists.items()})
        if len(text.encode()) <= max_bytes:
            return text
        if rows == 0:
            raise ValueError(f"it gives more than {max_bytes:,} bytes even with no findings")
        rows = rows * 3 // 4


def variables(report: Report, repository_url: str = "", name: str = "", waiver_label: str = "") -> dict[str, Any]:
    """All that a template sees. Each string is already safe Markdown, so no template has to escape anything."""

    def where(path: str, line: int, end_line: int, commit: str | None) -> str:
        label = code(f"{path if len(path) <= 120 else '…' + path[-120:]}:{line}")
        if not (repository_url and commit):
            return label
        source_view = "?plain=1" if path.endswith((".ipynb", ".md")) else ""
        lines = f"L{line}" if line == end_line else f"L{line}-L{end_line}"
        return f"[{label}]({repository_url}/blob/{commit}/{quote(path, errors='surrogateescape')}{source_view}#{lines})"

    def row(finding: Finding) -> dict[str, Any]:
        commit = report.base if finding.status == "removed" else report.head
        return {
            "where": where(finding.path, finding.line, finding.end_line, commit),
            "category": finding.category,
            "kind": wording.KINDS[finding.kind].title,
            "confidence": wording.confidence(finding),
            "text": code(finding.text, 140),
            "evidence": " ".join(code(word, 40) for word in finding.evidence[:4]),
            "not_counted": prose(finding.reason or ""),
        }

    lists: dict[str, list[Any]] = {
        "findings": [row(finding) for finding in wording.most_certain_first(report, "new", "existing")],
        "removed": [row(finding) for finding in wording.most_certain_first(report, "removed")],
        "suppressions": [
            {"where": where(item.path, item.line, item.line, report.head), "reason": prose(item.reason)}
            for item in report.suppressed
            if item.added
        ],
        "notes": [prose(note) for note in report.notes],
    }
    return {
        **lists,
        "total": {list_name: len(rows) for list_name, rows in lists.items()},
        "verdict": wording.verdict(report, code),
        "counts": wording.counts(report, code),
        "is_scan": not report.tallies,
        "passed": report.passed,
        "error": prose(report.error or ""),
        "waived": report.waived_by is not None,
        "excess": {category: _excess(report, category) for category in ("debt", "unhelpful")},
        "skipped": _by_reason([item.reason for item in report.skipped]),
        "suppressed": _by_reason([item.reason for item in report.suppressed]),
        "name": code(name),
        "waiver_label": code(waiver_label),
        "commit": code((report.head or "")[:7]),
        "version": __version__,
        "model": code(report.model),
    }


def _excess(report: Report, category: str) -> int:
    overruns = (
        tally.net - (tally.budget or 0) for tally in report.tallies if tally.over and tally.category == category
    )
    return max(overruns, default=0)


def _by_reason(reasons: list[str]) -> str:
    return ", ".join(f"{count:,} ({prose(reason)})" for reason, count in Counter(reasons).most_common(8))
