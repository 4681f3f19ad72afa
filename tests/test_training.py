"""`fessup train` and `fessup evaluate` from end to end, on a tiny encoder and a tiny corpus."""

import gzip
import io
import json
import random
from zipfile import ZipFile

import pytest
import torch

from fessup.bot.comments.comment import Comment
from fessup.bot.judge import Judge
from fessup.model.errors import FessupError
from fessup.model.inputs import CLS, SEP, TRAITS, Row
from fessup.model.network import Network
from fessup.model.training import fit as fitting
from fessup.model.training import maldonado, variations
from fessup.model.training.corpus import Label, read_comments, read_labels, read_messages
from fessup.model.training.examples import HeldOut, examples, usable
from fessup.model.training.fit import Example, Schedule, fit
from fessup.model.training.teacher import Teacher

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
        | ({"words": [[0, 4]]} if debt else {})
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
    encoders = ["--encoder", tmp_path / "encoder", "--teacher", tmp_path / "encoder"]
    trained = fessup("train", *sources, *encoders, "--epochs", 20, "--out", tmp_path / "model")
    assert trained.status == 0, trained.err
    accuracy = fessup("evaluate", *sources, "--model", tmp_path / "model", "--format", "json").json["accuracy"]
    assert accuracy["untagged debt"]["F1"] > 0.9
    assert accuracy["unhelpful"]["F1"] > 0.9
    assert accuracy["debt, tags alone"]["F1"] == 0


def test_no_held_out_text_is_learnt(sources, tmp_path):
    dev, train = (read_comments(read_labels(tmp_path / f"{x}.jsonl.gz"), tmp_path / "clones") for x in ("dev", "train"))
    assert [label for label, _ in usable([*dev, *train], HeldOut(dev))] == [label for label, _ in train]


def admission(text, *words):
    marked = [(text.index(word), text.index(word) + len(word)) for word in words]
    return Label("a/b", "", "a.py", 1, 1, "python", "design", False, words=marked), Comment(1, 1, text, "")


def test_attention_is_drawn_to_the_marked_words_in_the_window_that_has_them():
    tokenizer = Judge("cpu").scorer.tokenizer
    (lesson,) = examples(tokenizer, [admission("reads the rows " * 60 + "by hand for now, it seems", "for now")])
    focus = {tokenizer.id_to_token(at): share for at, share in zip(lesson.row.ids, lesson.focus, strict=True) if share}
    assert (lesson.row.offset, focus) == (100, {"for": 0.5, "now": 0.5})


def test_an_admission_is_cut_into_questions_for_the_teacher():
    parts = variations.parts([admission("Reads the rows. Uses a list for now.", "for now")])
    assert list(parts) == ["Reads the rows.", "Uses a list for now.", "Uses a list ."]


def test_a_teacher_with_another_vocabulary_is_refused(sources, tmp_path):
    with pytest.raises(FessupError, match="give a --teacher with the same vocabulary"):
        Teacher(str(tmp_path / "encoder"), Judge("cpu").scorer.tokenizer)


def test_a_missing_clone_is_one_line_with_the_command(fessup, tmp_path, repo):
    write_labels(tmp_path / "dev.jsonl.gz", repo, "shop/dev", NOUNS[:1])
    done = fessup("evaluate", "--data", tmp_path, "--clones", tmp_path / "clones")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert "git clone --mirror https://github.com/shop/dev" in done.err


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


def test_prose_is_the_whole_sentences_up_to_the_commit_with_most_labels(tmp_path, repo):
    clone = repo.create(tmp_path / "a+b")
    commits = []
    for message in ("Add a cache\n\nIt is slow. We can\nmend that later.\n* drop the lock", "Why?", "Too new."):
        clone.git("commit", "--allow-empty", "-m", message)
        commits.append(clone.git("rev-parse", "HEAD"))
    labels = [Label("a/b", commits[at], "a.py", 1, 1, "python", None, False) for at in (2, 1, 1, 0)]
    assert list(variations.prose(read_messages(labels, tmp_path))) == ["Why?", "It is slow.", "We can mend that later."]
