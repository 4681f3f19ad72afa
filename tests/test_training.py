"""`fessup train` and `fessup evaluate` from end to end, on a tiny encoder and a tiny corpus."""

import gzip
import io
import json
import random
from zipfile import ZipFile

import pytest
import torch

from fessup.bot.judge import Judge
from fessup.model.inputs import CLS, SEP, TRAITS, Row
from fessup.model.network import Network
from fessup.model.training import fit as fitting
from fessup.model.training import maldonado
from fessup.model.training.corpus import read_comments, read_labels
from fessup.model.training.examples import examples
from fessup.model.training.fit import Example, Schedule, fit

NOUNS = ["cart", "price", "order", "user", "file", "page", "row", "key", "tax", "rate", "job", "lock"]
FORMS = [
    ("hack around {} {}", "design", "ok"),
    ("because {} needs {}", None, "ok"),
    ("load {} {}", None, "obvious"),
]


def write_labels(file, repo, name, nouns):
    rows = [(form.format(a, b), f"load_{a}_{b}()", *rest) for a in nouns for b in NOUNS for form, *rest in FORMS]
    others = "".join(f"# load {noun}\nload_{noun}()\n" for noun in nouns)
    commit = repo.commit({"a.py": "".join(f"# {text}\n{code}\n" for text, code, *_ in rows) + others})
    place = {"repo": name, "commit": commit, "path": "a.py", "language": "python", "unsure": False}
    labels = [
        {**place, "start": 2 * index + 1, "end": 2 * index + 1, "debt": debt, "quality": quality}
        for index, (*_, debt, quality) in enumerate(rows)
    ]
    file.write_bytes(gzip.compress("\n".join(map(json.dumps, labels)).encode()))


@pytest.fixture
def sources(tmp_path, monkeypatch, repo):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "hack", "around", "because", "needs", "load", *NOUNS]
    words += [f"word{number}" for number in range(200)]
    torch.manual_seed(0)
    BertTokenizer({word: index for index, word in enumerate(words)}).save_pretrained(tmp_path / "encoder")
    shape = BertConfig(
        vocab_size=len(words), hidden_size=64, num_hidden_layers=6, num_attention_heads=2, intermediate_size=256
    )
    BertModel(shape).save_pretrained(tmp_path / "encoder")

    clones = tmp_path / "clones"
    for part, nouns in (("train", NOUNS[:9]), ("dev", NOUNS[9:])):
        write_labels(tmp_path / f"{part}.jsonl.gz", repo.create(clones / f"shop+{part}"), f"shop/{part}", nouns)
    archive = io.BytesIO()
    with ZipFile(archive, "w") as zipped:
        zipped.writestr("technical_debt_dataset.csv", "projectname,classification,commenttext\nant,DESIGN,// hack\n")
    java = repo.create(clones / "maldonado+tse.satd.data")
    monkeypatch.setattr(maldonado, "COMMIT", java.commit({"dataset/technical_debt_dataset.zip": archive.getvalue()}))
    return ["--clones", clones, "--data", tmp_path, "--device", "cpu"]


def test_a_trained_model_judges_unseen_comments(fessup, sources, tmp_path):
    trained = fessup("train", *sources, "--encoder", tmp_path / "encoder", "--epochs", 20, "--out", tmp_path / "model")
    assert trained.status == 0, trained.err
    accuracy = fessup("evaluate", *sources, "--model", tmp_path / "model", "--format", "json").json["accuracy"]
    assert accuracy["untagged debt"]["F1"] > 0.9
    assert accuracy["unhelpful"]["F1"] > 0.9
    assert accuracy["debt, tags alone"]["F1"] == 0


def test_no_held_out_text_is_learnt(sources, tmp_path):
    tokenizer, clones = Judge("cpu").scorer.tokenizer, tmp_path / "clones"
    rows = read_comments(read_labels(tmp_path / "dev.jsonl.gz"), clones)
    lessons = examples(tokenizer, rows, maldonado.read_maldonado(clones), held_out=rows)
    assert [tokenizer.decode(lesson.row.ids[1:-1]) for lesson in lessons] == ["hack"]


def test_a_missing_clone_is_one_line_with_the_command(fessup, tmp_path, repo):
    write_labels(tmp_path / "dev.jsonl.gz", repo, "shop/dev", NOUNS[:1])
    done = fessup("evaluate", "--data", tmp_path, "--clones", tmp_path / "clones")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert "git clone --bare https://github.com/shop/dev" in done.err


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    chance = random.Random(0)
    rows = [Row([CLS, *chance.choices(range(5, 50), k=chance.randint(2, 9)), SEP], (0,) * TRAITS, 0) for _ in range(99)]
    lessons = [Example("debt", row, float(7 in row.ids)) for row in rows]
    loss, calls = fitting._loss, []

    def run(name):
        torch.manual_seed(0)
        network = Network(50, 16, {"debt": 1, "unhelpful": 1})
        fit(network, lessons, Schedule(3, 1e-2, 1e-2, seed=0, batches_per_step=1), tmp_path / name)
        return network.state_dict()

    def interrupted_once(*args):
        calls.append(None)
        if len(calls) == 13:
            raise KeyboardInterrupt
        return loss(*args)

    whole = run("whole")
    monkeypatch.setattr(fitting, "CHECKPOINT_STEPS", 5)
    monkeypatch.setattr(fitting, "_loss", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        run("resumed")
    torch.testing.assert_close(run("resumed"), whole, rtol=0, atol=0)
    assert len(calls) == 13 + 24 - 10
