"""Finds the comments in CSS, SCSS and Less. Pygments misses those after many SCSS statements."""

import re

from fessup.bot.comments.span import Span

_NOT_A_COMMENT = r"""\\.|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|\((?<=[uU][rR][lL]\()[^"')\n]*+"""
_BLOCK = r"/\*.*?(?:\*/|\Z)"
STYLESHEETS = {
    "css": rf"{_NOT_A_COMMENT}|{_BLOCK}",
    **dict.fromkeys(("scss", "less"), rf"{_NOT_A_COMMENT}|{_BLOCK}|//[^\n]*"),
}


def read_stylesheet(language: str, text: str) -> list[Span]:
    return [Span(*found.span()) for found in re.finditer(STYLESHEETS[language], text, re.S) if found[0][0] == "/"]
