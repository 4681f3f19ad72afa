"""The geometry of the chart of debt over time. Positions are percentages, from the top left."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import NamedTuple

from fessup.bot.survey.facts import YEAR, Sample

_MOST_LEVELS = 5
_MOST_DATES = 6


class Point(NamedTuple):
    sample: Sample
    x: float
    y: float


class Chart(NamedTuple):
    points: list[Point]
    bands: dict[str, str]
    """Each kind's polygon, stacked on those before it."""
    levels: list[tuple[int, float]]
    dates: list[tuple[str, float]]
    earlier: Sample
    """The sample nearest to a year before the last, to compare it with."""


def day(time: int) -> datetime:
    """Git allows times beyond the calendar's end."""
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=min(time, 8000 * YEAR))


def draw(samples: Sequence[Sample], kinds: Sequence[str]) -> Chart | None:
    highest = max((sample.total for sample in samples), default=0)
    if len(samples) < 2 or not highest:
        return None
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step: int = next(step for step in steps if step * _MOST_LEVELS >= highest)
    top = -(-highest // step) * step
    start, span = samples[0].time, samples[-1].time - samples[0].time
    across = [100 * ((each.time - start) / span if span else n / (len(samples) - 1)) for n, each in enumerate(samples)]

    def edge(stacked: Sequence[str]) -> list[Point]:
        heights = (sum(sample.debt.get(kind, 0) for kind in stacked) for sample in samples)
        return [
            Point(sample, round(x, 2), round(100 - 100 * height / top, 2))
            for sample, x, height in zip(samples, across, heights, strict=True)
        ]

    bands = {
        kind: " ".join(f"{point.x},{point.y}" for point in edge(kinds[: n + 1]) + edge(kinds[:n])[::-1])
        for n, kind in enumerate(kinds)
        if any(sample.debt.get(kind) for sample in samples)
    }
    levels = [(level, 100 - 100 * level / top) for level in range(0, top + 1, step)]
    earlier = min(samples[:-1], key=lambda sample: abs(samples[-1].time - YEAR - sample.time))
    return Chart(edge(kinds), bands, levels, _dates(day(start), day(start + span)), earlier)


def _dates(first: datetime, last: datetime) -> list[tuple[str, float]]:
    """Starts of years, or else of months, or else the two ends."""
    years = [datetime(year, 1, 1, tzinfo=UTC) for year in range(first.year, last.year + 1)]
    months = (year.replace(month=month) for year in years for month in range(1, 13))
    for starts, form in ((years, "%Y"), (months, "%b %Y")):
        inside = [start for start in starts if first <= start <= last]
        if len(inside) >= 3:
            every = -(-len(inside) // _MOST_DATES)
            return [
                (f"{start:{form}}", round(100 * ((start - first) / (last - first)), 2)) for start in inside[::every]
            ]
    return [(f"{first:%Y-%m-%d}", 0), (f"{last:%Y-%m-%d}", 100)]
