import errno
import json
import re
from pathlib import Path

import pytest
from small_model import ARCHIVE, model_files

from fessup.bot.comments.extract import extract
from fessup.model import weights_folder
from fessup.model.errors import FessupError
from fessup.model.inputs import debt_rows, unhelpful_rows
from fessup.model.scorer import Scorer
from fessup.model.weights_folder import Weights


@pytest.fixture
def folder(repo):
    repo.write(model_files("model"))
    return repo.path / "model"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("runtime", ["ONNX Runtime", "torch"])
def test_format_1_still_gives_the_scores_it_gave(folder, runtime):
    weights = Weights(folder)
    scorer = Scorer(weights, "cpu")
    if runtime == "torch":
        from fessup.model.gpu import TorchRunner, load_networks

        scorer.runner = TorchRunner(load_networks(weights.read_all(), weights.manifest["shapes"]), "cpu")
    comments = extract("sample.py", (ARCHIVE / "sample.py").read_text())
    texts = [comment.text for comment in comments]
    rows = {"debt": debt_rows(scorer.tokenizer, texts), "unhelpful": unhelpful_rows(scorer.tokenizer, comments)}
    expected = json.loads((ARCHIVE / "scores.json").read_text())

    assert (weights.manifest["format"], len(expected)) == (1, 6)
    for graph, scores in expected.items():
        network, task = graph.split("-")
        given = scorer.score(task, rows[task]) if network == "both" else scorer.run(network, task, rows[task])
        assert [one.probability for one in given] == pytest.approx(scores, abs=0.02)


def test_the_page_lists_every_file(folder):
    page = (Path(__file__).parents[2] / "docs/adapting.md").read_text(encoding="utf-8")
    assert set(contents(folder)) <= set(re.findall("`(.*?)`", page.partition("## The folder")[2]))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda manifest: manifest.update(format=2, files=None), "has format 2; upgrade fessup"),
        (lambda manifest: manifest.update(format="one"), "model.json is missing or damaged"),
        (lambda manifest: manifest["stages"]["debt"].update(full=[float("nan"), 0]), "model.json is missing or"),
        (lambda manifest: manifest["stages"]["debt"].update(full_share=float("nan")), "model.json is missing or"),
        (lambda manifest: manifest["stages"].pop("unhelpful"), "model.json is missing or damaged"),
        (lambda manifest: manifest["files"].pop("full-debt.onnx"), "model.json is missing or damaged"),
        (lambda manifest: manifest["files"].update({"../other": ""}), "model.json is missing or damaged"),
        (lambda manifest: manifest["files"].update({"tokenizer.json": "0" * 64}), "tokenizer.json is missing or"),
    ],
)
def test_a_bad_manifest(folder, edit, message):
    manifest = json.loads((folder / "model.json").read_text())
    edit(manifest)
    (folder / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(FessupError, match=message):
        Weights(folder).loaded()


def test_writing_keeps_the_folder_s_other_files(folder):
    (folder / "labels.csv").write_text("text,debt\n")
    before = contents(folder)
    old = Weights(folder).loaded()
    new = weights_folder.write(folder, old.read_all() | {"tokenizer.json": b"{}"}, {"stages": old.manifest["stages"]})

    assert new.read_all()["tokenizer.json"] == b"{}"
    assert {name for name, content in contents(folder).items() if content != before[name]} == {
        "model.json",
        "tokenizer.json",
    }


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("failing_call", [1, 2, 3, 4])
def test_a_write_that_fails_at_any_point_leaves_the_folder_as_it_was(folder, monkeypatch, error, method, failing_call):
    before, calls, real = contents(folder), [], getattr(Path, method)

    def fail_once(*args):
        calls.append(args)
        if len(calls) == failing_call:
            raise error
        return real(*args)

    monkeypatch.setattr(Path, method, fail_once)
    with pytest.raises(FessupError if isinstance(error, OSError) else KeyboardInterrupt):
        weights_folder.write(folder, {"new.onnx": b"new", "tokenizer.json": b"{}"}, {})
    assert contents(folder) == before


def test_the_folder_keeps_itself_out_of_lfs(repo):
    repo.write({".gitattributes": "*.onnx filter=lfs\n* text eol=crlf\n"})
    weights_folder.write(repo.path / "model", {"full-debt.onnx": b"graph"}, {})
    assert repo.git("check-attr", "filter", "text", "--", "model/full-debt.onnx").count(": unset") == 2
