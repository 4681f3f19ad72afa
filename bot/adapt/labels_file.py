"""A team's labels: which comments they call debt or unhelpful, and which they do not."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_args

from fessup.bot.adapt.tables import Row, read_rows
from fessup.bot.comments.comment import Comment, Role
from fessup.bot.comments.languages import language_of
from fessup.model.errors import FessupError
from fessup.model.inputs import TRAIT_VALUES
from fessup.model.kinds import KINDS, Task

MAX_LABELLED = 5_000
# Excel cuts a cell at 32,767 characters.
LONGEST_TEXT = 30_000
# A spreadsheet writes TRUE and FALSE in its own language.
_YES = {"yes", "y", "true", "1", "1.0", "x", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
_NO = {"no", "n", "false", "0", "0.0", "falsch", "faux", "falso", "onwaar"}
_REACHES = {str(reach) for reach in range(TRAIT_VALUES)}


class Label(NamedTuple):
    row: int
    comment: Comment
    task: Task
    is_positive: bool
    kind: str | None


class Labels(NamedTuple):
    labelled: list[Label]
    unlabelled: list[Comment]
    """The rows that lack one verdict or both."""
    notes: list[str]


def read_labels(path: Path) -> Labels:
    labels: list[Label] = []
    unlabelled: list[Row] = []
    labelled_rows = 0
    for row in read_rows(path, ("text", *KINDS, "code", "path", "layout")):
        verdicts = {task: verdict for task in KINDS if (verdict := row.cells.get(task, "").strip().lower())}
        has_text = bool(row.cells.get("text", "").strip())
        if verdicts and not has_text:
            raise FessupError(f"Row {row.number} of {path} has a verdict but no text. Add the comment, or delete it.")
        if (labelled_rows := labelled_rows + bool(verdicts)) > MAX_LABELLED:
            raise FessupError(f"{path} is past the limit of {MAX_LABELLED:,} labelled rows. Keep the most recent.")
        labels += (_label(path, row, task, verdict) for task, verdict in verdicts.items())
        if has_text and len(verdicts) < len(KINDS) and len(unlabelled) < MAX_LABELLED:
            unlabelled.append(row)
    if not labels:
        raise FessupError(f"{path} has no verdicts. Write yes or no in a column named debt or unhelpful.")
    notes: list[str] = []
    return Labels(_agreed(_learnable(labels, notes), notes), [_comment(path, row) for row in unlabelled], notes)


def describe_layout(comment: Comment) -> str:
    """All that the model knows of a comment besides its text and code, in words that a spreadsheet leaves alone."""
    marks = {"trailing": comment.trailing, "gap-above": comment.spaced[0], "gap-below": comment.spaced[1]}
    values = {"reach": str(comment.reach), "language": comment.language, "tag": comment.tag}
    words = [name for name, is_set in marks.items() if is_set]
    return " ".join([comment.role, *words, *(f"{name}:{value}" for name, value in values.items() if value)])


def _label(path: Path, row: Row, task: Task, verdict: str) -> Label:
    if verdict not in (*_YES, *_NO, *KINDS[task]):
        raise FessupError(
            f"In row {row.number} of {path}, {task} cannot be {verdict!r:.40}. Write yes or no, or a kind"
            f" ({', '.join(KINDS[task])}), or leave it blank."
        )
    return Label(row.number, _comment(path, row), task, verdict not in _NO, verdict if verdict in KINDS[task] else None)


def _comment(path: Path, row: Row) -> Comment:
    text, code, layout = (
        row.cells.get(name, "").encode(errors="replace").decode() for name in ("text", "code", "layout")
    )
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    if len(text) > LONGEST_TEXT:
        raise FessupError(f"Row {row.number} of {path} is past the limit of {LONGEST_TEXT:,} characters. Shorten it.")
    if not layout.strip():
        from fessup.bot.explain import as_comment

        try:
            return as_comment(text, code)._replace(language=language_of(row.cells.get("path", "")) or "")
        except FessupError:
            raise FessupError(f"Row {row.number} of {path} has only delimiters for its text. Delete it.") from None
    role: Any
    role, *words = layout.split()
    values = {name: value for name, _, value in (word.partition(":") for word in words)}
    if role not in get_args(Role) or values.get("reach") not in _REACHES:
        raise FessupError(
            f"Row {row.number} of {path} has a layout that fessup did not write. Restore it, or clear it."
        )
    return Comment(
        line=1,
        end_line=1,
        text=text,
        code=code,
        trailing="trailing" in values,
        role=role,
        tag=values.get("tag"),
        spaced=("gap-above" in values, "gap-below" in values),
        reach=int(values["reach"]),
        language=values.get("language", ""),
    )


def is_learnable(task: Task, comment: Comment) -> bool:
    return comment.role != "lead-in" and (not comment.tag if task == "debt" else comment.role != "exempt")


def _learnable(labels: list[Label], notes: list[str]) -> Iterator[Label]:
    if ruled := [label for label in labels if not is_learnable(label.task, label.comment)]:
        notes.append(f"Left out, as a rule decides them (a task marker, a licence or a directive): {_rows(ruled)}.")
    return (label for label in labels if is_learnable(label.task, label.comment))


def _agreed(labels: Iterator[Label], notes: list[str]) -> list[Label]:
    """One label for each question. The same words may be obvious beside one piece of code and not beside another."""
    answers: defaultdict[tuple[str, ...], list[Label]] = defaultdict(list)
    for label in labels:
        read = (label.comment.text, label.comment.code if label.task == "unhelpful" else "")
        answers[label.task, *(" ".join(part.lower().split()) for part in read)].append(label)
    is_agreed = {question: len({each.is_positive for each in same}) == 1 for question, same in answers.items()}
    if disputed := [label for question, same in answers.items() if not is_agreed[question] for label in same]:
        notes.append(f"Left out, as the same comment has both yes and no: {_rows(disputed)}.")
    return [same[0] for question, same in answers.items() if is_agreed[question]]


def _rows(labels: list[Label]) -> str:
    numbers = list(dict.fromkeys(str(label.row) for label in labels))
    more = f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else ""
    return f"row{'s' if len(numbers) > 1 else ''} {', '.join(numbers[:10])}{more}"
