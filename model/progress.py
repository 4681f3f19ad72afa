"""Progress bars."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

Step = TypeVar("Step")


def counting(steps: Sequence[Step], doing: str, unit: str, least: int = 0) -> Iterable[Step]:
    """Shows a bar on a terminal: for `least` steps or more, or without that once the work has taken a second."""
    if len(steps) < least or not sys.stderr.isatty():
        return steps
    from tqdm import tqdm

    # Its monitor is a thread, which would keep workers from being forked.
    tqdm.monitor_interval = 0
    bar: Iterable[Step] = tqdm(steps, desc=doing, unit=" " + unit, leave=False, delay=0 if least else 1)
    return bar
