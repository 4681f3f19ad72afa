"""Bytes to text."""

import webencodings


def decode(data: bytes) -> str:
    """The text, with line ends as `\\n`. As in git, a carriage return amid newline-ended lines ends no line."""
    text: str = webencodings.decode(data, webencodings.UTF8)[0]
    return text.replace("\r\n" if "\n" in text else "\r", "\n")
