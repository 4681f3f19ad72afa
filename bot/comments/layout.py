"""Where a file's comments stand among its lines of code."""

from bisect import bisect_right
from itertools import accumulate, compress, count, repeat
from operator import add

from fessup.bot.comments.span import Span

CODE_LINES = 4
CODE_LINE_LENGTH = 200


class Layout:
    """Rows count from 0."""

    def __init__(self, text: str, spans: list[Span]) -> None:
        self.lines = text.split("\n")
        self.starts = list(accumulate(map(add, map(len, self.lines), repeat(1)), initial=0))
        kept, position = [], 0
        for start, end, _ in spans:
            kept += [text[position:start], "\n" * text.count("\n", start, end)]
            position = end
        self._code = list(map(str.strip, "".join([*kept, text[position:]]).split("\n")))
        self._code_rows = list(compress(count(), self._code))

    def code(self, row: int) -> str:
        return self._code[row][:CODE_LINE_LENGTH]

    def rows(self, start: int, end: int) -> tuple[int, int]:
        """The first and the last that a stretch of text lies on."""
        first = bisect_right(self.starts, start) - 1
        return first, first if end <= self.starts[first + 1] else bisect_right(self.starts, end - 1) - 1

    def is_blank(self, row: int) -> bool:
        return not 0 <= row < len(self.lines) or not self.lines[row] or self.lines[row].isspace()

    def code_beside(self, first: int, last: int) -> str:
        """The code that shares a line with a comment. The braces around a JSX comment are not code."""
        code = self.code(first) if first == last else self.code(first) + self.code(last)
        return "" if code == "{}" and self.lines[first][:CODE_LINE_LENGTH].lstrip().startswith("{/*") else code

    def code_before(self, row: int) -> str:
        index = bisect_right(self._code_rows, row - 1)
        return self.code(self._code_rows[index - 1]) if index else ""

    def code_after(self, row: int) -> tuple[list[str], int]:
        """The next few lines of code, and how many of them follow one another without a gap."""
        index = bisect_right(self._code_rows, row)
        rows = self._code_rows[index : index + CODE_LINES]
        reach = len(rows)
        while reach and rows[reach - 1] - rows[0] >= reach:
            reach -= 1
        return list(map(self.code, rows)), reach

    def without(self, start: int, end: int) -> str | None:
        """What the comment's lines become when it is deleted; None where that could change the code."""
        first, last = self.rows(start, end)
        if start - self.starts[first] > 5 * CODE_LINE_LENGTH or self.starts[last + 1] - end > CODE_LINE_LENGTH:
            return None
        before, after = self.lines[first][: start - self.starts[first]], self.lines[last][end - self.starts[last] :]
        # Deleting a line next to a line continuation joins different lines.
        continued = any(line.endswith("\\") for line in self.lines[max(0, first - 1) : last + 1])
        # A replacement character stands for a byte that a suggestion could not write back.
        is_lossy = "\ufffd" in before or before.rstrip().endswith("\\")
        if after.strip() or continued or is_lossy or (before.strip() and first != last):
            return None
        return before.rstrip()
