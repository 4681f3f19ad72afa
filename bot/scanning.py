"""Every finding in a set of files."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from fessup.bot.files import FILES_WORTH_A_BAR, File, Reader
from fessup.bot.judge import Judge
from fessup.bot.ledger import totals
from fessup.bot.ledger.entries import Entry
from fessup.bot.ledger.spot import Spot
from fessup.bot.parallel import spread
from fessup.bot.parsing import Source, comments_of, is_too_long
from fessup.bot.report import Finding, Report, Skipped, Suppressed
from fessup.bot.scoring import score, suppressions
from fessup.bot.settings import Settings
from fessup.bot.skip import COMMENT_TOO_LONG, INVALID_NOTEBOOK, Rules
from fessup.model.progress import counting

# A small first batch has the model load while the workers still parse.
_FIRST_BATCH = 20
_BATCH = 12_000


@dataclass(slots=True)
class _Result:
    findings: list[Finding] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    suppressed: list[Suppressed] = field(default_factory=list)


class Scanner:
    """Remembers each committed file's result, so that scanning many revisions reads and scores a blob once."""

    def __init__(self, settings: Settings, rules: Rules, read: Reader, judge: Judge) -> None:
        self._settings, self._rules, self._read, self._judge = settings, rules, read, judge
        self._known: dict[File, _Result | None] = {}

    def scan(self, files: list[File], revision: str | None = None) -> Report:
        unknown = [file for file in files if file.blob is None or file not in self._known]
        fresh: defaultdict[str, _Result] = defaultdict(_Result)
        for batch in self._batches(unknown, fresh):
            self._judge_batch(batch, fresh)
        self._known |= {file: fresh.get(file.path) for file in unknown}
        results = [result for file in sorted(files, key=lambda file: file.path) if (result := self._known[file])]
        return Report(
            findings=tuple(each for result in results for each in result.findings),
            model=self._judge.name,
            skipped=tuple(each for result in results for each in result.skipped),
            suppressed=tuple(each for result in results for each in result.suppressed),
            head=revision,
        )

    def _batches(self, files: list[File], results: dict[str, _Result]) -> Iterator[list[Spot]]:
        sources = (self._open(file, results) for file in files)
        parsed = spread(partial(comments_of, self._settings.tags), sources, lambda each: len(each.data) if each else 0)
        batch: list[Spot] = []
        size = _FIRST_BATCH
        for file, comments in zip(counting(files, "Scanning", "files", FILES_WORTH_A_BAR), parsed, strict=True):
            if comments is None or any(map(is_too_long, comments)):
                reason = INVALID_NOTEBOOK if comments is None else COMMENT_TOO_LONG
                results[file.path].skipped.append(Skipped(file.path, reason))
                continue
            batch += [Spot(file.path, comment) for comment in comments]
            if len(batch) >= size:
                yield batch
                batch, size = [], _BATCH
        yield batch

    def _open(self, file: File, results: dict[str, _Result]) -> Source | None:
        opened = self._rules.open(file, self._read)
        if isinstance(opened, Skipped):
            results[file.path].skipped.append(opened)
            return None
        return Source(file.path, opened) if opened else None

    def _judge_batch(self, spots: list[Spot], results: dict[str, _Result]) -> None:
        categories = score(spots, self._judge, self._settings)
        entries = (
            Entry(spot, scores.category, scores.verdicts[spot], "existing")
            for scores in categories
            for spot in spots
            if scores.is_finding(spot)
        )
        for finding in totals.findings(entries, categories[0]):
            results[finding.path].findings.append(finding)
        for suppressed in (each for spot in spots for each in suppressions(spot, categories)):
            results[suppressed.path].suppressed.append(suppressed)
