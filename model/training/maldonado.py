"""The comments of ten Java projects, labelled by Maldonado, Shihab and Tsantalis (2017)."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from fessup.bot.comments.decode import decode
from fessup.model.training.corpus import open_clone

REPO = "maldonado/tse.satd.data"
COMMIT = "1c6842f27be1739cd54eff38fdfbc10ea98e091e"

_KINDS = {
    "DESIGN": "design",
    "DEFECT": "defect",
    "IMPLEMENTATION": "requirement",
    "TEST": "test",
    "DOCUMENTATION": "docs",
}
# The set joins a comment's lines, so their delimiters stand in the middle of the text.
_DELIMITERS = re.compile(r"/\*+|\*+/|(?<!:)//+|(?<!\S)\*+(?!\S)")


class JavaComment(NamedTuple):
    project: str
    text: str
    debt: str | None


def read_maldonado(clones: Path) -> list[JavaComment]:
    with open_clone(clones, REPO) as read:
        archive = ZipFile(io.BytesIO(read(COMMIT, "dataset/technical_debt_dataset.zip")))
    rows = csv.DictReader(io.StringIO(decode(archive.read("technical_debt_dataset.csv"))))
    return [
        JavaComment(row["projectname"], undelimited(row["commenttext"]), _KINDS.get(row["classification"]))
        for row in rows
    ]


def undelimited(text: str) -> str:
    return " ".join(_DELIMITERS.sub(" ", text).split())
