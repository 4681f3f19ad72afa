"""Properties of scoring, on comments that Python itself ships."""

import json
import random
import shutil
import sysconfig
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis.strategies import lists, sampled_from, text
from safetensors.numpy import load_file

from fessup.bot.comments.extract import extract
from fessup.bot.judge import DEBT_THRESHOLD, UNHELPFUL_THRESHOLD, Judge
from fessup.model.gpu import TorchRunner, load_networks
from fessup.model.inputs import debt_rows, tokenize, unhelpful_rows
from fessup.model.weights_folder import SHIPPED, TENSORS, TRANSPOSED, Weights

MODULES = ("argparse", "doctest", "imaplib", "inspect", "pdb", "pickle", "pydoc", "socket", "subprocess", "tarfile")


@pytest.fixture(scope="module")
def comments():
    files = [Path(sysconfig.get_path("stdlib"), f"{name}.py") for name in MODULES]
    found = [one for file in files for one in extract(file.name, file.read_text("utf-8")) if len(one.text) < 300]
    return random.Random(0).sample(found, 1000)


@pytest.fixture(scope="module")
def judge():
    return Judge("cpu")


@pytest.mark.parametrize("task", ["debt", "unhelpful"])
def test_a_verdict_does_not_depend_on_the_other_comments(judge, comments, task):
    ask = getattr(judge, task)
    together, alone = ask(comments[:400]), [ask([comment])[0] for comment in comments[:400]]
    assert [said.score for said in together] == pytest.approx([said.score for said in alone], abs=1.1e-4)
    assert [said[1:] for said in together] == [said[1:] for said in alone]


@pytest.mark.parametrize("task", ["debt", "unhelpful"])
def test_the_full_network_scores_a_row_alone_as_in_a_batch(judge, comments, task):
    scorer, short = judge.scorer, [comment for comment in comments if len(comment.text) < 50][:150]
    texts = [comment.text for comment in short]
    rows = debt_rows(scorer.tokenizer, texts) if task == "debt" else unhelpful_rows(scorer.tokenizer, short)
    alone = [scorer.run("full", task, [row])[0].probability for row in rows]
    assert [score.probability for score in scorer.run("full", task, rows)] == pytest.approx(alone, abs=1e-5)


@given(lists(text("aB1 \n\t\x0b\xa0\u200b-é中_^") | sampled_from(["see https://a.b/issues/1 x", "[SEP] a", "====="])))
def test_word_by_word_gives_the_tokens_of_the_whole_text(judge, texts):
    tokenizer = judge.scorer.tokenizer
    assert tokenize(tokenizer, texts) == [tokenizer.encode(each, add_special_tokens=False).ids for each in texts]


def test_debt_does_not_depend_on_the_code(judge, comments):
    elsewhere = [one._replace(code="return None", trailing=not one.trailing, language="go") for one in comments]
    assert judge.debt(elsewhere) == judge.debt(comments)


@pytest.mark.parametrize(("task", "threshold"), [("debt", DEBT_THRESHOLD), ("unhelpful", UNHELPFUL_THRESHOLD)])
def test_torch_in_half_precision_agrees_with_onnx(judge, comments, task, threshold):
    weights, in_torch = Weights(), Judge("cpu")
    in_torch.scorer.runner = TorchRunner(load_networks(weights.read_all(), weights.manifest["shapes"]), "cpu")
    comments = [one._replace(tag=None, text=f"For now, {one.text}") for one in comments[:100]] + comments[100:]
    pairs = list(zip(getattr(judge, task)(comments), getattr(in_torch, task)(comments), strict=True))
    assert sum(ours.score >= threshold for ours, _ in pairs) > 20
    assert sum((ours.score >= threshold) != (theirs.score >= threshold) for ours, theirs in pairs) <= 5


def test_evidence_is_in_the_comments_own_spelling(judge, comments):
    for ask in (judge.debt, judge.unhelpful):
        flagged = [(one, said) for one, said in zip(comments, ask(comments), strict=True) if said.score >= 0.5]
        assert flagged
        assert all(said.evidence and all(phrase in one.text for phrase in said.evidence) for one, said in flagged)


def test_explain_as_json(fessup):
    said = fessup("explain", "// Ugly WORKAROUND for the driver", "--format", "json").json
    assert said["debt"] >= DEBT_THRESHOLD > said["unhelpful"]
    assert "WORKAROUND" in " ".join(said["evidence"])


def test_explain_reads_the_code_and_keeps_escapes_as_text(fessup):
    assert "obvious" in fessup("explain", "Create the client", "--code", "client = Client()").out
    assert "\x1b" not in fessup("explain", "temporary hack \x1b[2J").out


def test_explain_shades_the_evidence_on_a_terminal(judge):
    from fessup.bot.explain import explain

    assert "mworkaround\x1b[0m" in explain(judge, "This is a workaround for the driver", "", "text", colour=True)


def test_explain_refuses_an_empty_comment(fessup):
    done = fessup("explain", "//")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("name", ["model.json", *json.loads((SHIPPED / "model.json").read_text())["files"]])
def test_a_damaged_file_is_named(fessup, tmp_path, name):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    done = fessup("explain", "a hack", "--model", folder)
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert f"{name} is missing or damaged" in done.err


def test_cuda_without_a_gpu_is_one_line(fessup, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    done = fessup("explain", "a hack", "--device", "cuda")
    assert done.status == 2
    assert done.err == "fessup: device cuda was asked for, but torch finds no GPU; use device cpu or auto\n"


def test_integer_products_cannot_overflow_without_vnni():
    factors = [values for name, values in load_file(SHIPPED / TENSORS).items() if name.endswith(TRANSPOSED)]
    assert factors
    assert all(2 * 255 * abs(values.astype(int)).max() < 2**15 for values in factors)


def test_the_weights_fit_in_plain_git():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 35_000_000


def test_a_finding_has_evidence_at_any_threshold(repo, fessup, monkeypatch):
    repo.write({"a.py": "# The rate is read from the settings file\nrun()\n"})
    monkeypatch.chdir(repo.path)
    thresholds = ("--debt-threshold", "0.0001", "--unhelpful-threshold", "1")
    (finding,) = fessup("scan", *thresholds, "--format", "json").json["findings"]
    assert finding["score"] < 0.1
    assert finding["evidence"]
