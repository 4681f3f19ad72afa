"""Writes a stranger's text into a CSV cell so that it stays text, and reads it back exactly."""

import re

# A spreadsheet that expects another separator starts a new cell at each of these.
_CELL_START = r"(?:\A|(?<=[;\t\n]))"
_FORMULA = r"""[ "']*[=+\-@\uff1d\uff0b\uff0d\uff20]"""
# A leading apostrophe would be swallowed, and a number or a date rewritten.
_RETYPED = r"(?:'|\s|[.(]?\d|(?i:true|false)\Z)"
_NEEDS_APOSTROPHE = re.compile(rf"{_CELL_START}(?={_FORMULA})|\A(?={_RETYPED})")
_ADDED_APOSTROPHE = re.compile(rf"{_CELL_START}'(?={_FORMULA})|\A'(?={_RETYPED})")

# What a terminal or a CI log would act on, and what a file's encoding would lose.
_NEEDS_ESCAPE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffd]"
    r"|_(?=x[0-9A-F]{4})|(?<=##)\[|(?<=##(?i:vso))\["
)
_LOG_COMMAND = re.compile(r"(?m)^([^\S\n]*):(?=:)")
_ESCAPE = re.compile(r"_x([0-9A-F]{4})_")


def guard(text: str) -> str:
    """The escapes are those of Office's own files: `_x001B_`."""
    escaped = _LOG_COMMAND.sub(r"\1_x003A_", _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
    return _NEEDS_APOSTROPHE.sub("'", escaped)


def unguard(cell: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), _ADDED_APOSTROPHE.sub("", cell))
