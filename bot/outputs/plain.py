"""Makes a stranger's text safe to print on a terminal or into a CI log."""

import re

# Controls, line separators, the marks that reorder text, and bytes of a path that are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LOG_COMMAND = re.compile(r"(?i)##(vso)?\[")


def inert(text: str) -> str:
    """One line that no terminal or runner acts on, even at the start of a line."""
    text = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\t", " "))
    return re.sub(r"^(\s*):(?=:)", r"\1:\\", _LOG_COMMAND.sub(r"##\1\\[", text))
