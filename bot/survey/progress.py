"""Progress for steps that are few but slow."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from tqdm import tqdm

Step = TypeVar("Step")


def counting(steps: Sequence[Step], doing: str, unit: str) -> Iterable[Step]:
    """Shows a bar only on a terminal, and only once the work has taken a second."""
    bar: Iterable[Step] = tqdm(steps, desc=doing, unit=" " + unit, leave=False, disable=None, delay=1)
    return bar
