"""Makes a stranger's text harmless in a log or in Markdown."""

import re

WORD_JOINER = "\u2060"
ORDINARY_WORD = re.compile(r"\(?([A-Za-z]+(['-][A-Za-z]+)*|\d[\d,]{0,5})[,.;:)]*")


def plain(text: str, limit: int = 200) -> str:
    """One printable line of bounded length, in which the runner finds no `##[command]`."""
    line = " ".join(text[: limit * 8].split())
    if len(line) > limit or len(text) > limit * 8:
        line = line[: limit - 1] + "…"
    line = "".join(character if character.isprintable() else "\ufffd" for character in line)
    return line.replace("##[", f"##{WORD_JOINER}[")


def code(text: str, limit: int = 200) -> str:
    """A code span, the one place where GitHub makes no mention, link or image. It is safe in a table cell too."""
    line = re.sub("`{4,}", "```", plain(text, limit)).replace("|", r"\|").replace("<!--", f"<!{WORD_JOINER}--")
    if "`" not in line:
        return f"`{line}`" if line else ""
    ticks = backticks_around(line)
    return f"{ticks} {line} {ticks}"


def prose(sentence: str) -> str:
    """One of our own sentences that may quote a path or a setting: all but ordinary words become code."""
    return " ".join(word if ORDINARY_WORD.fullmatch(word) else code(word) for word in sentence[:1000].split())


def backticks_around(text: str, at_least: int = 1) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])
