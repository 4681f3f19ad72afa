"""Finds comments with Pygments, for the languages that have no grammar here."""

import re
from functools import cache

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String

from fessup.bot.comments.span import Span

_COPIED_HEREDOC = re.compile(r"""^(?:COPY|ADD) [^<\n]*<<-?["']?(\w+)(?s:.*?)(?:^\t*\1$|\Z)""", re.M)
_NOT_PROSE = (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang, Comment.Directive)


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language)


def lex(language: str, text: str) -> list[Span]:
    spans: list[Span] = []
    end = 0
    if language == "docker":
        text = _COPIED_HEREDOC.sub(lambda heredoc: re.sub(".", " ", heredoc[0]), text)
    text += "\n"
    for _, token, value in _lexer(language).get_tokens_unprocessed(text):
        # Lexers that delegate report offsets within the delegated part, so count them here.
        start = text.find(value, end, end + len(value) + 200)
        start = end if start < 0 else start
        end = start + len(value)
        is_doc = token in String.Doc
        if not is_doc and (token not in Comment or token in _NOT_PROSE):
            continue
        # Many lexers give one comment as several tokens.
        if spans and spans[-1].end == start and (text[start - 1] != "\n" or token in Comment.Multiline or is_doc):
            start = spans.pop().start
        spans.append(Span(start, end, "docstring" if is_doc else "comment"))
    return spans
