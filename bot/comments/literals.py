"""Finds comments by stepping over literals, in languages where no syntax is needed to tell the two apart."""

import re

from fessup.bot.comments.span import Span

_ESCAPE = r"""\\["'\\]"""
DOUBLE_QUOTED = r'"(?:[^"\\\n]++|\\.)*+"'
SINGLE_QUOTED = r"'(?:[^'\\\n]++|\\.)*+'"
_CHARACTER = r"'(?:[^'\\\n]|\\.[^'\n]{0,9})'"
LINE_COMMENT = r"//[^\n]*"
# Pygments misses the comments after many SCSS statements.
_CSS = (r"\\.", DOUBLE_QUOTED, SINGLE_QUOTED, r"""\((?<=[uU][rR][lL]\()[^"')\n]*+""", r"/\*")
_C = (_ESCAPE, DOUBLE_QUOTED, _CHARACTER, r"//(?:[^\\\n]++|\\+.)*+", r"/\*")

TOKENS = {
    "css": _CSS,
    "scss": (*_CSS, LINE_COMMENT),
    "less": (*_CSS, LINE_COMMENT),
    "c": _C,
    "cpp": (r'"(?<=R")(?P<fence>[^\s()\\"]{0,16})\(.*?(?:\)(?P=fence)"|(?P<unclosed>\Z))', *_C),
    "java": (
        r'"""(?:[^"\\]++|\\.?|"(?!""))*+(?:"""|(?P<unclosed>\Z))',
        _ESCAPE,
        DOUBLE_QUOTED,
        _CHARACTER,
        LINE_COMMENT,
        r"/\*",
    ),
    "rust": (
        r'"(?:(?<=\br")|(?<=\b[bc]r"))[^"]*+"',
        r'#(?<=r#)(?P<fence>#{0,254})".*?(?:"#(?P=fence)|(?P<unclosed>\Z))',
        DOUBLE_QUOTED,
        # Over several lines, only what follows tells a string from a stray quote and the start of the next string.
        r'"(?:[^"\\]++|\\.)*+"(?=\s*+(?:[,;.)\]}=|]|/[/*]|$)|\s)',
        _ESCAPE,
        _CHARACTER,
        LINE_COMMENT,
        r"/\*",
    ),
}

_MOST_UNCLOSED = 8
"""Each costs a search to the end of the file."""
_FLAT = re.compile(r"\*/")
_NESTED = re.compile(r"/\*|\*/")


def step_over(language: str, text: str) -> list[Span]:
    """A literal or a comment that is never closed is taken for a stray mark, so that it hides nothing."""
    search = re.compile("|".join(TOKENS[language]), re.S).search
    spans: list[Span] = []
    position = unclosed = 0
    while token := search(text, position):
        start = token.start()
        end = _end(language, text, token)
        if end is None and (unclosed := unclosed + 1) <= _MOST_UNCLOSED:
            position = start + 2
            continue
        position = end or len(text)
        if text[start] == "/":
            spans.append(Span(start, position))
    return spans


def _end(language: str, text: str, token: re.Match[str]) -> int | None:
    if token[0] != "/*":
        return None if token.lastgroup == "unclosed" else token.end()
    depth = 1
    for mark in (_NESTED if language == "rust" else _FLAT).finditer(text, token.end()):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return None
