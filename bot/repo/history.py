"""Finding the commits to compare, and fetching those that a shallow clone lacks."""

import re

from fessup.bot.repo.repository import GitError, Repository
from fessup.model.errors import FessupError

_USUAL_BRANCHES = ("main", "master", "trunk", "develop")
_DEEPER = ("--deepen=32", "--deepen=256", "--deepen=2048", "--unshallow")
_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def fetch_commit(repository: Repository, name: str) -> str:
    """The commit that a full id, or a ref as the remote has it now, stands for. Fetches it if it is missing."""
    commit = name if _COMMIT_ID.fullmatch(name) else _ask_remote(repository, name)
    if commit is None:
        raise FessupError(f"The remote has no branch or tag {name!r}. Check its spelling.")
    if repository.resolve(commit) is None:
        # With --depth, a full clone would become shallow.
        _fetch(repository, commit, *(["--depth=1"] if _boundary(repository) else []))
    return repository.resolve(commit) or commit


def find_commit(repository: Repository, name: str) -> str:
    """The commit that a user means. Only a shallow clone, which is incomplete by design, turns to the network."""
    if found := repository.resolve(name):
        return found
    remote = _remote(repository)
    if remote and (found := repository.resolve(f"{remote}/{name}")):
        return found
    if name == repository.empty_tree():
        return name
    if remote and _boundary(repository):
        start = re.split(r"[~^]", name)[0]
        commit = repository.resolve(start) or fetch_commit(repository, start.removeprefix(remote + "/"))
        for step in (*_DEEPER, None):
            if found := repository.resolve(commit + name.removeprefix(start)):
                return found
            if step and _boundary(repository):
                _fetch(repository, commit, step)
    raise FessupError(f"{name!r} is not a branch, tag or commit here. Check its spelling, or run `git fetch`.")


def default_base(repository: Repository) -> str:
    """The tip of the branch that a pull request would most likely go to."""
    listed = repository.run("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes")
    refs = dict(line.split(" ") for line in listed.decode(errors="replace").split("\n") if line)
    remote = _remote(repository)
    for name in (
        f"refs/remotes/{each}/{branch}" for each in ("upstream", remote) for branch in ("HEAD", *_USUAL_BRANCHES)
    ):
        if name in refs:
            return refs[name]
    if remote and (_boundary(repository) or _is_single_branch(repository, remote)):
        return fetch_commit(repository, "HEAD")
    for name in (*_USUAL_BRANCHES, repository.ask("config", "init.defaultBranch") or ""):
        if f"refs/heads/{name}" in refs:
            return refs[f"refs/heads/{name}"]
    if list(refs) == [repository.ask("symbolic-ref", "--quiet", "HEAD")]:
        return find_commit(repository, "HEAD")
    if not refs and repository.resolve("HEAD") is None:
        raise FessupError("This repository has no commits. Make one, or use `fessup scan`.")
    raise FessupError("Cannot tell which branch is the default one. Name it with --base.")


def merge_base(repository: Repository, tip: str, head: str) -> str | None:
    """Where two commits forked, or None if their histories are unrelated. Deepens a shallow clone until it is sure."""
    for step in (*_DEEPER, None):
        base = repository.ask("merge-base", tip, head)
        if base in (tip, head) or not _is_cut_short(repository, tip, head, base):
            return base
        if step:
            _fetch(repository, tip, step)
    raise FessupError("This clone is too shallow to show where the branch forked. Clone it with its full history.")


def fetch_contents(repository: Repository, base: str, *head: str) -> None:
    """A partial clone would fetch each file when it is first read. Counting the changed lines fetches all at once."""
    if repository.ask("config", "--get-regexp", r"^remote\..*\.promisor$"):
        repository.run(*(["diff-tree", "-r"] if head else ["diff-index", "--cached"]), "--shortstat", base, *head, "--")


def _is_cut_short(repository: Repository, tip: str, head: str, base: str | None) -> bool:
    """Whether missing history could hide a later fork than `base`."""
    boundary = _boundary(repository)
    if not boundary:
        return False
    since = (
        [f"--max-age={repository.ask('rev-list', '-1', '--timestamp', base)}".split()[0], f"^{base}"] if base else []
    )
    cut = boundary.intersection(repository.run("rev-list", tip, head, *since).decode().split())
    # A first commit can be listed as a boundary, though nothing lies behind it.
    return any(b"\nparent " in repository.run("cat-file", "commit", commit).split(b"\n\n")[0] for commit in cut)


def _boundary(repository: Repository) -> set[str]:
    path = repository.git_path("shallow")
    return set(path.read_text().split()) if path.exists() else set()


def _remote(repository: Repository) -> str | None:
    remotes = (repository.ask("remote") or "").split()
    return "origin" if "origin" in remotes else next(iter(remotes), None)


def _is_single_branch(repository: Repository, remote: str) -> bool:
    return "*" not in (repository.ask("config", "--get-all", f"remote.{remote}.fetch") or "*")


def _ask_remote(repository: Repository, name: str) -> str | None:
    wanted = (name, f"refs/heads/{name}", f"refs/tags/{name}")
    listed = _on_remote(repository, ["ls-remote"], *wanted).decode(errors="replace")
    refs = {ref: commit for commit, _, ref in (line.partition("\t") for line in listed.split("\n"))}
    return next((refs[ref] for ref in wanted if ref in refs), None)


def _fetch(repository: Repository, commit: str, *options: str) -> None:
    quietly = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"]
    _on_remote(repository, ["fetch", *quietly, *options], commit)
    repository.close()


def _on_remote(repository: Repository, command: list[str], *names: str) -> bytes:
    advice = "Give git access to the remote, or clone with full history (fetch-depth: 0)."
    remote = _remote(repository)
    if remote is None:
        raise FessupError(f"This clone lacks {names[0]} or its history, and has no remote to fetch from. {advice}")
    try:
        return repository.run(*command, "--", remote, *names)
    except GitError as error:
        raise FessupError(f"This clone lacks {names[0]} or its history, and {error} {advice}") from None
