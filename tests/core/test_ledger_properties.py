"""Laws that hold for any change, checked on real repositories with the shipped weights."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fessup.bot import pipeline
from fessup.bot.judge import Judge
from fessup.bot.settings import Settings

CODE = ["client = Client()", "send(rows)", "x = 1", ""]
COMMENTS = [
    "# TODO: cache this",
    "# TODO: cahce this",
    "# FIXME: cache this",
    "# cache this",
    "# TODO",
    "# TODO: validate the rows",
    "# TODO: validate the rows  fessup: ignore",
    "# ugly temporary workaround, remove it later",
    "# 0 means no limit",
    "# Create the client",
    "# log.debug(rows)",
    "send(rows)  # HACK: sleeps first",
]
PATHS = ["a.py", "b.py", "vendor/c.py"]
trees = st.fixed_dictionaries({path: st.lists(st.sampled_from(CODE * 3 + COMMENTS), max_size=9) for path in PATHS})
many = settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


@pytest.fixture(scope="module")
def judge():
    return Judge("cpu")


def commit(repo, tree):
    return repo.commit({path: "".join(line + "\n" for line in lines) for path, lines in tree.items()})


def having(report, status, category=None):
    kept = (each for each in report.findings if each.status == status and category in (None, each.category))
    return Counter((each.category, each.path, each.line) for each in kept)


@many
@given(trees, trees)
def test_the_ledger_balances_and_is_symmetric(repo, judge, before, after):
    base, head = commit(repo, before), commit(repo, after)
    with pipeline.Repository(repo.path) as repository:
        forward = pipeline.check(repository, Settings(), base, head, base, judge)
        backward = pipeline.check(repository, Settings(), head, base, head, judge)
        old, new = pipeline.scan_revisions(repository, Settings(), base, [base, head], judge)
    growth = having(new, "existing", "debt").total() - having(old, "existing", "debt").total()
    assert having(forward, "new", "debt").total() - having(forward, "removed", "debt").total() == growth
    assert having(forward, "new") == having(backward, "removed")
    assert having(forward, "removed") == having(backward, "new")
    assert having(forward, "new") <= having(new, "existing")


@many
@given(st.lists(st.sampled_from(COMMENTS[:-1]), min_size=1, max_size=6), st.data())
def test_editing_only_code_charges_nothing(repo, judge, comments, data):
    def with_code():
        code = st.lists(st.sampled_from(CODE), max_size=2)
        return {"a.py": [line for comment in comments for line in (comment, *data.draw(code))]}

    base, head = commit(repo, with_code()), commit(repo, with_code())
    with pipeline.Repository(repo.path) as repository:
        report = pipeline.check(repository, Settings(), base, head, base, judge)
    assert [each for each in report.findings if each.counted] == []
