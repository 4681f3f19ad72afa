"""Finds comments with tree-sitter."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from fessup.bot.comments.span import Parsed, Span
from fessup.bot.comments.syntax import spans_in

QUOTES = "\"'`"
# The C# grammar passes over the branches of these that it takes to be inactive.
_CONDITIONAL = rb"\n[ \t]*+#[ \t]*+(?:if|elif|else|endif)\b[^/\n]*"


class Grammar(NamedTuple):
    package: str
    entry: str = "language"
    quotes: str = '"'
    """The quotes that hide later comments when left open. Empty where no syntax error does."""
    lexer: str | None = None
    """A Pygments lexer that also reads files with errors, where the grammar can give up on all that follows one."""


GRAMMARS = {
    "python": Grammar("python"),
    "javascript": Grammar("javascript", quotes='"`'),
    "typescript": Grammar("typescript", "language_typescript", '"`'),
    "tsx": Grammar("typescript", "language_tsx", '"`'),
    "go": Grammar("go", quotes="`"),
    "csharp": Grammar("c_sharp", quotes=""),
    "ruby": Grammar("ruby", quotes=QUOTES),
    "php": Grammar("php", "language_php", QUOTES),
    "kotlin": Grammar("kotlin", lexer="kotlin"),
    "swift": Grammar("swift"),
    "shell": Grammar("bash", quotes=QUOTES, lexer="bash"),
    "yaml": Grammar("yaml", lexer="yaml+jinja"),
    "hcl": Grammar("hcl", lexer="terraform"),
}


@cache
def _parser(language: str) -> Parser:
    grammar = GRAMMARS[language]
    return Parser(Language(getattr(import_module(f"tree_sitter_{grammar.package}"), grammar.entry)()))


def parse(language: str, text: str) -> Parsed:
    source = text.encode(errors="replace") + b"\n"
    if language == "csharp":
        source = re.sub(_CONDITIONAL, lambda directive: b"\n".ljust(len(directive[0])), b"\n" + source)[1:]
    root = _parser(language).parse(source).root_node
    spans = sorted(spans_in(language, root, source))
    return Parsed(spans if text.isascii() else list(_in_characters(source, spans)), _error_row(root))


def _error_row(node: Node) -> int | None:
    if not node.has_error:
        return None
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return node.start_point.row


def _in_characters(source: bytes, spans: list[Span]) -> Iterator[Span]:
    byte = character = 0
    for start, end, kind in spans:
        if start >= byte:
            first = character + len(source[byte:start].decode(errors="ignore"))
            byte, character = end, first + len(source[start:end].decode(errors="ignore"))
            yield Span(first, character, kind)
