"""The one value that every output renders."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from fessup.bot.survey.facts import Survey

Category = Literal["debt", "unhelpful"]
Status = Literal["new", "edited", "moved", "removed", "existing"]


@dataclass(frozen=True, slots=True)
class Finding:
    path: str
    line: int
    end_line: int
    category: Category
    kind: str
    status: Status
    counted: bool
    tag: str | None
    score: float
    text: str
    evidence: tuple[str, ...]
    fingerprint: str
    """Unique in its report, and the same after the comment shifts to other lines."""
    reason: str | None = None
    """Why a new or removed finding is not counted."""
    ticket: str | None = None
    without: str | None = None
    """What the lines become when only the comment is deleted ("" for no line), or None where that is unsafe."""
    admits_debt: bool = False
    """Whether the comment probably does, though a raised threshold or an ignored kind may hide that finding."""


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Suppressed:
    path: str
    line: int
    reason: str
    added: bool
    """Whether the change itself brought the suppression."""


@dataclass(frozen=True, slots=True)
class Tally:
    """One category's count against one budget."""

    category: Category
    scope: str | None
    """The glob of a per-path budget; None for the overall one."""
    new: int
    paid_off: int
    budget: int | None

    @property
    def net(self) -> int:
        return self.new - self.paid_off

    @property
    def over(self) -> bool:
        return self.budget is not None and self.net > self.budget


@dataclass(frozen=True, slots=True)
class Report:
    findings: tuple[Finding, ...]
    model: str
    """Names the weights that gave the scores."""
    tallies: tuple[Tally, ...] = ()
    """Empty for a scan, which has no verdict."""
    skipped: tuple[Skipped, ...] = ()
    suppressed: tuple[Suppressed, ...] = ()
    notes: tuple[str, ...] = ()
    base: str | None = None
    """The commit that removed findings point into."""
    head: str | None = None
    """The commit that all other findings point into; None for the working tree or the index."""
    added_lines: Mapping[str, tuple[range, ...]] = field(default_factory=dict)
    """For each file with a new finding, the lines that git's diff adds: where a review comment can be anchored."""
    waived_by: str | None = None
    """The label that lets an overrun pass."""
    error: str | None = None
    """Why there is no verdict: a budget is set, and a file is past a limit. One line, with the cause and the fix."""
    survey: Survey | None = None
    """Links, ages and history, which are gathered only for the HTML page."""

    @property
    def over_budget(self) -> bool:
        return any(tally.over for tally in self.tallies)

    @property
    def passed(self) -> bool:
        return self.error is None and (not self.over_budget or self.waived_by is not None)

    @property
    def exit_status(self) -> int:
        return 2 if self.error else 0 if self.passed else 1
