"""What the benchmarks share."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.inputs import Change, Inputs, Tree
from benchmarks.tools import Tools

CHANGED = ("scrapy/scrapy", "sveltejs/kit", "nushell/nushell")
# No one repository has 150,000 lines in a language that comment-slop reads.
TREES = (
    ("scrapy/scrapy", "getzep/graphiti"),
    ("sveltejs/kit", "wonderwhy-er/DesktopCommanderMCP"),
    ("nushell/nushell:crates/nu-command/",),
)
LARGE_CHANGE_COMMITS = 100


@dataclass
class Bench:
    tools: Tools
    inputs: Inputs
    scratch: Path
    rounds: int

    @cached_property
    def without_comments(self) -> list[Change]:
        return [self.inputs.latest(name, lambda change: not change.added and not change.removed) for name in CHANGED]

    @cached_property
    def with_twenty(self) -> Change:
        return self.inputs.latest(CHANGED[0], lambda change: 18 <= len(change.added) <= 22)

    @cached_property
    def large_change(self) -> Change:
        return self.inputs.many_commits(CHANGED[0], LARGE_CHANGE_COMMITS)

    @cached_property
    def trees(self) -> list[Tree]:
        return [self.inputs.tree(*sources) for sources in TREES]
