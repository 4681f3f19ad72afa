"""Quotes a stranger's text, briefly, so that it stays text in a message or in Markdown."""

import re

from fessup.bot.outputs.plain import inert

WORD_JOINER = "\u2060"
ORDINARY_WORD = re.compile(r"\(?([A-Za-z]+(['-][A-Za-z]+)*|\d[\d,]{0,5})[,.;:)]*")


def one_line(text: str, limit: int = 200) -> str:
    start = text[: limit * 8]
    line = inert(" ".join(start.split()))
    return line if len(line) <= limit and start == text else line[: limit - 1] + "…"


def code(text: str, limit: int = 200) -> str:
    """A code span, the one place where GitHub makes no mention, link or image. It is safe in a table cell too."""
    line = re.sub("`{4,}", "```", one_line(text, limit)).replace("|", r"\|").replace("<!--", f"<!{WORD_JOINER}--")
    if "`" not in line:
        return f"`{line}`" if line else ""
    ticks = backticks_around(line)
    return f"{ticks} {line} {ticks}"


def prose(sentence: str) -> str:
    """One of our own sentences that may quote a path or a setting: all but ordinary words become code."""
    return " ".join(word if ORDINARY_WORD.fullmatch(word) else code(word) for word in sentence[:1000].split())


def backticks_around(text: str, at_least: int = 1) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])
