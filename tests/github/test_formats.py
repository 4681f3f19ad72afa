"""--format markdown and --format sarif."""

import json
from pathlib import Path

from jsonschema import Draft4Validator
from reports import finding, report
from world import OBVIOUS, todos

from fessup.bot import __version__
from fessup.bot.outputs import markdown, sarif, wording
from fessup.bot.report import Skipped, Tally
from fessup.bot.settings import KINDS

SCHEMA = Draft4Validator(json.loads((Path(__file__).parent / "specs/sarif-2.1.0.json").read_text(encoding="utf-8")))


def valid_run(log):
    """The one run of a log that passes the schema and has all that GitHub code scanning demands."""
    SCHEMA.validate(log)
    (run,) = log["runs"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert log["$schema"] and run["tool"]["driver"]["name"]
    for rule in rules.values():
        assert all(0 < len(rule[part]["text"]) <= 1024 for part in ("shortDescription", "fullDescription", "help"))
    for result in run["results"]:
        assert result["ruleId"] in rules
        assert result["message"]["text"] and result["partialFingerprints"]["primaryLocationLineHash"]
    return run


def test_markdown_snapshot():
    findings = (
        finding(line=7, tag=None, score=0.81, kind="requirement", text="flat rate\nfor now", evidence=("for now",)),
        finding(line=2),
        finding(line=4, counted=False, reason="cites a ticket"),
        finding(line=9, category="unhelpful", kind="dead", tag=None, score=0.9, text="log(row)", evidence=()),
        finding(line=3, status="removed"),
        finding(line=5, status="moved"),
    )
    text = markdown.render(report(*findings, skipped=(Skipped("dist/a.js", "generated"),)))

    assert text == (Path(__file__).parent / "summary.snapshot.md").read_text(encoding="utf-8").replace(
        "VERSION", __version__
    )


def test_the_long_tail_is_folded_and_nothing_is_left_out():
    text = markdown.render(report(*(finding(line=line, score=line / 300) for line in range(1, 301))))
    shown, _, folded = text.partition("<details><summary>290 more</summary>")

    assert (shown.count("`a.py:"), folded.count("`a.py:")) == (10, 290)
    assert shown.index("a.py:300") < shown.index("a.py:299")


def test_an_overrun_path_budget_is_in_the_first_line():
    tallies = (Tally("debt", None, 1, 0, 5), Tally("debt", "pay/", 1, 0, 0), Tally("debt", "web/", 0, 0, 0))

    assert markdown.render(report(finding(), tallies=tallies)).split("\n")[0] == (
        "❌ **Over budget**: 1 new debt comment, 0 paid off, budget 5; "
        "1 new debt comment in `pay/`, 0 paid off, budget 0."
    )


def test_a_file_that_github_renders_is_linked_as_source():
    rows = markdown.variables(report(finding(path="a.ipynb"), finding(path="b.py")), "https://host/o/r")["findings"]

    assert [row["where"].rpartition("/")[2] for row in rows] == ["a.ipynb?plain=1#L1)", "b.py#L1)"]


def test_every_kind_has_its_wording():
    assert tuple(wording.KINDS) == KINDS


def test_scan_needs_no_github(repo, fessup):
    repo.write({"größe/a b.py": todos("retry [this](x) on {0}"), "net.py": OBVIOUS})

    assert fessup("scan", "--format", "markdown").out.startswith("**Scanned**: 1 debt comment, 1 unhelpful comment.")
    debt, obvious = valid_run(fessup("scan", "--format", "sarif").json)["results"]
    assert debt["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "gr%C3%B6%C3%9Fe/a%20b.py"}
    assert r"retry \[this\](x) on {{0}}" in debt["message"]["text"]
    assert obvious["ruleId"] == "unhelpful/obvious"


def test_sarif_fingerprints_survive_a_shift(repo, fessup):
    repo.commit()
    results = []
    for blank_lines in (0, 5):
        repo.write({"pay.py": "\n" * blank_lines + todos("retry on timeout", "retry on timeout")})
        results.append(valid_run(fessup("check", "--format", "sarif").json)["results"])

    before, after = ([result["partialFingerprints"] for result in each] for each in results)
    assert before == after
    assert before[0] != before[1]


def test_sarif_holds_only_new_findings_and_says_when_it_is_cut(monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 2)
    findings = (finding(status="removed"), *(finding(line=line, score=line / 9) for line in (2, 3, 4)))
    run = valid_run(json.loads(sarif.render(report(*findings))))

    assert [result["locations"][0]["physicalLocation"]["region"]["startLine"] for result in run["results"]] == [4, 3]
    assert "2 most certain of 3" in str(run["invocations"])
