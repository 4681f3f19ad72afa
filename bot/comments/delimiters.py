"""Takes the delimiters off a comment."""

import re
from typing import NamedTuple

_BLOCKS = (
    (r"/\*(?:\*(?!/))*!?<?", "*/"),
    (r"<!--", "-->"),
    (r"<%--", "--%>"),
    (r"<%#", "%>"),
    (r"\{\{!--", "--}}"),
    (r"\{\{!", "}}"),
    (r"\{#", "#}"),
    (r"<#", "#>"),
    (r"\{-\|?", "-}"),
    (r"\(\*+", "*)"),
    (r"/\+", "+/"),
    (r"#\|", "|#"),
    (r"#=", "=#"),
    (r"%\{", "%}"),
    (r"--\[\[", "]]"),
    (r"--\[=\[", "]=]"),
    (r"--\[==\[", "]==]"),
    (r"#\[\[", "]]"),
    (r"=begin", "=end"),
    (r"=pod|(?==[a-z])", "=cut"),
    (r'(?:[rRuU]|~[sS])?"""', '"""'),
    (r"[rRuU]?'''", "'''"),
    (r'[rRuU]?"', '"'),
    (r"[rRuU]?'", "'"),
    (r"\{", "}"),
)
_BLOCK_OPENER = re.compile("|".join(f"({opener})" for opener, _ in _BLOCKS))
_CLOSERS = tuple(closer for _, closer in _BLOCKS)
_LINE_OPENER = re.compile(r"//+!?<?|#+['!:]?|--+(?: \|)?|;+|%+|!+|'+|::|\"|\*>?|@?(?i:rem|dnl)\b|/\*+|<!--|")
_DOC_OPENER = re.compile(r"/\*\*(?![*/])|/\*!|///(?!/)|//!|#'|#:|---(?!-)|-- \||\{-\||\(\*\*|'''|<#\s*\.[A-Z]|=[a-z]")
_GUTTER = re.compile(r"^[ \t]*(?:\*+(?=\s|$) ?)?", re.M)


class Body(NamedTuple):
    lines: list[str]
    """One for each line of the comment."""
    opener: str | None
    """The delimiter of a line comment, which the next line must share to continue it; None for a block."""
    is_doc: bool


def undelimit(raw: str) -> Body:
    raw = raw.replace("\N{NO-BREAK SPACE}", " ")
    is_doc = bool(_DOC_OPENER.match(raw))
    block = _BLOCK_OPENER.match(raw) if raw.endswith(_CLOSERS) else None
    if block and raw.endswith(closer := _BLOCKS[(block.lastindex or 1) - 1][1]):
        inside = raw[block.end() : -len(closer)]
        inside = inside.rstrip("*") if closer == "*/" else inside
        return Body(list(map(str.rstrip, _GUTTER.sub("", inside).split("\n"))), None, is_doc)
    bodies, style = [], None
    for line in map(str.strip, raw.split("\n")):
        opener = match[0] if (match := _LINE_OPENER.match(line)) else ""
        bodies.append(line[len(opener) :].removeprefix(" "))
        if style is None:
            style = opener[:1] + ("!" if is_doc else "")
    return Body(bodies, style, is_doc)
