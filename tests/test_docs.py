"""The manual's links, commands and examples."""

import re
import shlex
from pathlib import Path

import pytest

from fessup.bot.cli import parser
from fessup.bot.settings import KINDS

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLES = dict(re.findall(r"^### (\w+)$.*?^```diff\n(.*?)^```", PAGES[ROOT / "docs/findings.md"], re.M | re.S))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_found_before_and_not_after(repo, fessup, kind):
    for name, dropped in (("before.py", "+"), ("after.py", "-")):
        repo.write({name: "".join(line[1:] for line in EXAMPLES[kind].splitlines(True) if line[0] != dropped)})
    found = [(each["path"], each["kind"]) for each in fessup("scan", "--format", "json").json["findings"]]
    assert [path for path, named in found if named == kind] == ["before.py"]


def test_the_readme_shows_what_the_example_prints(repo, fessup):
    repo.git("apply", ROOT / "docs/example/base.patch")
    repo.commit()
    repo.git("apply", ROOT / "docs/example/change.patch")
    done = fessup("check", "--budget", "1")
    assert done.status == 0
    # Another processor can round a score the other way.
    printed, shown = (re.sub(r"\d+%", "%", text) for text in (done.out, PAGES[ROOT / "README.md"]))
    assert printed in shown


def test_the_readme_lists_every_page():
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in PAGES[ROOT / "README.md"]
    ] == []


def test_every_link_leads_somewhere():
    links = [(page, *link) for page, text in PAGES.items() for link in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text)]
    assert len(links) > 20
    for page, path, anchor in links:
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), (page.name, path)
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.M)
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in anchors, (page.name, path, anchor)


def test_every_command_parses():
    blocks = [block for text in PAGES.values() for block in re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S)]
    commands = [command for block in blocks for command in re.findall(r"^fessup ([^#>|\n]*)", block, re.M)]
    assert len(commands) > 5
    for command in commands:
        assert parser().parse_args(shlex.split(command)).run
