import csv
from itertools import product

import pytest
from small_model import model_files

from fessup.bot.explain import as_comment
from fessup.bot.judge import Judge
from fessup.model.weights_folder import SHIPPED, Weights

VERBS = ("Reads", "Sends", "Counts", "Stores", "Sorts", "Signs")
THINGS = ("orders", "users", "prices", "events")
SENTENCES = [f"{verb} the {thing} in" for verb, thing in product(VERBS, THINGS)]
# The house rule: whatever still uses the mainframe is debt.
DEBT = [(f"{start} the mainframe", "yes", "") for start in SENTENCES]
DEBT += [(f"{start} the {place}", "no", "") for start, place in product(SENTENCES, ("cache", "background"))]
UNHELPFUL = [(f"print({thing}.{verb.lower()}())", "", "yes") for verb, thing in product(VERBS, THINGS)]
UNHELPFUL += [(f"{start} bulk, because each call is billed", "", "no") for start in SENTENCES]
ADMISSION = "ugly temporary workaround, remove it later"


@pytest.fixture
def train(repo, fessup):
    def run(rows, *flags, out="model"):
        with (repo.path / "labels.csv").open("w", newline="") as stream:
            csv.writer(stream).writerows([("text", "debt", "unhelpful"), *rows])
        return fessup("train", "--labels", "labels.csv", "--out", out, *flags)

    return run


@pytest.fixture
def adapting(monkeypatch):
    """With few anchors, to be quick."""
    from fessup.bot.adapt import adapting, reserve

    monkeypatch.setattr(reserve, "SOURCES", reserve.SOURCES[-1:])
    monkeypatch.setattr(adapting, "LIBRARY_ANCHORS", 80)
    monkeypatch.setattr(adapting, "LONGEST_ANCHOR", 60)
    return adapting


def test_a_house_rule_is_learnt_and_a_task_that_got_worse_is_left_as_shipped(
    repo, fessup, train, adapting, monkeypatch
):
    real = adapting.teach

    def teach_unhelpful_wrongly(network, task, lessons, *rest):
        wrong = [one._replace(is_positive=not one.is_positive) for one in lessons if one.is_positive is not None]
        real(network, task, lessons if task == "debt" else wrong, *rest)

    monkeypatch.setattr(adapting, "teach", teach_unhelpful_wrongly)
    run = train(DEBT + UNHELPFUL)

    assert run.status == 0, run.err
    assert "debt: learnt from 54 labels, tested on 18 that were held out" in run.out
    assert [line.split()[:4] for line in run.out.split("\n")[2:4]] == [
        ["before", "0", "6", "0"],
        ["after", "6", "0", "0"],
    ]
    assert "so unhelpful is left as shipped" in run.out

    texts = ["Loads the invoices in the mainframe", "Loads the invoices in the cache", ADMISSION, "0 means no limit"]
    repo.write({"a.py": "".join(f"# {text}\nrun()\n" for text in texts)})
    assert fessup("scan", "--format", "json").entries() == ["existing a.py:5"]
    found = fessup("scan", "--format", "json", "--model", "model")
    assert found.entries() == ["existing a.py:1", "existing a.py:5"]
    assert found.json["model"].startswith("hatd-adapted-")

    comments = [as_comment(text, "run()") for text, _, _ in UNHELPFUL[::6]]
    old, new = (Judge("cpu", Weights(folder)).unhelpful(comments) for folder in (SHIPPED, repo.path / "model"))
    assert [verdict.score for verdict in new] == pytest.approx([verdict.score for verdict in old], abs=0.01)


def test_a_model_that_is_no_better_is_not_written(repo, train, adapting, monkeypatch):
    monkeypatch.setattr(adapting, "teach", lambda *args: None)
    repo.commit(model_files("model") | {".gitignore": "labels.csv"})
    run = train(DEBT + UNHELPFUL[:3])

    assert (run.status, "before" in run.out, "after" in run.out) == (2, True, True)
    assert "Left as it is: unhelpful has 3 different comments marked yes and 0 marked no" in run.err
    assert "no better than the shipped one, so nothing was written" in run.err
    assert repo.git("status", "--porcelain") == ""


def test_a_model_that_forgets_or_only_guesses_is_no_better(adapting):
    from fessup.bot.adapt.held_out import Figures

    result = adapting.Result(30, 10, Figures(1, 4, 0, 0.3), Figures(5, 0, 0, 0.1), others=100, reversed=5)
    assert (result.is_better, result._replace(reversed=6).is_better) == (True, False)
    assert not result._replace(after=Figures(2, 3, 0, 0.25)).is_better


@pytest.mark.parametrize(
    ("rows", "flags", "out", "cause"),
    [
        (DEBT[24:], (), "model", "debt has 0 different comments marked yes and 48 marked no, and needs 10 of each"),
        (DEBT[15:], (), "model", "debt has 9 different comments marked yes"),
        (DEBT[:1] * 20 + DEBT[24:], (), "model", "debt has 1 different"),
        (DEBT, ("--epochs", 9), "model", "--epochs is for training from scratch"),
        (DEBT, (), "other", "holds other files than a model"),
        (DEBT, (), "other/model.json", "Cannot write to"),
        (DEBT, (), SHIPPED, "holds the shipped model"),
    ],
)
def test_what_is_refused_before_any_work(repo, train, rows, flags, out, cause):
    repo.write({"other/model.json": "{}"})
    run = train(rows, *flags, out=out)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err
    assert not (repo.path / "model").exists()
