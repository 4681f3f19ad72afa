"""Steps over the literals of JavaScript and TypeScript, as far as that takes no syntax tree."""

import re

from fessup.bot.comments.literals import DOUBLE_QUOTED, LINE_COMMENT, SINGLE_QUOTED
from fessup.bot.comments.span import Span

_TOKEN = "|".join((LINE_COMMENT, r"/\*.*?(?:\*/|\Z)", DOUBLE_QUOTED, SINGLE_QUOTED, *"\"'`/"))
_JSX = r"|<(?<![\w)\]]<)[A-Za-z_$>]|<(?<=\breturn<)"
SCRIPTS = {"javascript": _TOKEN + _JSX, "typescript": _TOKEN}

_TEMPLATE_TEXT = re.compile(r"(?:[^`\\$]++|\\.|\$(?!\{))*+(?:`|\$\{)", re.S)
_PATTERN = re.compile(r"/(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\])++/")
_BEFORE_PATTERN = re.compile(r"(?:[(,=:\[&|?{;]|=>|[\s(&|!]!|(?<![\w.$])(?:return|typeof|case))\Z")
_BEFORE_DIVISION = re.compile(r"[\w$)\]]\Z")
_KEYWORD = re.compile(r"\b(?:await|delete|do|else|in|instanceof|new|of|throw|void|yield|default)\Z")
_CONTEXT = 200


def step_over_script(language: str, text: str) -> list[Span] | None:
    """None where it takes the grammar to tell: at JSX, at some slashes, and at anything that is left open."""
    outside, inside = (re.compile(SCRIPTS[language] + braces, re.S).search for braces in ("", r"|\{|\}"))
    spans: list[Span] = []
    brackets: list[str] = []
    position: int | None = len(text.partition("\n")[0]) if text.startswith("#!") else 0
    while position is not None and (token := (inside if brackets else outside)(text, position)):
        (start, position), found = token.span(), token[0]
        if found.startswith("//") or (found.startswith("/*") and found.endswith("*/", 2)):
            spans.append(Span(start, position))
        elif found == "/":
            position = _after_slash(text, start, spans[-1].end if spans else 0)
        elif found == "{":
            brackets.append(found)
        elif found == "`" or (found == "}" and brackets.pop() == "${"):
            rest = _TEMPLATE_TEXT.match(text, position)
            position = rest.end() if rest else None
            brackets += ["${"] if rest and rest[0].endswith("{") else []
        elif found in ('"', "'") or found.startswith(("<", "/*")):
            return None
    return None if position is None or brackets else spans


def _after_slash(text: str, slash: int, last_comment_end: int) -> int | None:
    before = text[max(last_comment_end, slash - _CONTEXT) : slash].rstrip()[-12:]
    if _BEFORE_PATTERN.search(before):
        pattern = _PATTERN.match(text, slash)
        return pattern.end() if pattern else None
    # `if (a) /b/.test(c)` has a space before its slash and none after it, as a division seldom has.
    is_spaced_evenly = text[slash - 1].isspace() == text[slash + 1 : slash + 2].isspace() and text[slash - 1] != ")"
    return slash + 1 if _BEFORE_DIVISION.search(before) and is_spaced_evenly and not _KEYWORD.search(before) else None
