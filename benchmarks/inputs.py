"""Real changes and source trees, from repositories that nothing was tuned on."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.measure import Command, run
from fessup.bot.comments.languages import language_of
from fessup.bot.files import MAX_FILE_BYTES, File
from fessup.bot.reading import read_changes
from fessup.bot.repo import changes
from fessup.bot.repo.repository import GitError, Repository
from fessup.bot.settings import Settings
from fessup.bot.skip import Rules
from fessup.model.errors import FessupError

# comment-slop reads these. Giving it other languages would time it doing nothing.
SHARED_LANGUAGES = ("python", "javascript", "typescript", "tsx", "rust")
_MOST_COMMITS = 500


class Change(NamedTuple):
    repository: str
    base: str
    head: str
    files: int
    added: list[str]
    """The text of each comment that it adds or edits."""
    removed: int

    @property
    def name(self) -> str:
        return f"{self.repository} {self.head[:7]}"


class Tree(NamedTuple):
    name: str
    folder: Path
    lines: int


def git(folder: Path, *arguments: str | Path) -> str:
    return run(Command(["git", *arguments], folder))[1].strip()


class Inputs:
    def __init__(self, clones: Path, listing: Path, scratch: Path) -> None:
        self._clones, self._scratch = clones.resolve(), scratch
        rows = map(str.split, listing.read_text().splitlines())
        self._commits = {name: commit for split, name, commit in rows if split == "dev"}

    def clone(self, repository: str) -> Path:
        folder = self._clones / repository.replace("/", "+")
        if not folder.is_dir():
            raise FessupError(f"{folder} is missing. Run: git clone --bare https://github.com/{repository} {folder}")
        return folder

    def latest(self, repository: str, is_wanted: Callable[[Change], bool]) -> Change:
        """The latest commit of the main line that is wanted, and edits code that every tool reads."""
        with Repository(self.clone(repository)) as opened:
            line = opened.run("rev-list", "--first-parent", f"-{_MOST_COMMITS}", self._commits[repository]).split()
            for head, base in zip(map(bytes.decode, line), map(bytes.decode, line[1:]), strict=False):
                edited = [new.path for old, new in changes.between(opened, base, head) if old and new]
                is_shared = any(language_of(path) in SHARED_LANGUAGES for path in edited)
                if is_shared and is_wanted(change := _change(repository, opened, base, head)):
                    return change
        raise FessupError(f"None of the last {_MOST_COMMITS} commits of {repository} is of the size wanted.")

    def many_commits(self, repository: str, count: int) -> Change:
        head = self._commits[repository]
        with Repository(self.clone(repository)) as opened:
            return _change(repository, opened, opened.run("rev-parse", f"{head}~{count}").decode().strip(), head)

    def checkout(self, change: Change) -> Path:
        """With the change's base as the branch `base`, and its head checked out as `change`."""
        folder = Path(mkdtemp(dir=self._scratch))
        git(folder, "clone", "--quiet", "--shared", "--no-checkout", self.clone(change.repository), ".")
        git(folder, "branch", "--force", "base", change.base)
        git(folder, "checkout", "--quiet", "-B", "change", change.head)
        # Git reads every file again for as long as the index is no younger than they are.
        time.sleep(1.1)
        git(folder, "status", "--short")
        return folder

    def tree(self, *sources: str) -> Tree:
        """A repository with the files of each source, which is a repository's name and maybe a folder in it."""
        folder, lines = Path(mkdtemp(dir=self._scratch)), 0
        for source in sources:
            repository, _, prefix = source.partition(":")
            with Repository(self.clone(repository)) as opened:
                for file in changes.at_revision(opened, self._commits[repository]):
                    if file.kind == "file" and file.path.startswith(prefix):
                        path, data = folder / repository / file.path, _content(opened, file)
                        path.parent.mkdir(parents=True, exist_ok=True)
                        path.write_bytes(data)
                        lines += data.count(b"\n") if language_of(file.path) else 0
        git(folder, "init", "--quiet")
        return Tree(" and ".join(sources), folder, lines)

    def copies(self, tree: Tree, count: int) -> Tree:
        folder = Path(mkdtemp(dir=self._scratch))
        for number in range(count):
            shutil.copytree(tree.folder, folder / str(number), ignore=shutil.ignore_patterns(".git"))
        git(folder, "init", "--quiet")
        return Tree(f"{count} copies of {tree.name}", folder, count * tree.lines)


def _content(opened: Repository, file: File) -> bytes:
    try:
        return opened.read(file, MAX_FILE_BYTES)
    except GitError:
        # A clone may leave out large data files, which no tool reads.
        if language_of(file.path):
            raise
        return b""


def _change(repository: str, opened: Repository, base: str, head: str) -> Change:
    changed = changes.between(opened, base, head)
    reading = read_changes(enumerate(changed), opened.read, Rules(Settings(), lambda path: None), ())
    return Change(repository, base, head, len(changed), [spot.comment.text for spot in reading.new], len(reading.old))
