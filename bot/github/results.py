"""What a run leaves on the runner, which needs no permission: the log, the job summary, report files and outputs."""

from pathlib import Path
from tempfile import mkdtemp

from fessup.bot.github import runner
from fessup.bot.github.job import Job
from fessup.bot.outputs import markdown, render
from fessup.bot.report import Report
from fessup.bot.settings import Settings

VERDICTS = ("passed", "failed", "error")


class Page:
    """The summary in Markdown, from the project's own template if that works."""

    def __init__(self, job: Job, settings: Settings, report: Report, template: str | None, waivable: bool) -> None:
        label = settings.waiver_label if waivable else ""
        self._values = markdown.variables(report, job.repository_url, settings.name or "", label)
        self._template = template
        self._template_path = settings.template

    def within(self, max_bytes: int) -> str:
        if self._template is not None:
            try:
                return markdown.render_within(max_bytes, self._template, self._values)
            # A template can raise anything, and failing on it would block the pull request that repairs it.
            except Exception as error:
                runner.warn(f"The template {self._template_path} failed, so the usual one was used: {error}.")
                self._template = None
        return markdown.render_within(max_bytes, markdown.bundled("summary.md.j2"), self._values)


def leave(job: Job, report: Report, page: Page) -> None:
    runner.quote(render(report, "text"))
    runner.append(job.summary_file, page.within(runner.MAX_SUMMARY_BYTES))
    folder = Path(mkdtemp(prefix="fessup-report-", dir=job.temp))
    files = {format: folder / f"fessup.{format}" for format in ("json", "sarif")}
    for format, file in files.items():
        file.write_text(render(report, format), encoding="utf-8")
    overall = {tally.category: tally for tally in report.tallies if tally.scope is None}
    outputs = {
        "verdict": "waived" if report.exit_status == 0 and report.waived_by else VERDICTS[report.exit_status],
        "passed": str(report.passed).lower(),
        "new-debt": overall["debt"].new,
        "paid-off": overall["debt"].paid_off,
        "new-unhelpful": overall["unhelpful"].new,
        "removed-unhelpful": overall["unhelpful"].paid_off,
    }
    runner.set_outputs(job.output_file, outputs | {format: file.as_posix() for format, file in files.items()})
