"""What a survey adds to a report. Times are seconds since 1970."""

from collections.abc import Mapping
from dataclasses import dataclass, field

YEAR = 365 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Sample:
    time: int
    commit: str | None
    """None for the working tree."""
    debt: Mapping[str, int]
    """How many debt comments there were of each kind."""

    @property
    def total(self) -> int:
        return sum(self.debt.values())


@dataclass(frozen=True, slots=True)
class Survey:
    project: str
    time: int
    folders: tuple[str, ...] = ()
    """The paths that were named, if they are less than the whole project."""
    commit: str | None = None
    links: Mapping[str, str] = field(default_factory=dict)
    """The address of each finding's line, by its fingerprint."""
    written: Mapping[str, int] = field(default_factory=dict)
    """When each finding's first line was last changed, by its fingerprint."""
    samples: tuple[Sample, ...] = ()
    churn: Mapping[str, int] | None = None
    """How many commits changed each file in the year up to the last commit. None where there is no history."""
    gaps: tuple[str, ...] = ()
    """What could not be found out, and why."""
