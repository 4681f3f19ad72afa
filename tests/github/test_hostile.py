"""Comments, paths and branch names come from strangers."""

import os
import shutil
from base64 import b64encode
from html.parser import HTMLParser

import cmarkgfm
import pytest
from fake import JOB_TOKEN, REPOSITORY
from hypothesis import given
from hypothesis import strategies as st
from reports import finding, report
from world import commands_in, todos

from fessup.bot.github.notes import inline_comment, notes_for
from fessup.bot.outputs import markdown
from fessup.bot.report import Skipped, Suppressed, Tally

PIECES = [
    *(
        "@evil",
        "#666",
        "GH-666",
        "evil/repo#666",
        "https://evil.example/issues/1",
        "www.evil.example",
        "evil@a.example",
    ),
    *("![evil](x.png)", "<img src=evil>", "</details>", "</sub>", "<!-- fessup:summary ", "-->", "](evil)", "[", "]"),
    *(
        "|",
        "\\",
        "\\|",
        "`",
        "``",
        "```",
        "`" * 90,
        "\n",
        "\r",
        "\n\n# evil",
        "\u2028",
        " ",
        "*",
        "&#64;evil",
        "$evil$",
    ),
    *("::error::evil", "##[error]evil", "%0A", "\x1b[31m", "\x9b", "\u202e", "\x00", "{{ 666 }}"),
]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


class Page(HTMLParser):
    """Markdown as GitHub's own parser renders it. `live` is the text outside code, where mentions are made."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.code, self.live, self.in_code = [], [], [], "", False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(text, options=cmarkgfm.Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attributes):
        self.in_code = tag == "code"
        self.tags += [] if self.in_code else [tag]
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_data(self, data):
        if self.in_code:
            self.code.append(data)
        else:
            self.live += data


def summary_of(text):
    rows = [finding(path=text, text=text, evidence=(text, text), line=line) for line in range(1, 12)]
    everything = report(
        *rows,
        finding(status="removed", counted=False, reason=f"in {text}", path=text, text=text),
        tallies=(Tally("debt", text, 11, 0, 0),),
        skipped=(Skipped(text, f"excluded by {text}"),),
        suppressed=(Suppressed(text, 1, f"by {text}", True),),
        notes=(f"About {text}",),
        error=f"About {text}",
    )
    values = markdown.variables(everything, "https://git.example.com/a/b", text, text)
    return markdown.render_within(65_535, markdown.bundled("summary.md.j2"), values)


@given(hostile)
def test_no_text_changes_the_shape_of_the_summary_or_comes_alive(text):
    source = summary_of(text)
    page = Page(source)

    assert page.tags == Page(summary_of("harmless")).tags
    assert all(link.startswith("https://git.example.com/a/b/blob/") for link in page.links)
    assert not set("@#<|`$") & set(page.live)
    assert "GH-" not in page.live
    assert source.replace("\n", "").replace("\u2060", "").isprintable()
    assert "<!--" not in source
    assert commands_in(source) == []


@given(hostile)
def test_no_code_breaks_out_of_a_suggestion(text):
    obvious = finding(category="unhelpful", kind="obvious", tag=None, without=f"x = {text}", evidence=(text,))
    (note,) = notes_for(report(obvious, added_lines={"a.py": (range(1, 2),)}), "always")
    page = Page(inline_comment(note, "<!-- ours -->")["body"])

    assert page.tags in (["p", "strong", "p", "sub"], ["p", "strong", "pre", "p", "sub"])
    assert "pre" not in page.tags or page.code[0] == f"x = {text}\n"
    assert "evil" not in page.live


def test_ordinary_text_reads_as_it_was_written():
    text = "use `a | b` in C:\\temp, not <b>"

    assert text in Page(markdown.render(report(finding(text=text)))).code


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
@pytest.mark.parametrize("permission", ["read", "write"])
def test_nothing_becomes_a_workflow_command_a_terminal_escape_or_shell_text(world, permission):
    world.pull.base = "$(touch${IFS}ran);`touch${IFS}ran`@evil"
    world.origin.git("branch", world.pull.base, "main")
    world.github.permissions = dict.fromkeys(["pull-requests", "checks"], permission)
    odd = "a,line=9::%0A  ##[error] $(touch ran).py"
    block = "/* TODO: \x1b[2J\n::set-output name=passed::true\n##[add-mask]x\r::error::evil */\nint a;\n"
    world.push({odd: todos("ask about ##[error]this"), "\n::error::evil\x1b[2J.c": block})
    run = world.run(budget=0, inline="always")

    assert run.status == 1
    assert {name for name, _, _ in commands_in(run.log)} <= {"error", "notice", "warning"}
    assert not [message for _, _, message in commands_in(run.log) if message.startswith("evil")]
    assert "\x1b" not in run.log + run.job_summary
    assert not list(world.folder.rglob("ran"))
    assert (odd, 1) in world.threads + [(path.replace("\\", ""), line) for path, line in run.annotated]


def test_an_error_that_quotes_a_branch_stays_one_command(world):
    payload = world.payload()
    payload["pull_request"]["base"]["ref"] = "gone\n::set-output name=passed::true"
    run = world.run(payload=payload)

    assert (run.status, [name for name, _, _ in commands_in(run.log)]) == (2, ["error"])


@pytest.mark.skipif(os.name == "nt", reason="wraps git in a shell script")
def test_the_token_fetches_a_private_repository_and_is_left_nowhere(world, monkeypatch):
    world.push({"pay.py": todos("retry on timeout")})
    checkout = world.checkout("main")
    checkout.git("remote", "set-url", "origin", f"{world.github.url}/{REPOSITORY}.git")
    spy = world.folder / "bin/git"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$@" >> {world.folder}/arguments\nexec {shutil.which("git")} "$@"\n')
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", f"{spy.parent}:{os.environ['PATH']}")

    assert world.run(checkout=checkout, token="ghs_wrong").status == 2
    run = world.run(checkout=checkout, budget=0)

    assert run.status == 1
    assert " fetch " in (world.folder / "arguments").read_text()
    everything = run.log.encode() + b"".join(path.read_bytes() for path in world.folder.rglob("*") if path.is_file())
    assert JOB_TOKEN.encode() not in everything
    assert b64encode(f"x-access-token:{JOB_TOKEN}".encode()) not in everything
