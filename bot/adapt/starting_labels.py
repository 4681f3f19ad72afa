"""`scan --format csv`: the comments that the model is least sure of, for a team to label."""

import csv
import io
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from fessup.bot.adapt.cells import guard
from fessup.bot.adapt.labels_file import LONGEST_TEXT, describe_layout
from fessup.bot.comments.comment import Comment
from fessup.bot.comments.decode import decode
from fessup.bot.comments.extract import extract
from fessup.bot.files import File, read_from_disk, size_limit
from fessup.bot.judge import Judge
from fessup.bot.pipeline import Overrides, scan_files, settings_on_disk
from fessup.bot.report import Finding
from fessup.bot.walking import find_files

COLUMNS = ("debt", "unhelpful", "question", "score", "text", "code", "path", "line", "layout")
LEAST_SCORE = 0.1


def starting_labels(paths: list[Path], overrides: Overrides) -> str:
    root, files = find_files(paths)
    settings, weights = settings_on_disk(root, overrides)
    with_near_misses = replace(
        settings,
        debt_threshold=min(settings.debt_threshold or 1, LEAST_SCORE),
        unhelpful_threshold=min(settings.unhelpful_threshold or 1, LEAST_SCORE),
    )
    report = scan_files(root, files, with_near_misses, Judge(settings.device, weights))
    by_text: dict[str, Finding] = {}
    for finding in sorted(filter(_is_open_question, report.findings), key=lambda each: abs(each.score - 0.5)):
        by_text.setdefault(finding.text, finding)
    comments = _comments(root, list(by_text.values()), settings.tags)

    # Without a byte-order mark, Excel reads the file in the system's code page.
    stream = io.StringIO()
    stream.write("\ufeff")
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows(_row(finding, comments[text]) for text, finding in by_text.items() if text in comments)
    return stream.getvalue()


def _is_open_question(finding: Finding) -> bool:
    """What a task marker decides, no label can change."""
    is_by_rule = finding.tag is not None and finding.score == 1
    return not is_by_rule and len(finding.text) <= LONGEST_TEXT


def _comments(root: Path, findings: list[Finding], tags: tuple[str, ...]) -> dict[str, Comment]:
    """By their text. A finding lacks the code and the layout, which the model reads too."""
    wanted: defaultdict[str, set[tuple[int, str]]] = defaultdict(set)
    for finding in findings:
        wanted[finding.path].add((finding.line, finding.text))
    return {
        comment.text: comment
        for path, places in wanted.items()
        for comment in extract(path, decode(read_from_disk(root, File(path), size_limit(path))), tags)
        if (comment.line, comment.text) in places
    }


def _row(finding: Finding, comment: Comment) -> list[object]:
    shown = map(guard, (comment.text, comment.code, finding.path))
    return ["", "", finding.category, f"{finding.score:.3f}", *shown, finding.line, describe_layout(comment)]
