"""Finds the one line that keeps a file from parsing."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node, Parser

MOST_TRIES = 4

_CLOSED_STRING = re.compile(rb""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|(?://|#).*""")


def without_broken_line(parser: Parser, source: bytes, root: Node) -> tuple[Node, range] | None:
    """The tree with one line blanked, and that line's bytes, if that leaves no error.

    An unclosed quote turns the rest of a file inside out, which a grammar's own recovery cannot undo.
    """
    lines = source.split(b"\n")
    for row in islice(_suspects(lines, min(_first_error(root).start_point.row, len(lines) - 1)), MOST_TRIES):
        start = sum(map(len, lines[:row])) + row
        stop = start + len(lines[row])
        repaired = parser.parse(source[:start] + b" " * (stop - start) + source[stop:]).root_node
        if not repaired.has_error:
            return repaired, range(start, stop)
    return None


def _first_error(node: Node) -> Node:
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return node


def _suspects(lines: list[bytes], error_row: int) -> Iterator[int]:
    yield error_row
    for row in sorted(range(len(lines)), key=lambda row: abs(row - error_row)):
        line = lines[row]
        if row != error_row and len(line) < 500 and b'"""' not in line and b'"' in _CLOSED_STRING.sub(b"", line):
            yield row
