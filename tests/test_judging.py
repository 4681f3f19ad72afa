"""The shipped weights and the exact rules, through the extractor."""

import pytest

from fessup.bot.comments.extract import extract
from fessup.bot.judge import DEBT_THRESHOLD, UNHELPFUL_THRESHOLD, Judge


@pytest.fixture(scope="module")
def kinds():
    judge = Judge("cpu")

    def found(path, source):
        comments = extract(path, source)
        assert comments
        debt = [each.kind for each in judge.debt(comments) if each.score >= DEBT_THRESHOLD]
        return debt, [each.kind for each in judge.unhelpful(comments) if each.score >= UNHELPFUL_THRESHOLD]

    return found


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("return 0  # stand-in until real pricing exists\n", "requirement"),
        ("# flat rate for now, until regions exist\nrate = 0.2\n", "design"),
        ("# only flat rates are supported for now\nrate = 0.2\n", "requirement"),
        ("# a real version would ask the server\nreturn True\n", "requirement"),
        ("# Ugly workaround: the API sends prices as strings.\nprice = float(price)\n", "design"),
        ("# copied from the parser until we can share it\ndef split(): ...\n", "design"),
        ("# a quick and dirty parser\nparse(row)\n", "design"),
        ("# skipped: flaky on Windows\ndef test_locking(): ...\n", "test"),
    ],
)
def test_debt_without_a_tag(kinds, source, kind):
    assert kinds("a.py", source) == ([kind], [])


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.js", "// Todo el método usa caché\nfunction leer() {}\n"),
        ("a.py", "# A broken pipe means the reader quit\nexcept_pipe()\n"),
        ("a.py", "# PIN shown as XXX-XXX\nshow(masked)\n"),
        ("a.py", "# Call it like this:\n#     send(retries=2)\ndef send(retries): ...\n"),
        ("a.py", "# The temporary file must be on the same disk, or the rename is not atomic.\nmove(a, b)\n"),
        ("a.py", "# A stand-in for the gateway, so that tests need no network.\ngateway = Fake()\n"),
        ("a.py", "limit = 0  # 0 means no limit\n"),
        ("a.py", 'def name(self):\n    """Returns the name."""\n    return self.name\n'),
        ("a.go", "package a\n\n// Close closes the client.\nfunc (c *Client) Close() {}\n"),
        ("A.java", "class A {\n/*////////////////\n// Lifecycle\n////////////////*/\n\nint a;\n}\n"),
        ("A.java", "class A {\nvoid a() {\n// startServer {\nserver.start();\n}\n}\n"),
        ("a.js", "// Usage:\n//   test.use({ env: env('a') });\n//   test.use({ env: env('b') });\n\nrun();\n"),
        ("a.py", "import os  # noqa: F401\n"),
        ("a.py", "# 这里暂时使用固定的税率\nrate = 0.2\n"),
    ],
)
def test_clean(kinds, path, source):
    assert kinds(path, source) == ([], [])


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("// Create the client\nconst client = new Client();\n", "obvious"),
        ("run();\n// log.debug(row);\nsave(row);\n", "dead"),
        ("run();\n// try {\nsave(row);\n", "dead"),
        ("// Create the options\nconst options = createOptions({ files: {} });\n", "obvious"),
        ("const retries = 10; // Changed from 5 to 10\n", "history"),
    ],
)
def test_unhelpful(kinds, source, kind):
    assert kinds("a.js", source) == ([], [kind])


@pytest.mark.parametrize("word", ["kludge", "kluge"])
def test_either_spelling_of_a_stock_phrase(kinds, word):
    assert kinds("a.py", f"# a {word} around the parser\nparse()\n")[0] != []


def test_a_bare_marker_is_debt_and_vague(kinds):
    debt, unhelpful = kinds("a.c", "/*FIXME*/\nint a;\n")
    assert (len(debt), unhelpful) == (1, ["vague"])


def test_the_same_words_are_obvious_only_above_code_that_repeats_them(kinds):
    comment = "# Round the price\n"
    assert kinds("a.py", f"{comment}price = round(price)\n") == ([], ["obvious"])
    assert kinds("a.py", f"{comment}p = (p + (1 << s >> 1)) >> s << s\n") == ([], [])


def test_an_admission_at_the_end_of_a_long_comment_is_found(kinds):
    preamble = "# Each row holds an account, its balance in cents and the day on which it was opened.\n" * 12
    assert len(kinds("a.py", f"{preamble}# This is an ugly hack for now, until the new schema lands.\nrun()\n")[0]) == 1


@pytest.mark.parametrize(
    ("task", "is_docs"),
    [("TODO(ana): add more docs", True), ("FIXME: document this", True), ("TODO: close the document", False)],
)
def test_a_task_that_asks_for_documentation(kinds, task, is_docs):
    assert (kinds("a.py", f"# {task}\nrun()\n")[0] == ["docs"]) == is_docs
