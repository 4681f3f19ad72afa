"""Reads CSV or JSON Lines, as a person or a spreadsheet saves it, into rows with named cells."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fessup.bot.adapt.cells import unguard
from fessup.bot.comments.decode import decode
from fessup.model.errors import FessupError

MAX_TABLE_BYTES = 50_000_000
_SEPARATORS = ",;\t"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_RESAVE = 'Save it as "CSV UTF-8".'
# Blank rows, and the line with which Excel is told the separator.
_PREAMBLE = re.compile(r'(?:(?:[^\S\n]|[,;])*+\n|"?sep=."?[,;\t]*\n)*+')


class Row(NamedTuple):
    number: int
    """As a spreadsheet counts rows, or the line of JSON."""
    cells: dict[str, str]
    """By the column's name in lower case."""


def read_rows(path: Path, columns: tuple[str, ...]) -> Iterator[Row]:
    """Gives the cells of `columns`, the first of which the file must have."""
    text = _text(path)
    if re.match(r"\s*\[\s*[{\]]", text):
        raise FessupError(f"{path} is a JSON array. Give JSON Lines, one object on each line: `jq -c '.[]'` does it.")
    return _json_rows(path, text, columns) if re.match(r"\s*\{", text) else _csv_rows(path, text, columns)


def _text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_TABLE_BYTES + 1)
    except OSError as error:
        raise FessupError(f"Cannot read {path}: {error.strerror}. Name a CSV or JSON Lines file.") from None
    if len(data) > MAX_TABLE_BYTES:
        raise FessupError(f"{path} is past the limit of {MAX_TABLE_BYTES // 1_000_000} MB. Delete unlabelled rows.")
    if data.startswith(_WORKBOOKS):
        raise FessupError(f"{path} is a spreadsheet's own format. {_RESAVE}")
    # PowerShell puts its own byte-order mark before that of the export.
    text = decode(data).lstrip("\ufeff")
    if found := re.search("[\0\ufffd]", text):
        line = text.count("\n", 0, found.start()) + 1
        raise FessupError(f"{path} is not UTF-8, nor UTF-16 with a byte-order mark: see line {line}. {_RESAVE}")
    if not text.strip():
        raise FessupError(f"{path} is empty. Start from `fessup scan --format csv`.")
    return text


def _json_rows(path: Path, text: str, columns: tuple[str, ...]) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(text), 1):
        if not line.strip():
            continue
        try:
            values = {key.strip().lower(): value for key, value in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError):
            raise FessupError(
                f"Line {number} of {path} is not a JSON object. Put one whole object on each line."
            ) from None
        yield Row(number, {name: str(values[name]) for name in columns if values.get(name) is not None})


def _csv_rows(path: Path, text: str, columns: tuple[str, ...]) -> Iterator[Row]:
    body = _PREAMBLE.sub("", text, count=1)
    number = text.count("\n") - body.count("\n") + 1
    csv.field_size_limit(MAX_TABLE_BYTES)
    separator = _separator(path, body, columns[0])
    records = csv.reader(io.StringIO(body, newline=""), delimiter=separator, strict=True)
    try:
        header = list(map(_name, next(records)))
        if twice := [name for name in columns if header.count(name) > 1]:
            raise FessupError(f"{path} has two columns named {twice[0]}. Delete or rename one.")
        places = {name: header.index(name) for name in columns if name in header}
        for record in records:
            number += 1
            if any(map(str.strip, record[len(header) :])):
                raise FessupError(
                    f"Row {number} of {path} has more cells than the header. Put a text that holds {separator!r} in"
                    " double quotes."
                )
            yield Row(number, {name: unguard(record[place]) for name, place in places.items() if place < len(record)})
    except csv.Error:
        raise FessupError(
            f"Row {number + 1} of {path} has a stray double quote. Close it, or write it twice inside a quoted cell."
        ) from None


def _separator(path: Path, body: str, required: str) -> str:
    """The one under which the header has the required column. The rows say nothing: code is full of all three."""
    header = re.split(r"[\r\n]", body, maxsplit=1)[0]
    fitting = [each for each in _SEPARATORS if required in map(_name, header.split(each))]
    if not fitting:
        raise FessupError(f"{path} has no column named {required}. Its first row must name the columns.")
    return fitting[0]


def _name(cell: str) -> str:
    return cell.strip().strip('"').strip().lower()
