"""A file's comments, each with the code that it describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from fessup.bot.comments.comment import Comment, Role
from fessup.bot.comments.delimiters import Body, undelimit
from fessup.bot.comments.exempt import is_decorated, is_exempt, is_structural
from fessup.bot.comments.languages import language_of
from fessup.bot.comments.layout import Layout
from fessup.bot.comments.pieces import cut
from fessup.bot.comments.readers import find_spans
from fessup.bot.comments.span import Kind, Span

_DECLARATIONS = {
    "ruby": re.compile(r"(?:private |protected )?(?:def|class|module|attr_\w+|sig)\b|[A-Z][A-Z_\d]* ="),
    # An interface definition holds nothing but declarations.
    **dict.fromkeys(("protobuf", "thrift", "graphql", "capnp"), re.compile(r"\w")),
}


@dataclass(slots=True)
class _Run:
    """One block comment, or consecutive line comments that have their lines to themselves."""

    start: int
    end: int
    kind: Kind
    first: int
    last: int
    body: Body
    beside: str


class Contents(NamedTuple):
    comments: list[Comment]
    code: list[str | None]
    """Each of the file's lines without its comments; None for one that holds nothing else."""


def extract(path: str, text: str, tags: tuple[str, ...] = ()) -> list[Comment]:
    """`tags` are task markers beyond the built-in four."""
    return contents_of(path, text, tags).comments


def contents_of(path: str, text: str, tags: tuple[str, ...] = (), language: str | None = None) -> Contents:
    language = language or language_of(path, text[:200].partition("\n")[0])
    if language is None:
        return Contents([], [*text.split("\n")])
    return _notebook(path, text, tags) if language == "notebook" else _source(language, text, tags)


def _notebook(path: str, text: str, tags: tuple[str, ...]) -> Contents:
    """The JSON around the cells' code counts as blank lines."""
    from fessup.bot.comments.notebook import code_cells

    whole = Contents([], [""] * (text.count("\n") + 1))
    for language, source, numbers in code_cells(path, text):
        cell = _source(language, source, tags)
        whole.comments.extend(
            comment._replace(line=numbers[comment.line - 1], end_line=numbers[comment.end_line - 1], without=None)
            for comment in cell.comments
        )
        for number, rows in groupby(zip(numbers, cell.code, strict=False), itemgetter(0)):
            code = [row for _, row in rows if row is not None]
            whole.code[number - 1] = "".join(code) if code else None
    return whole


def _source(language: str, text: str, tags: tuple[str, ...]) -> Contents:
    # A NUL would end a comment early. It is a stray byte like any other.
    text = text.replace("\0", "\ufffd")
    spans = find_spans(language, text)
    if not spans:
        return Contents([], [*text.split("\n")])
    layout = Layout(text, spans)
    contents = Contents([], [*layout.lines])
    for run in _runs(text, spans, layout):
        contents.comments.extend(_comments(run, layout, language, tags))
        for row in range(run.first, run.last + 1):
            contents.code[row] = (run.beside and layout.code(row)) or None
    return contents


def _runs(text: str, spans: list[Span], layout: Layout) -> list[_Run]:
    runs: list[_Run] = []
    for start, end, kind in spans:
        if start == 0 and text.startswith("#!"):
            continue
        first, last = layout.rows(start, end)
        run = _Run(start, end, kind, first, last, undelimit(text[start:end]), layout.code_beside(first, last))
        if runs and _continues(previous := runs[-1], run):
            previous.body.lines.extend(run.body.lines)
            previous.end, previous.last = end, last
        else:
            runs.append(run)
    return runs


def _continues(previous: _Run, run: _Run) -> bool:
    same_style = run.body.opener is not None and run.body.opener == previous.body.opener
    return same_style and run.first == previous.last + 1 and not run.beside and not previous.beside


def _comments(run: _Run, layout: Layout, language: str, tags: tuple[str, ...]) -> Iterator[Comment]:
    after, reach = layout.code_after(run.last)
    before, next_line = layout.code_before(run.first), after[0] if after else ""
    spaced = (layout.is_blank(run.first - 1), layout.is_blank(run.last + 1))
    declares = run.kind == "declaration" or (language in _DECLARATIONS and _DECLARATIONS[language].match(next_line))
    is_doc = run.kind == "docstring" or run.body.is_doc or (declares and not spaced[1] and not run.beside)
    opening = layout.lines[run.first : min(run.last + 1, run.first + 5)]
    is_heading = not is_doc and not run.beside and is_decorated("\n".join(opening))
    pieces = list(cut(run.body.lines, tags))
    for index, piece in enumerate(pieces):
        role: Role = "doc" if is_doc else "heading" if is_heading else "plain"
        if piece.leads_in:
            role = "lead-in"
        elif not piece.tag and (is_exempt(piece.text) or is_structural(piece.text, run.beside, before, next_line)):
            role = "exempt"
        # An untagged comment's lines include those that hold only its delimiters.
        is_whole = len(pieces) == 1 and not piece.tag
        is_deletable = is_whole and role == "plain"
        yield Comment(
            line=1 + run.first + (0 if index == 0 and not piece.tag else piece.first),
            end_line=1 + (run.last if is_whole else run.first + piece.last),
            text=piece.text,
            code=run.beside or "\n".join(after),
            trailing=bool(run.beside),
            role=role,
            tag=piece.tag,
            without=layout.without(run.start, run.end) if is_deletable else None,
            spaced=spaced,
            reach=1 if run.beside else reach,
            language=language,
        )
