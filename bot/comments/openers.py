"""Where a comment could begin. Looking for that is a hundred times as fast as parsing, and spares much of it."""

import re
from collections.abc import Iterator

_SLASHES = r"/(?=[/*])"
_HASH_OR_SLASHES = r"[#/](?:(?<=#)|(?=[/*]))"
_OPENERS = {
    **dict.fromkeys(("javascript", "typescript", "tsx", "go", "csharp", "kotlin", "swift"), _SLASHES),
    **dict.fromkeys(("php", "hcl"), _HASH_OR_SLASHES),
    **dict.fromkeys(("shell", "yaml", "toml", "docker", "make", "cmake"), "#"),
    # A string that opens a statement may be a docstring.
    "python": r"""[#\n:;](?:(?<=#)|[ \t\f]*+[rRuU]?["'])""",
    "ruby": "#|=begin",
    "sql": r"--|/\*",
    "xml": "<!--",
}


def may_have_comments(language: str, text: str) -> bool:
    return language not in _OPENERS or re.search(_OPENERS[language], "\n" + text) is not None


def possible_comments(language: str, source: bytes) -> Iterator[int]:
    """Offsets in order, of which at least one lies inside each comment."""
    return (opener.end() - 2 for opener in re.finditer(_OPENERS[language].encode(), b"\n" + source))
