"""The check run with its annotations, and the log annotations that stand in for it."""

from typing import Any
from uuid import uuid4

from fessup.bot.github import runner
from fessup.bot.github.api import Api
from fessup.bot.github.notes import Note
from fessup.bot.outputs import wording
from fessup.bot.outputs.quoting import one_line
from fessup.bot.report import Report

BATCH = 50
MAX_IN_CHECK_RUN = 500
MAX_IN_LOG = 9
"""The runner shows ten of a level, and the verdict needs one."""


def post_check_run(api: Api, head: str, name: str | None, report: Report, text: str, notes: list[Note]) -> list[Note]:
    """Returns the notes that a failure kept out of it."""
    check = {
        "name": f"fessup report ({one_line(name, 80)})" if name else "fessup report",
        "head_sha": head,
        "external_id": str(uuid4()),
        "status": "completed",
        "conclusion": "failure" if not report.passed else "neutral" if report.waived_by else "success",
    }
    output = {"title": one_line(f"{wording.verdict(report)}: {wording.counts(report)}", 255), "summary": text}
    annotations = [_annotation(note) for note in notes[:MAX_IN_CHECK_RUN]]
    sent = 0

    def next_batch() -> dict[str, Any]:
        return {"output": output | {"annotations": annotations[sent : sent + BATCH]}}

    def post(is_repeat: bool) -> bool:
        nonlocal sent
        # An update appends, so a repeat carries on from what GitHub says it has.
        run = _find(api, check) if is_repeat else None
        if run:
            run_id, sent = run["id"], run["output"]["annotations_count"]
        else:
            run_id, sent = api.call("POST", "check-runs", check | next_batch())["id"], BATCH
        while sent < len(annotations):
            api.call("PATCH", f"check-runs/{run_id}", next_batch())
            sent += BATCH
        return True

    return [] if api.attempt("post the check run", "checks: write", post) else notes[sent:]


def log(notes: list[Note]) -> None:
    for level, is_blocking in (("error", True), ("notice", False)):
        for note in [note for note in notes if note.is_blocking == is_blocking][:MAX_IN_LOG]:
            path, line, end_line = note.place
            runner.command(
                level, _message(note), {"file": path, "line": line, "endLine": end_line, "title": note.title}
            )


def _find(api: Api, check: dict[str, str]) -> Any:
    path = f"commits/{check['head_sha']}/check-runs"
    runs = api.call("GET", path, check_name=check["name"], filter="all", per_page=100)["check_runs"]
    return next((run for run in runs if run["external_id"] == check["external_id"]), None)


def _annotation(note: Note) -> dict[str, Any]:
    return {
        "path": note.place.path,
        "start_line": note.place.line,
        "end_line": note.place.end_line,
        "annotation_level": "failure" if note.is_blocking else "notice",
        "title": note.title,
        "message": _message(note),
    }


def _message(note: Note) -> str:
    return f"{note.explanation} {wording.grounds(note.finding)}"
