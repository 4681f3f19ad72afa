"""The report for a terminal, in the manner of a compiler."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from string import ascii_letters, digits
from unicodedata import east_asian_width

from fessup.bot import __version__
from fessup.bot.outputs.plain import inert
from fessup.bot.report import Finding, Report, Tally

Paint = Callable[[str, str], str]

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _MARK = "1", "2", "1;31", "1;32", "1;33", "1;4;35"
_MOST_LINES = 4
_WIDTH = 160
_IN_A_WORD = frozenset(ascii_letters + digits)
_ROUTINE_SKIPS = {"excluded", "not included", "vendored", "generated", "minified", "symbolic link", "submodule"}


def render(report: Report) -> str:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    paint: Paint = (lambda text, style: f"\x1b[{style}m{text}\x1b[0m") if colour else (lambda text, style: text)
    lines = [line for finding in report.findings if _is_shown(finding) for line in _finding(finding, paint)]
    lines += [paint(inert(remark), _DIM) for remark in _remarks(report)]
    closing = _verdict(report, paint) if report.tallies else _totals(report)
    return "\n".join([*lines, f"{closing} {paint(f'[fessup {__version__}, {report.model}]', _DIM)}"]) + "\n"


def _is_shown(finding: Finding) -> bool:
    return finding.status in ("new", "existing") or (finding.status == "removed" and finding.category == "debt")


def _finding(finding: Finding, paint: Paint) -> Iterator[str]:
    label = f"{finding.category}[{finding.kind}]"
    style = _RED if finding.category == "debt" else _YELLOW
    detail = finding.tag if finding.tag and finding.category == "debt" else f"{finding.score:.0%} sure"
    if finding.status == "removed":
        label, style = f"{'paid off' if finding.counted else 'removed'} {label}", _GREEN
    if finding.reason:
        detail, style = f"not counted: {finding.reason}", _DIM
    yield f"{paint(inert(f'{finding.path}:{finding.line}:'), _BOLD)} {paint(label, style)} {inert(detail)}"
    yield from _quoted(finding, paint)
    yield ""


def _quoted(finding: Finding, paint: Paint) -> Iterator[str]:
    """The comment's first line and those with evidence. Without colour, carets do the highlighting."""
    phrases = {inert(part.strip()) for each in finding.evidence for part in each.split("\n") if part.strip()}
    lines = [inert(line) for line in finding.text.split("\n") if line.strip()]
    ranked = sorted(range(len(lines)), key=lambda row: row > 0 and not _places(lines[row], phrases))
    gutter = paint("  |", _DIM)
    for row in sorted(ranked[:_MOST_LINES]):
        line = _clipped(lines[row], phrases)
        marked, carets, position = "", "", 0
        for start, end in _places(line, phrases):
            marked += line[position:start] + paint(line[start:end], _MARK)
            carets += " " * _columns(line[position:start]) + "^" * _columns(line[start:end])
            position = end
        yield f"{gutter} {marked}{line[position:]}"
        if carets and marked == line[:position]:
            yield f"{gutter} {carets}"
    if len(lines) > _MOST_LINES:
        yield f"{gutter} ({_count(len(lines) - _MOST_LINES, 'more line')})"


def _places(line: str, phrases: set[str]) -> list[tuple[int, int]]:
    """Where the phrases stand as whole words. Compiling a pattern for each finding would take far longer."""
    ends: dict[int, int] = {}
    for phrase in sorted(phrases, key=len):
        start = -1
        while (start := line.find(phrase, start + 1)) >= 0:
            end = start + len(phrase)
            if _IN_A_WORD.isdisjoint(line[start - 1 : start] + line[end : end + 1]):
                ends[start] = end
    places: list[tuple[int, int]] = []
    for start in sorted(ends):
        if not places or start >= places[-1][1]:
            places.append((start, ends[start]))
    return places


def _clipped(line: str, phrases: set[str]) -> str:
    if len(line) <= _WIDTH:
        return line
    first, end = next(iter(_places(line, phrases)), (0, 0))
    start = max(0, first - _WIDTH // 2) if end > _WIDTH else 0
    return "..." * (start > 0) + line[start : start + _WIDTH] + "..." * (len(line) > start + _WIDTH)


def _columns(text: str) -> int:
    return len(text) if text.isascii() else sum(2 if east_asian_width(each) in "WF" else 1 for each in text)


def _remarks(report: Report) -> Iterator[str]:
    yield from (f"{each.path}:{each.line}: newly {each.reason}" for each in report.suppressed if each.added)
    yield from (f"{each.path}: skipped: {each.reason}" for each in report.skipped if each.reason not in _ROUTINE_SKIPS)
    if report.skipped:
        yield f"Skipped {_count(len(report.skipped), 'file')}: {_reasons(each.reason for each in report.skipped)}."
    if report.suppressed:
        reasons = _reasons(each.reason for each in report.suppressed)
        yield f"Suppressed {_count(len(report.suppressed), 'comment')}: {reasons}."
    yield from report.notes


def _reasons(reasons: Iterable[str]) -> str:
    return ", ".join(f"{reason} ({count})" for reason, count in Counter(reasons).most_common())


def _totals(report: Report) -> str:
    counts = Counter(finding.category for finding in report.findings)
    files = _count(len({finding.path for finding in report.findings}), "file")
    if not counts:
        return "No debt and no unhelpful comments."
    return (
        f"{_count(counts['debt'], 'debt comment')} and {_count(counts['unhelpful'], 'unhelpful comment')} in {files}."
    )


def _verdict(report: Report, paint: Paint) -> str:
    if report.error:
        opening = paint("Not checked in full:", _RED)
    elif report.over_budget:
        opening = paint("Over budget, waived:", _YELLOW) if report.passed else paint("Over budget:", _RED)
    elif any(tally.budget is not None for tally in report.tallies):
        opening = paint("Within budget:", _GREEN)
    else:
        opening = paint("No budget set:", _BOLD)
    shown = (each for each in report.tallies if each.scope is None or each.over or each.new or each.paid_off)
    return f"{opening} {inert('; '.join(map(_tally, shown)))}."


def _tally(tally: Tally) -> str:
    parts = [f"{tally.new} new {tally.category}" + (f" in {tally.scope}" if tally.scope else "")]
    if tally.paid_off:
        parts.append(f"{tally.paid_off} {'paid off' if tally.category == 'debt' else 'removed'}")
    if tally.budget is not None:
        parts.append(f"budget {tally.budget}")
    return ", ".join(parts)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
