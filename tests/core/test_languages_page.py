import re
from pathlib import Path

import pytest

from fessup.bot import files
from fessup.bot.comments import languages
from fessup.bot.comments.grammars import GRAMMARS
from fessup.bot.comments.literals import TOKENS
from fessup.bot.settings import Settings
from fessup.bot.skip import Rules

PAGE = (Path(__file__).parents[2] / "docs/languages.md").read_text(encoding="utf-8")


def section(title):
    return PAGE.partition(f"## {title}\n")[2].partition("\n## ")[0]


def rows(title):
    return [line.strip("| ").split(" | ") for line in section(title).split("\n") if line.startswith("| ")][1:]


def names(text):
    return [name.replace("*", "a") for name in re.findall(r"`([^`]+)`", text)]


def reader_of(name):
    language = languages.language_of(name)
    readers = {None: "nothing", "html": "an HTML parser", "notebook": "each code cell"}
    readers |= dict.fromkeys(GRAMMARS, "tree-sitter") | dict.fromkeys(TOKENS, "a regular expression")
    return readers.get(language, "Pygments")


def test_each_file_is_read_as_the_page_says():
    listed = {name: reader for _, named, reader in rows("Languages") for name in names(named)}
    assert [name for name, reader in listed.items() if not reader.startswith(reader_of(name))] == []
    known = {*(f"a.{suffix}" for suffix in languages._BY_SUFFIX), *languages._BY_NAME}
    assert known - set(map(str.lower, listed)) == set()


def test_prose_and_data_are_not_read():
    assert set(map(reader_of, names(re.search(r"colour them:(.*?)\. A", PAGE, re.S)[1]))) == {"nothing"}


@pytest.mark.parametrize("reason", ["vendored", "generated"])
def test_each_path_is_skipped_as_the_page_says(reason):
    about = dict(rows("Skipped files"))[reason]
    folders = [name for clause in re.findall(r"under ([^;]+)", about) for name in names(clause)]
    paths = [f"{folder}/a.js" for folder in folders] + names("".join(re.findall(r"output \(.*?\)", about)))
    rules = Rules(Settings(), lambda path: None)
    assert len(paths) > 10
    assert {path: rules.by_path(path) for path in paths} == dict.fromkeys(paths, reason)


def test_the_limits_are_the_real_ones():
    stated = [int(number.replace(",", "")) for _, limit in rows("Limits") for number in re.findall(r"\d[\d,]*", limit)]
    megabytes = files.MAX_FILE_BYTES / 1e6, files.MAX_NOTEBOOK_BYTES / 1e6
    assert stated == [megabytes[0], files.MAX_FILE_TOKENS, megabytes[1], files.MAX_COMMENT_CHARACTERS]
