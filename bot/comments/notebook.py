"""Reads the code out of a Jupyter notebook, keeping the line of the file that each line came from."""

import json
import re
from typing import Any

from fessup.bot.comments.languages import language_of
from fessup.model.errors import FessupError

_STRING_OR_NEWLINE = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)(\s*:)?|\n')
_KERNELS = {"r": "splus", "julia": "julia", "scala": "scala", "c#": "csharp", "c++": "cpp", "bash": "shell"}
_CELL_MAGICS = {"%%bash": "shell", "%%sh": "shell", "%%sql": "sql", "%%html": "html", "%%javascript": "javascript"}
_PROSE_MAGICS = ("%%markdown", "%%latex", "%%writefile")


def code_cells(path: str, text: str) -> list[tuple[str, str, list[int]]]:
    """Each code cell's language, its source, and the file's line number for each of its lines."""
    try:
        notebook = json.loads(_with_line_numbers(text)) if text.strip() else {}
        language = _language(notebook.get("metadata", {}))
        cells = [_lines(cell["source"]) for cell in notebook.get("cells", []) if cell["cell_type"][1] == "code"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise FessupError(f"{path} is not a valid notebook; save it again from Jupyter, or exclude it") from error
    return [
        (_CELL_MAGICS.get(source.partition("\n")[0].strip(), language), source, numbers)
        for source, numbers in cells
        if not source.startswith(_PROSE_MAGICS)
    ]


def _with_line_numbers(text: str) -> str:
    """The same JSON, with every string value turned into `[line, string]`."""
    line = 1

    def number(match: re.Match[str]) -> str:
        nonlocal line
        line += match[0].count("\n")
        return f"[{line},{match[1]}]" if match[1] and not match[2] else match[0]

    return _STRING_OR_NEWLINE.sub(number, text)


def _language(metadata: dict[str, dict[str, tuple[int, str]]]) -> str:
    kernel = metadata.get("kernelspec", {}).get("language", (0, ""))[1].lower()
    suffix = metadata.get("language_info", {}).get("file_extension", (0, ""))[1]
    language = _KERNELS.get(kernel) or language_of("cell" + suffix)
    return language if language and language != "notebook" else "python"


def _lines(source: list[Any]) -> tuple[str, list[int]]:
    parts = [source] if source and isinstance(source[0], int) else source
    text: list[str] = []
    numbers: list[int] = []
    for number, part in parts:
        if not text or text[-1].endswith("\n"):
            numbers.append(number)
        numbers += [number] * part[:-1].count("\n")
        text += [part] if part else []
    return "".join(text).replace("\r\n", "\n"), numbers
