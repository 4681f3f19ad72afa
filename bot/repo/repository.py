"""Running git, and reading its objects through one stream."""

import os
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from subprocess import PIPE
from typing import Any, Self

from fessup.bot.files import MAX_FILE_BYTES, File, read_from_disk
from fessup.model.errors import FessupError

_CHEAPER_TO_RESTART = 1 << 20
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1", "GIT_TERMINAL_PROMPT": "0"}


class GitError(FessupError):
    """Git is missing, or refused a command."""


class Repository:
    """The repository around a folder. A token is sent only to `server`, and only through git's environment."""

    def __init__(self, folder: Path, token: str | None = None, server: str = "https://github.com") -> None:
        try:
            from git import Git
        except ImportError:
            raise GitError("git was not found. Install it, or put it on PATH.") from None
        if not folder.is_dir():
            raise GitError(f"{folder} is not a folder. Run fessup inside a checkout.")
        self._stream: Any = None
        self._environment = _ENVIRONMENT | (_authorization(token, server) if token else {})
        self._git = Git(folder)
        self.root = (folder.resolve() / self._way_up(folder)).resolve()
        self._git = Git(self.root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the object stream. The next read starts another."""
        if self._stream is not None:
            self._stream.proc.kill()
            self._stream.proc.communicate()
            self._stream = None

    def run(self, *args: str, env: Mapping[str, str] | None = None) -> bytes:
        status, out, err = self._execute(args, env)
        if status:
            raise GitError(f"git {args[0]} failed: {_cause(err)}")
        return out

    def ask(self, *args: str) -> str | None:
        """A command's output as text, or None if it fails."""
        status, out, _ = self._execute(args)
        return None if status else os.fsdecode(out).strip()

    def resolve(self, revision: str) -> str | None:
        """The id of a commit that is present here."""
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}")

    def git_path(self, name: str) -> Path:
        return self.root / os.fsdecode(self.run("rev-parse", "--git-path", name)).rstrip("\n")

    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", os.devnull).decode().strip()

    def read(self, file: File, limit: int) -> bytes:
        """The first `limit` bytes of a file."""
        if file.blob is None:
            return read_from_disk(self.root, file, limit)
        data = self._read_blob(file.blob, limit)
        if data is None:
            raise GitError(f"The content of {file.path} is missing from this clone. Run `git fetch --refetch`.")
        return data

    def read_file(self, revision: str, path: str) -> bytes | None:
        """A small file, such as settings, as it is at a revision. None if there is no such file."""
        if "\n" in path or path.endswith("\r"):
            listed = (self.ask("ls-tree", revision, "--", path) or "").split()
            return self._read_blob(listed[2], MAX_FILE_BYTES) if listed else None
        return self._read_blob(f"{revision}:{path}", MAX_FILE_BYTES)

    def _read_blob(self, name: str, limit: int) -> bytes | None:
        if self._stream is None:
            command = ["git", "cat-file", "--batch", "--follow-symlinks"]
            self._stream = self._git.execute(command, istream=PIPE, as_process=True, env=self._environment)
        process = self._stream.proc
        process.stdin.write(os.fsencode(name) + b"\n")
        process.stdin.flush()
        header = process.stdout.readline()
        if header.endswith(b" missing\n"):
            return None
        if header:
            # A link that leads to no file here has a kind and a size too, but no id.
            kind, size = header.split()[-2:]
            wanted = min(int(size), limit)
            data: bytes = process.stdout.read(wanted)
            if len(data) == wanted:
                self._pass_over(int(size) - wanted + 1)
                return data if kind == b"blob" else None
        raise GitError(f"git could not read {name}: {_cause(os.fsdecode(process.stderr.read()))}")

    def _pass_over(self, size: int) -> None:
        if size > _CHEAPER_TO_RESTART:
            self.close()
        else:
            self._stream.proc.stdout.read(size)

    def _execute(self, args: tuple[str, ...], env: Mapping[str, str] | None = None) -> tuple[int, bytes, str]:
        result: tuple[int, bytes, str] = self._git.execute(
            ["git", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}", *args],
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
            env={**self._environment, **(env or {})},
        )
        return result

    def _way_up(self, folder: Path) -> str:
        status, out, err = self._execute(("rev-parse", "--show-cdup"))
        if "safe.directory" in err:
            fix = err.strip().splitlines()[-1].strip()
            raise GitError(f"git refuses {folder} because another user owns it. If you trust it, run `{fix}`.")
        if "not a git repository" in err:
            raise GitError(f"{folder} is not in a git repository. Run this in a checkout, or use `fessup scan`.")
        if status:
            raise GitError(f"git cannot open {folder}: {_cause(err)}")
        return os.fsdecode(out).rstrip("\n")


def _authorization(token: str, server: str) -> dict[str, str]:
    # The empty value first drops a header that the checkout left behind: servers refuse two.
    key = f"http.{server.rstrip('/')}/.extraheader"
    header = "Authorization: basic " + b64encode(f"x-access-token:{token}".encode()).decode()
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    environment = {"GIT_CONFIG_COUNT": str(first + 2)}
    for number, value in enumerate(("", header), first):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return environment


def _cause(stderr: str) -> str:
    lines = stderr.strip().splitlines() or ["no reason given"]
    fatal = next((line for line in lines if line.startswith("fatal: ")), lines[0])
    return fatal.removeprefix("fatal: ").rstrip(".") + "."
