"""Ordinary comments that are at hand wherever a model can be adapted, so that none need be shipped or fetched."""

import sysconfig
from pathlib import Path

import torch

from fessup.bot.comments.comment import Comment
from fessup.bot.comments.decode import decode
from fessup.bot.comments.extract import extract

# Python's own library admits too little debt, and these two parts of torch admit plenty.
SOURCES = (
    (Path(sysconfig.get_path("stdlib")), "*.py"),
    (Path(torch.__file__).parent, "_dynamo/**/*.py"),
    (Path(torch.__file__).parent, "fx/**/*.py"),
)


def library_comments() -> list[Comment]:
    files = (file for folder, pattern in SOURCES for file in sorted(folder.glob(pattern)))
    return [comment for file in files for comment in extract(file.name, decode(file.read_bytes()))]
