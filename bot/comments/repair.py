"""Finds the one line that keeps a file from parsing.

An unclosed quote turns the rest of a file inside out, which a reader's own recovery cannot undo.
"""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, islice

from fessup.bot.comments.span import Parsed

_MOST_TRIES = 8
_MOST_REREAD = 100_000
_NEARBY_ROWS = 20
_LONGEST_LINE = 500

_STRING_OR_COMMENT = re.compile(
    r"""\\.|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|`[^`]*+`|(?<!\S)(?://|\#|--\s|/\*).*|(?P<unclosed>["'`])"""
)


def repaired(read: Callable[[str], Parsed], text: str, quotes: str) -> Parsed:
    """Reads a text, without one line or quote if that leaves no error. `quotes` can open a string of many lines."""
    first = read(text)
    if first.error_row is None or not quotes:
        return first
    tries = min(_MOST_TRIES, 2 + _MOST_REREAD // (len(text) + 1))
    for blank in islice(_suspects(text, first.error_row, quotes), tries):
        spans, error_row = read(text[: blank.start] + " " * len(blank) + text[blank.stop :])
        if error_row is None:
            spans = sorted(spans + [span for span in first.spans if span.start in blank])
            if len(spans) >= len(first.spans):
                return Parsed(spans)
    return first


def _suspects(text: str, error_row: int, quotes: str) -> Iterator[range]:
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    error_row = min(error_row, len(lines) - 1)
    suspects = [
        (abs(row - error_row), starts[row] + quote, row)
        for row, line in enumerate(lines)
        if (quote := _unclosed_quote(line, quotes)) is not None
    ]
    # Blanking the error's own line can close a string that began above it, and hide that string's comments for good.
    for _, quote, row in sorted([*suspects, (_NEARBY_ROWS, -1, error_row)]):
        if quote >= 0:
            yield range(quote, quote + 1)
        yield range(starts[row], starts[row + 1] - 1)


def _unclosed_quote(line: str, quotes: str) -> int | None:
    if len(line) >= _LONGEST_LINE or '"""' in line or not any(map(line.__contains__, quotes)):
        return None
    unclosed = (found for found in _STRING_OR_COMMENT.finditer(line) if found["unclosed"])
    return next((found.start() for found in unclosed if found[0] in quotes), None)
