"""Installs each tool in a place of its own, when it is first needed."""

import shutil
import sys
from functools import cached_property
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from benchmarks.measure import Command, announce, run
from fessup.bot.train_command import ENCODER
from fessup.model.errors import FessupError

PROJECT = Path(__file__).resolve().parents[1]
MAIN = "import sys; from fessup.bot.cli import main; sys.exit(main())"
COMMENT_SLOP = "comment-slop==0.3.0"
LEASOT = "leasot@14.4.0"
_STACK = "sentence-transformers"
_MODEL = f"import sentence_transformers; model = sentence_transformers.SentenceTransformer({ENCODER!r}, device='cpu')"
_ENCODE = f"import json, sys; {_MODEL}; model.encode(json.load(open(sys.argv[1])))"


class Tools:
    def __init__(self, kept: Path, scratch: Path) -> None:
        """The peers stay in `kept` for later runs. fessup is installed afresh, so that it is the checkout's."""
        self._kept, self._scratch = kept.resolve(), scratch
        self.versions: list[str] = []

    def fessup(self, folder: Path, *arguments: str) -> Command:
        return Command([self.fessup_python, "-I", "-c", MAIN, *arguments], folder)

    def comment_slop(self, folder: Path, *arguments: str) -> Command:
        return Command([self._comment_slop, *arguments, "."], folder, (0, 2))

    def leasot(self, folder: Path) -> Command:
        return Command([self._leasot, "--skip-unsupported", "--exit-nicely", "**/*"], folder)

    def plain_stack(self, texts: Path) -> Command:
        # Online, it would also ask the hub for a newer model.
        return Command([self._stack_python, "-c", _ENCODE, texts], environment={"HF_HUB_OFFLINE": "1"})

    @cached_property
    def fessup_python(self) -> Path:
        announce("installing fessup")
        run(action_installer(self._scratch / "fessup"))
        return installed_python(self._scratch / "fessup")

    @cached_property
    def _comment_slop(self) -> Path:
        self.versions.append(COMMENT_SLOP.replace("==", " "))
        return self._environment(COMMENT_SLOP) / "comment-slop"

    @cached_property
    def _leasot(self) -> Path:
        self.versions.append(LEASOT.replace("@", " "))
        folder = self._kept / LEASOT.replace("@", "-")
        if not (program := folder / "node_modules/.bin/leasot").exists():
            if not shutil.which("npm"):
                raise FessupError("leasot needs npm, which was not found. Install Node.js.")
            announce(f"installing {LEASOT}")
            run(Command(["npm", "install", "--ignore-scripts", "--prefix", folder, LEASOT]))
        return program

    @cached_property
    def _stack_python(self) -> Path:
        is_here = find_spec("sentence_transformers") is not None
        self.versions.append(f"{_STACK} {version(_STACK)}" if is_here else _STACK)
        python = Path(sys.executable) if is_here else self._environment(_STACK) / "python"
        run(Command([python, "-c", _MODEL]))
        return python

    def _environment(self, requirement: str) -> Path:
        """The folder of its programs."""
        folder = self._kept / requirement.replace("==", "-")
        if not (finished := folder / "finished").exists():
            announce(f"installing {requirement}")
            run(Command([sys.executable, "-m", "venv", "--clear", folder]))
            run(Command([folder / "bin/python", "-m", "pip", "install", "--quiet", requirement]))
            finished.touch()
        return folder / "bin"


def action_installer(temp: Path) -> Command:
    """The action's first step, which downloads and installs the pinned libraries."""
    temp.mkdir(parents=True)
    runner = {"GITHUB_ACTION_PATH": str(PROJECT), "RUNNER_TEMP": str(temp), "GITHUB_OUTPUT": str(temp / "installed")}
    return Command(["bash", PROJECT / "bot/github/runtime/install.sh"], temp, environment=runner)


def installed_python(temp: Path) -> Path:
    return Path(dict(line.split("=", 1) for line in (temp / "installed").read_text().splitlines())["python"])
