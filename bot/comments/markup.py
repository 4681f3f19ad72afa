"""Finds the comments, scripts and styles in HTML, Vue and Svelte files."""

from html.parser import HTMLParser
from itertools import accumulate

from fessup.bot.comments.span import Span

_SCRIPTS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx"} | dict.fromkeys(
    ("", "js", "jsx", "module", "javascript", "babel"), "javascript"
)


class _Splitter(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ("script", "style", "textarea")  # type: ignore[misc]

    def __init__(self, text: str) -> None:
        super().__init__(convert_charrefs=False)
        self.text = text
        self.line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.comments: list[Span] = []
        self.embedded: list[tuple[str, Span]] = []
        self.opened: tuple[str, int] | None = None

    def here(self) -> int:
        line, column = self.getpos()
        return self.line_starts[line - 1] + column

    def handle_comment(self, data: str) -> None:
        if self.text.startswith("<!--", start := self.here()):
            self.comments.append(Span(start, self.text.find(">", start + len("<!--") + len(data)) + 1))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in ("script", "style"):
            return
        attributes = dict(attrs)
        dialect = (attributes.get("lang") or attributes.get("type") or "").rpartition("/")[2].lower()
        language = _SCRIPTS.get(dialect) if tag == "script" else "css" if dialect in ("", "css") else "scss"
        self.opened = (language, self.here() + len(self.get_starttag_text() or "")) if language else None

    def handle_endtag(self, tag: str) -> None:
        if self.opened:
            self.embedded.append((self.opened[0], Span(self.opened[1], self.here())))
        self.opened = None


def split(text: str) -> tuple[list[Span], list[tuple[str, Span]]]:
    """The markup's own comments, and each stretch of another language with that language's name."""
    splitter = _Splitter(text)
    # Some Python versions raise on a `<![` that they do not know; in HTML it is only a declaration.
    splitter.feed(text.replace("<![", "<! "))
    return splitter.comments, splitter.embedded
