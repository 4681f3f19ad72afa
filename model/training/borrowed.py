"""Debt that people labelled in Java projects. It has more ways to admit debt than the project's own labels."""

import io
from pathlib import Path
from typing import NamedTuple

from fessup.model.errors import FessupError
from fessup.model.training.corpus import open_clone
from fessup.model.training.maldonado import read_maldonado, undelimited

DATASET4TD = "HduDBSI/Dataset4TD"
DATASET4TD_COMMIT = "e3463814edd7f8487a6faaf6f7486ca58e1d7c27"
OUTSPOKEN = "outspoken.txt"


class Borrowed(NamedTuple):
    debt: list[tuple[str, str | None]]
    """Each text, with its kind if the set gives one."""
    clean: list[str]
    outspoken: set[str]
    """The fingerprints of the texts that admit debt even without their tag."""


def read_borrowed(clones: Path, data: Path) -> Borrowed:
    try:
        outspoken = set((data / OUTSPOKEN).read_text("utf-8").split())
    except OSError as error:
        raise FessupError(f"cannot read {data / OUTSPOKEN} ({error.strerror}); point --data at model/labels") from error
    java = read_maldonado(clones)
    debt = [*((text, None) for text in _dataset4td(clones)), *((one.text, one.debt) for one in java if one.debt)]
    return Borrowed(debt, [one.text for one in java if not one.debt], outspoken)


def _dataset4td(clones: Path) -> list[str]:
    from openpyxl import load_workbook

    with open_clone(clones, DATASET4TD) as read:
        book = load_workbook(io.BytesIO(read(DATASET4TD_COMMIT, "manual check/Gold Standard.xlsx")), read_only=True)
    return [undelimited(str(row[0])) for row in book.worksheets[0].values if row[-1] == 1]
