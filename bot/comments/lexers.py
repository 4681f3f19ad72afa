"""Finds comments with Pygments, for the languages that have no grammar here."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Error, String

from fessup.bot.comments.span import Kind, Parsed, Span

# What a lexer gets wrong, and is not shown: a copied heredoc, and an escape in a string.
_MISREAD = {
    "docker": r"""(?m)^(?:COPY|ADD) [^<\n]*<<-?["']?(\w+)(?s:.*?)(?:^\t*\1$|\Z)""",
    "cmake": r"""\\[\\"]""",
}
_AMID_INSTRUCTION = re.compile(r"\\[ \t]*\n(?:[ \t]*+(?:#.*)?\n)++")
_HASH_COMMENT = re.compile("#.*")
_NOT_PROSE = (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang, Comment.Directive)


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language)


@cache
def _kind(token: object) -> Kind | Literal["string", "error"] | None:
    if token in String:
        return "docstring" if token in String.Doc else "string"
    if token in Comment:
        return None if token in _NOT_PROSE else "comment"
    return "error" if token in Error else None


def lex(language: str, text: str) -> Parsed:
    """The only errors that it reports are quotes left open."""
    spans: list[Span] = []
    end = 0
    open_string = stray_quote = None
    text += "\n"
    if language in _MISREAD:
        text = re.sub(_MISREAD[language], lambda found: re.sub(".", " ", found[0]), text)
    for _, token, value in _lexer(language).get_tokens_unprocessed(text):
        # Lexers that delegate report offsets within the delegated part, so count them here.
        start = text.find(value, end, end + len(value) + 200)
        start = end if start < 0 else start
        end = start + len(value)
        kind = _kind(token)
        if kind == "string":
            open_string = open_string or end
            continue
        open_string = None
        if kind == "error":
            stray_quote = stray_quote or (end if value in ('"', "'") else None)
        elif kind:
            # Many lexers give one comment as several tokens.
            has_lines = token in Comment.Multiline or kind == "docstring"
            if spans and spans[-1].end == start and (text[start - 1] != "\n" or has_lines):
                start = spans.pop().start
            spans.append(Span(start, end, kind))
    if language == "docker":
        spans = sorted({*spans, *_amid_instructions(text)})
    error = stray_quote or open_string
    return Parsed(spans, error and text.count("\n", 0, error - 1))


def _amid_instructions(text: str) -> Iterator[Span]:
    """Docker drops comment lines from a continued instruction, where the lexer takes them for its end."""
    for lines in _AMID_INSTRUCTION.finditer(text):
        yield from (Span(*comment.span()) for comment in _HASH_COMMENT.finditer(text, *lines.span()))
