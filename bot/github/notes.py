"""What is said about one finding on its own lines, as a thread or as an annotation."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from fessup.bot.globs import matcher
from fessup.bot.outputs import markdown, wording
from fessup.bot.outputs.quoting import backticks_around, code
from fessup.bot.report import Finding, Report

SAFE_TO_DELETE = ("obvious", "dead", "history")
MAX_SUGGESTION = 2000
MAX_FENCE = 80


class Place(NamedTuple):
    path: str
    line: int
    end_line: int

    def touches(self, others: Iterable["Place"]) -> bool:
        return any(self.path == path and self.line <= end and line <= self.end_line for path, line, end in others)


@dataclass(frozen=True, slots=True)
class Note:
    finding: Finding
    place: Place
    anchor: Place | None
    """The first run of its lines that the diff adds. GitHub rejects a whole review for one line outside the diff."""
    explanation: str
    is_blocking: bool
    wants_thread: bool
    admits_debt: bool

    @property
    def title(self) -> str:
        return wording.KINDS[self.finding.kind].title


def notes_for(report: Report, inline: str) -> list[Note]:
    """One for each new finding: those that fail the build first, then the most certain."""
    admitted = wording.admissions(report)
    overruns = [
        (tally.category, matcher((tally.scope or "*",)))
        for tally in report.tallies
        if tally.over and not report.waived_by
    ]

    def note(finding: Finding) -> Note:
        place = Place(finding.path, finding.line, finding.end_line)
        blocks = finding.counted and any(finding.category == kind and covers(finding.path) for kind, covers in overruns)
        return Note(
            finding,
            place,
            _anchor(place, report.added_lines.get(finding.path, ())),
            wording.explanation(finding, admitted),
            is_blocking=blocks,
            wants_thread=(inline == "always" and finding.counted) or (inline == "over-budget" and blocks),
            admits_debt=(finding.path, finding.line) in admitted,
        )

    # JSON cannot carry a path that is not valid Unicode, and one such path would sink the whole request.
    findings = (each for each in wording.most_certain_first(report, "new") if _is_unicode(each.path))
    return sorted(map(note, findings), key=lambda each: not each.is_blocking)


def inline_comment(note: Note, marker: str) -> dict[str, Any]:
    path, line, end_line = note.anchor or note.place
    replacement = _replacement(note)
    text = markdown.compile_template(markdown.bundled("thread.md.j2")).render(
        title=note.title,
        explanation=note.explanation,
        grounds=wording.grounds(note.finding, code),
        replacement=replacement,
        fence=backticks_around(replacement or "", at_least=3),
    )
    comment = {"path": path, "body": f"{marker}\n{text}", "line": end_line, "side": "RIGHT"}
    return comment | ({"start_line": line, "start_side": "RIGHT"} if line < end_line else {})


def _anchor(place: Place, added: Iterable[range]) -> Place | None:
    overlaps = (Place(place.path, max(place.line, run.start), min(place.end_line, run.stop - 1)) for run in added)
    return next((overlap for overlap in overlaps if overlap.line <= overlap.end_line), None)


def _replacement(note: Note) -> str | None:
    """What a one-click suggestion would leave of the anchored lines, or None if none is safe to offer."""
    rest = note.finding.without
    if rest is None or note.admits_debt or note.finding.kind not in SAFE_TO_DELETE or note.anchor != note.place:
        return None
    survives_markdown = rest.replace("\t", "").isprintable() and "`" * MAX_FENCE not in rest
    return rest if survives_markdown and len(rest) <= MAX_SUGGESTION else None


def _is_unicode(path: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in path)
