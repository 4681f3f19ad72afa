"""Parsing on all cores, once there is enough of it to repay their start."""

import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

CHUNK_BYTES = 200_000
_CHUNKS_WORTH_A_POOL = {"fork": 4, "spawn": 8}
# Enough to keep the workers busy while the model loads, and little enough that their syntax trees fit in memory.
_BYTES_AHEAD = 8_000_000
_MOST_WORKERS = 8


def spread(work: Callable[[Job], Result], jobs: Iterable[Job], size: Callable[[Job], int]) -> Iterator[Result]:
    """Results in the jobs' order. Only a few megabytes of jobs are held at any time."""
    chunks = _chunks(jobs, size)
    start = "fork" if _can_fork() else "spawn"
    first = list(islice(chunks, _CHUNKS_WORTH_A_POOL[start]))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if len(first) < _CHUNKS_WORTH_A_POOL[start] or cores == 1:
        yield from (work(job) for chunk, _ in chain(first, chunks) for job in chunk)
    else:
        yield from _in_pool(work, chain(first, chunks), min(cores, _MOST_WORKERS), start)


def _chunks(jobs: Iterable[Job], size: Callable[[Job], int]) -> Iterator[tuple[list[Job], int]]:
    chunk, held = [], 0
    for job in jobs:
        chunk.append(job)
        held += size(job)
        if held >= CHUNK_BYTES:
            yield chunk, held
            chunk, held = [], 0
    if chunk:
        yield chunk, held


def _in_pool(
    work: Callable[[Job], Result], chunks: Iterator[tuple[list[Job], int]], workers: int, start: str
) -> Iterator[Result]:
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    # Without this, a spawned worker would import the checked repository's own signal.py or socket.py.
    os.environ["PYTHONSAFEPATH"] = "1"
    pool = ProcessPoolExecutor(workers, get_context(start), _start_worker)
    pending: deque[tuple[Future[list[Result]], int]] = deque()
    held = 0
    try:
        for chunk, size in chunks:
            held += size
            while pending and held > _BYTES_AHEAD:
                oldest, its_size = pending.popleft()
                held -= its_size
                yield from oldest.result()
            pending.append((pool.submit(_each, work, chunk), size))
        while pending:
            yield from pending.popleft()[0].result()
    finally:
        pool.shutdown(cancel_futures=True)


def _can_fork() -> bool:
    """A forked worker need import nothing, but forking is unsafe once other threads run, such as the model's."""
    try:
        return sys.platform == "linux" and len(list(Path("/proc/self/task").iterdir())) == 1
    except OSError:
        return False


def collect_seldom() -> None:
    """A run makes many objects and hardly any cycles, so looking for them only costs time."""
    gc.set_threshold(500_000)


def _start_worker() -> None:
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    # The main process loads and runs the model, which takes longest, so the workers give way to it.
    if hasattr(os, "nice"):
        os.nice(5)


def _each(work: Callable[[Job], Result], chunk: list[Job]) -> list[Result]:
    return [work(job) for job in chunk]
