"""Times whole processes, with everything that they start."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import NamedTuple

from fessup.model.errors import FessupError

_SECONDS_BETWEEN_SAMPLES = 0.02
# These would slow one tool and not another, or run other code than was installed.
_NOT_INHERITED = ("PYTHON", "OMP_", "MKL_", "OPENBLAS_", "RAYON_", "TOKENIZERS_")


class Command(NamedTuple):
    arguments: Sequence[str | Path]
    folder: Path | None = None
    statuses: tuple[int, ...] = (0,)
    """Those with which it has done its work."""
    environment: Mapping[str, str] = {}


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def run(command: Command) -> tuple[Cost, str]:
    """What one run cost, and what it printed. A run that failed has no time worth reporting."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
    peaks, ended = [0], Event()

    def sample() -> None:
        while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
            peaks.append(sum(_peak_kilobytes(process.pid)))

    with TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command.arguments,
            cwd=command.folder,
            env={**inherited, **command.environment},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        Thread(target=sample, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        printed = output.read().decode(errors="replace")
    if process.returncode not in command.statuses:
        shown = " ".join(map(str, command.arguments))
        raise FessupError(f"`{shown}` ended with status {process.returncode}: {printed.strip()[-500:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, max(peaks) * 1024 / 1e6), printed


def side_by_side(commands: Mapping[str, Command], rounds: int) -> dict[str, Cost]:
    """The commands take turns, so that a slow spell falls on all alike. A first round only warms the caches."""
    turns = [{name: run(command)[0] for name, command in commands.items()} for _ in range(1 + rounds)]
    return {name: typical([turn[name] for turn in turns[1:]]) for name in commands}


def typical(costs: Sequence[Cost]) -> Cost:
    walls, cpus, megabytes = zip(*costs, strict=True)
    return Cost(median(walls), median(cpus), max(megabytes))


def announce(doing: str) -> None:
    print(f"{time.strftime('%X')} {doing}", file=sys.stderr, flush=True)


def _peak_kilobytes(process: int, parents_peak: int = 0) -> Iterator[int]:
    """Of a process and each live descendant."""
    with suppress(OSError):
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
        # Between vfork and exec, a child shows its parent's memory as its own.
        if not found or (peak := int(found[1])) == parents_peak:
            return
        yield peak
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            with suppress(OSError):
                for child in listing.read_text().split():
                    yield from _peak_kilobytes(int(child), peak)
