"""Results as Markdown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from benchmarks.measure import Cost

COST = ("wall s", "CPU s", "peak MB")


class Target(NamedTuple):
    """A figure that is to stay within a limit on every input."""

    work: str
    figure: str
    values: Sequence[float]
    limit: float
    at_least: bool = False

    def row(self) -> tuple[str, ...]:
        is_met = min(self.values) >= self.limit if self.at_least else max(self.values) <= self.limit
        limit = f"{'at least' if self.at_least else 'at most'} {self.limit:g}"
        values = ", ".join(f"{value:.0f}" if value >= 100 else f"{value:.3g}" for value in self.values)
        return self.work, self.figure, limit, values, "met" if is_met else "**missed**"


class Section(NamedTuple):
    title: str
    heads: Sequence[str]
    rows: Sequence[Sequence[object]]
    targets: Sequence[Target] = ()


def cells(cost: Cost) -> tuple[str, str, str]:
    return f"{cost.wall:.2f}", f"{cost.cpu:.2f}", f"{cost.megabytes:.0f}"


def render(sections: Sequence[Section]) -> str:
    targets = [target.row() for section in sections for target in section.targets]
    summary = Section("Targets", ("work", "figure", "target", "on each input", "result"), targets)
    return "\n".join(_table(section) for section in (summary, *sections) if section.rows)


def _table(section: Section) -> str:
    lines = map(_line, (section.heads, ["---"] * len(section.heads), *section.rows))
    return f"### {section.title}\n\n" + "".join(lines)


def _line(values: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, values))} |\n"
