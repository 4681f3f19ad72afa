"""Parsing on all cores, once there is enough of it to repay their start."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

CHUNK_BYTES = 200_000
_CHUNKS_WORTH_A_POOL = 8
_MOST_WORKERS = 8
_FILES_WORTH_A_BAR = 200


def spread(work: Callable[[Job], Result], jobs: Iterable[Job], size: Callable[[Job], int]) -> Iterator[Result]:
    """Results in the jobs' order. Only a few chunks of jobs are held at any time."""
    chunks = _chunks(jobs, size)
    first = list(islice(chunks, _CHUNKS_WORTH_A_POOL))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if len(first) < _CHUNKS_WORTH_A_POOL or cores == 1:
        yield from map(work, chain.from_iterable(chain(first, chunks)))
    else:
        yield from _in_pool(work, chain(first, chunks), min(cores, _MOST_WORKERS))


def with_progress(items: list[Job], doing: str) -> Iterable[Job]:
    if len(items) < _FILES_WORTH_A_BAR or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    bar: Iterable[Job] = tqdm(items, desc=doing, unit=" files", leave=False)
    return bar


def _chunks(jobs: Iterable[Job], size: Callable[[Job], int]) -> Iterator[list[Job]]:
    chunk, held = [], 0
    for job in jobs:
        chunk.append(job)
        held += size(job)
        if held >= CHUNK_BYTES:
            yield chunk
            chunk, held = [], 0
    if chunk:
        yield chunk


def _in_pool(work: Callable[[Job], Result], chunks: Iterator[list[Job]], workers: int) -> Iterator[Result]:
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    # Without this, a starting worker would import the checked repository's own signal.py or socket.py.
    os.environ["PYTHONSAFEPATH"] = "1"
    pending: deque[Future[list[Result]]] = deque()
    # Forking is unsafe once the model's threads run.
    with ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        for chunk in chunks:
            pending.append(pool.submit(_each, work, chunk))
            if len(pending) > 3 * workers:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _each(work: Callable[[Job], Result], chunk: list[Job]) -> list[Result]:
    return [work(job) for job in chunk]
