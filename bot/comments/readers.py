"""Picks the reader for a language, and imports only that one."""

from collections.abc import Iterable, Iterator

from fessup.bot.comments.grammars import GRAMMARS, parse
from fessup.bot.comments.span import Span


def find_spans(language: str, text: str) -> list[Span]:
    """The comments in order, with no overlap and no white space at either end."""
    return list(_tidy(text, _read(language, text)))


def _read(language: str, text: str) -> list[Span]:
    if language == "html":
        return _read_markup(text)
    spans: list[Span] = []
    if grammar := GRAMMARS.get(language):
        spans, has_error = parse(language, text)
        if not (has_error and grammar.lexer):
            return spans
        language = grammar.lexer

    from fessup.bot.comments.lexers import lex

    return sorted(spans + lex(language, text))


def _read_markup(text: str) -> list[Span]:
    from fessup.bot.comments.markup import split

    spans, embedded = split(text)
    for language, (offset, stop, _) in embedded:
        spans += [
            Span(offset + start, offset + end, kind) for start, end, kind in find_spans(language, text[offset:stop])
        ]
    return sorted(spans)


def _tidy(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    position = 0
    for start, end, kind in spans:
        raw = text[start:end]
        if start >= position and (length := len(raw.strip())):
            start += len(raw) - len(raw.lstrip())
            position = start + length
            yield Span(start, position, kind)
