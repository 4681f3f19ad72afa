"""Reads the history: which commits to sample, how often files change, and when lines were written."""

import os
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from statistics import median_low
from typing import NamedTuple

from fessup.bot.repo.changes import RENAMES
from fessup.bot.repo.repository import Repository
from fessup.bot.report import Finding
from fessup.bot.survey.facts import YEAR
from fessup.model.progress import counting

# Keeps a command line within what Windows allows.
_MOST_RANGES = 500
_BLAMED = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)\n(.*?)^filename ", re.M | re.S)


class Commit(NamedTuple):
    time: int
    id: str


def cut_off(repository: Repository, tip: str) -> set[str]:
    """The commits behind `tip` whose parents a shallow clone lacks."""
    if repository.ask("rev-parse", "--is-shallow-repository") != "true":
        return set()
    oldest = repository.run("rev-list", "--max-parents=0", tip, "--").decode().split()
    return {each for each in oldest if b"\nparent " in repository.run("cat-file", "commit", each).split(b"\n\n")[0]}


def is_partial(repository: Repository) -> bool:
    return bool(repository.ask("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"))


def main_line(repository: Repository, tip: str) -> list[Commit]:
    """The states that the branch went through, oldest first. One whose clock was wrong gets a neighbour's time."""
    fields = repository.run("rev-list", "--first-parent", "--timestamp", tip, "--").decode().split()
    times = list(map(int, fields[::2]))
    steadied = map(median_low, zip([times[0], *times[:-1]], times, [*times[1:], times[-1]], strict=True))
    return list(map(Commit, accumulate(steadied, min), fields[1::2]))[::-1]


def spread_over_time(commits: list[Commit], most: int) -> list[Commit]:
    """The first commit, the last, and those that were the newest at even steps between."""
    if len(commits) <= most:
        return commits
    start, span = commits[0].time, commits[-1].time - commits[0].time
    moments = (start + span * step // (most - 1) for step in range(1, most - 1))
    between = (commits[bisect_right(commits, moment, key=lambda commit: commit.time) - 1] for moment in moments)
    return list(dict.fromkeys([commits[0], *between, commits[-1]]))[-most:] if most else []


def churn(repository: Repository, last: Commit) -> Counter[str]:
    """How many commits edited each file in the year up to `last`, under whatever name it had then."""
    since = f"--max-age={max(0, last.time - YEAR)}"
    commits = ("--topo-order", "--min-parents=1", "--no-merges", since, last.id)
    shown = ("--format=", "--no-show-signature", "-z", "--name-status", *RENAMES)
    fields = iter(os.fsdecode(repository.run("log", *shown, *commits, "--")).split("\0")[:-1])
    counts: Counter[str] = Counter()
    name_today: dict[str, str] = {}
    for status in fields:
        path = next(fields)
        if status.startswith("R"):
            renamed = next(fields)
            name_today[path] = name_today.get(renamed, renamed)
        counts[name_today.get(path, path)] += status not in ("R100", "D")
    return counts


def written(repository: Repository, findings: Iterable[Finding], undated: set[str]) -> dict[str, int]:
    """When each finding's first line last changed, by fingerprint.

    Where a shallow clone is cut off, one commit is blamed for all that came before it, so its lines get no date.
    """
    by_path = defaultdict(list)
    for finding in findings:
        by_path[finding.path].append(finding)

    def date(path: str) -> dict[str, int]:
        times = _blame(repository, path, {finding.line for finding in by_path[path]}, undated)
        return {finding.fingerprint: times[finding.line] for finding in by_path[path] if finding.line in times}

    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    try:
        jobs = counting([pool.submit(date, path) for path in by_path], "Dating findings", "files")
        return {fingerprint: time for job in jobs for fingerprint, time in job.result().items()}
    finally:
        pool.shutdown(cancel_futures=True)


def _blame(repository: Repository, path: str, lines: set[int], undated: set[str]) -> dict[int, int]:
    ranges = [f"-L{line},{line}" for line in lines] if len(lines) <= _MOST_RANGES else []
    output = (
        repository.ask("blame", "--incremental", "-w", "--no-textconv", "--no-ignore-revs-file", *ranges, "--", path)
        or ""
    )
    commits: dict[str, int] = {}
    times: dict[int, int] = {}
    for commit, first, count, headers in _BLAMED.findall(output):
        if commit not in undated and (time := re.search(r"^author-time (\d+)$", headers, re.M)):
            commits[commit] = int(time[1])
        if commit in commits:
            times |= dict.fromkeys(range(int(first), int(first) + int(count)), commits[commit])
    return times
