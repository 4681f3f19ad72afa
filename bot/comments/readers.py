"""Picks the reader for a language, and imports only that one."""

from collections.abc import Iterable, Iterator
from functools import partial

from fessup.bot.comments.abridge import read_abridged
from fessup.bot.comments.grammars import GRAMMARS, QUOTES, parse
from fessup.bot.comments.literals import TOKENS, step_over
from fessup.bot.comments.openers import may_have_comments
from fessup.bot.comments.repair import repaired
from fessup.bot.comments.scripts import SCRIPTS, step_over_script
from fessup.bot.comments.span import Span

# The HCL grammar makes a node, of some 200 bytes, for each character of a heredoc.
_MOST_HCL = 1_000_000


def find_spans(language: str, text: str) -> list[Span]:
    """The comments in order, with no overlap and no white space at either end."""
    return list(_tidy(text, _read(language, text))) if may_have_comments(language, text) else []


def _read(language: str, text: str) -> list[Span]:
    if language == "html":
        return _read_markup(text)
    if language in TOKENS:
        return step_over(language, text)
    if language in SCRIPTS and (spans := step_over_script(language, text)) is not None:
        return spans
    return read_abridged(partial(_read_code, language), text)


def _read_code(language: str, text: str) -> list[Span]:
    grammar = GRAMMARS.get(language)
    if grammar is None:
        return _lexed(language, text)
    if language == "hcl" and grammar.lexer and len(text) > _MOST_HCL:
        return _lexed(grammar.lexer, text)
    spans, error_row = repaired(partial(parse, language), text, grammar.quotes)
    return sorted(spans + _lexed(grammar.lexer, text)) if grammar.lexer and error_row is not None else spans


def _lexed(language: str, text: str) -> list[Span]:
    from fessup.bot.comments.lexers import lex

    # Tcl's lexer takes many a sound file for one with an open quote.
    return repaired(partial(lex, language), text, "" if language == "tcl" else QUOTES).spans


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
