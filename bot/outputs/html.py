"""The report as one page that needs nothing else."""

import json
import time
from base64 import b64encode
from collections import Counter, defaultdict
from hashlib import sha256
from statistics import median_low
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from fessup.bot import __version__
from fessup.bot.outputs import wording
from fessup.bot.outputs.markdown import bundled
from fessup.bot.outputs.plain import inert
from fessup.bot.report import Finding, Report
from fessup.bot.survey import chart, folders
from fessup.bot.survey.facts import Survey

MOST_HOTSPOTS = 10
# Neither ends the script element, nor starts a command in a log.
_INERT_JSON = str.maketrans({"<": "\\u003c", "#": "\\u0023"})
_DAY = 24 * 3600
_DEBT_KINDS = [name for name, kind in wording.KINDS.items() if kind.category == "debt"]


class Folder(NamedTuple):
    name: str
    debt: int
    unhelpful: int


class Hotspot(NamedTuple):
    path: str
    debt: int
    commits: int


def render(report: Report) -> str:
    survey = report.survey or Survey("", int(time.time()))
    present = [each for each in report.findings if each.status in ("new", "existing") and each.reason is None]
    debt = [finding for finding in present if finding.category == "debt"]
    debt_in = Counter(finding.path for finding in debt)
    weights = debt_in or Counter(finding.path for finding in present)
    folder_of = folders.group({finding.path: weights[finding.path] for finding in present})
    ages = [_age(finding, survey) for finding in debt]
    listed = sorted(
        report.findings, key=lambda each: (each.status != "new", not each.counted, each.category, -each.score)
    )
    rows = [_row(finding, survey, folder_of.get(finding.path, "")) for finding in listed]
    script = bundled("page.js")
    return (
        _environment()
        .get_template("page.html.j2")
        .render(
            report=report,
            survey=survey,
            version=__version__,
            verdict=wording.verdict(report),
            counts=wording.counts(report),
            kinds=wording.KINDS,
            debt_kinds=_DEBT_KINDS,
            debt=debt,
            unhelpful=len(present) - len(debt),
            files=len(debt_in),
            by_kind=Counter(finding.kind for finding in present),
            by_folder=_by_folder(present, folder_of),
            median_age=median_low(age or 0 for age in ages) if ages and None not in ages else None,
            chart=chart.draw(survey.samples, _DEBT_KINDS),
            hotspots=_hotspots(debt_in, survey),
            skipped=Counter(each.reason for each in report.skipped).most_common(),
            rows=json.dumps(rows, separators=(",", ":")).translate(_INERT_JSON),
            style=bundled("page.css"),
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
    )


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("fessup.templates", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "inert": inert,
        "number": "{:,}".format,
        "several": wording.several,
        "date": lambda time: chart.day(time).date().isoformat(),
    }
    return environment


def _age(finding: Finding, survey: Survey) -> int | None:
    """In days."""
    written = survey.written.get(finding.fingerprint)
    return None if written is None else max(0, survey.time - written) // _DAY


def _row(finding: Finding, survey: Survey, folder: str) -> dict[str, Any]:
    return {
        **{name: getattr(finding, name) for name in ("line", "category", "kind", "status", "reason", "tag")},
        "path": inert(finding.path),
        "folder": inert(folder),
        "text": finding.text,
        "evidence": finding.evidence,
        "score": round(finding.score, 3),
        "age": _age(finding, survey),
        "link": survey.links.get(finding.fingerprint),
    }


def _by_folder(findings: list[Finding], folder_of: dict[str, str]) -> list[Folder]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for finding in findings:
        counts[folder_of[finding.path]][finding.category] += 1
    totals = (Folder(name, count["debt"], count["unhelpful"]) for name, count in counts.items())
    return sorted(totals, key=lambda folder: (-folder.debt, -folder.unhelpful, folder.name))


def _hotspots(debt_in: Counter[str], survey: Survey) -> list[Hotspot]:
    files = (Hotspot(path, debt, (survey.churn or {}).get(path, 0)) for path, debt in debt_in.items())
    changing = (file for file in files if file.commits > 1)
    return sorted(changing, key=lambda file: (-file.debt * file.commits, file.path))[:MOST_HOTSPOTS]
