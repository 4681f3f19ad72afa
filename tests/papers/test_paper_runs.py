"""The whole command, on made-up clones and a tiny encoder."""

import csv
import gzip
import io
import json
import random
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
import torch
from git import Repo
from transformers import BertConfig, BertModel, BertTokenizer

from fessup.model.inputs import SPECIAL_TOKENS, debt_rows
from fessup.model.papers import detector, folds, irse, java
from fessup.model.papers.embeddings import Frozen, padded
from fessup.model.papers.runs import Job
from fessup.model.training import maldonado
from fessup.model.training.pretrained import start_from

WORDS = [first + second for first in "bcdfghjk" for second in "aeiouyz"]
VOCABULARY = [*SPECIAL_TOKENS, *WORDS, "ugly", "because", "todo", ":", ";"]


def as_csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def phrases(seed, word, count):
    """Every other one holds `word`."""
    chance = random.Random(seed)
    for number in range(count):
        words = chance.sample(WORDS, 6)
        if number % 2:
            words[chance.randrange(3)] = words[-1] = word
        yield " ".join(words)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    root = tmp_path_factory.mktemp("papers")
    torch.manual_seed(0)
    shape = {"hidden_size": 64, "num_hidden_layers": 6, "num_attention_heads": 2, "intermediate_size": 256}
    bert = BertModel(BertConfig(vocab_size=len(VOCABULARY), **shape))
    # Words must outweigh positions for a few steps to be enough.
    torch.nn.init.normal_(bert.embeddings.word_embeddings.weight)
    bert.save_pretrained(root / "encoder")
    BertTokenizer({word: index for index, word in enumerate(VOCABULARY)}).save_pretrained(root / "encoder")

    def clone(name, files):
        folder = root / "clones" / name.replace("/", "+")
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
        with Repo.init(folder) as repo:
            repo.git.add(".")
            repo.git.commit("-m", "Data")
            return repo.head.commit.hexsha

    projects = {name: ["TODO: ba", *phrases(name, "ugly", 500)] for name in ("ant", "emf")}
    original = [(name, "DESIGN" * ("ugly" in text), f"// {text}") for name in projects for text in projects[name]]
    with ZipFile(archive := io.BytesIO(), "w") as zipped:
        zipped.writestr(
            "technical_debt_dataset.csv", as_csv(("projectname", "classification", "commenttext"), *original)
        )
    corrected = {
        f"new_data/corrected/{name}.csv": as_csv(
            ["label"], *(["yes" if "ugly" in text or "TODO" in text else "no"] for text in texts)
        )
        for name, texts in projects.items()
    }
    seed_data = as_csv(
        ("Comments", "Surrounding Code Context", "Class"),
        *(
            (f"/*{text}*/", f"-1. ba;\n\n/*{text}*/\n\n1.   ca;\n2. da;", "Not " * ("because" not in text) + "Useful")
            for text in phrases(0, "because", 800)
        ),
    )
    commit = clone("o/r", {"a.c": "// ba ca ugly da fa ga\nint a;\n// be ce de fe ge he\nint b;\n"})
    place = {"repo": "o/r", "commit": commit, "path": "a.c", "language": "c", "unsure": False, "quality": "ok"}
    labels = [{**place, "start": line, "end": line, "debt": debt} for line, debt in ((1, "design"), (3, None))]
    for name in ("dev", "train"):
        (root / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, labels)).encode()))

    with pytest.MonkeyPatch.context() as patch:
        for module, files in (
            (maldonado, {"dataset/technical_debt_dataset.zip": archive.getvalue()}),
            (java, corrected),
            (irse, {"Code_Comment_Seed_Data.csv": seed_data}),
        ):
            patch.setattr(module, "COMMIT", clone(module.REPO, files))
        yield root


@pytest.fixture
def evaluate(fessup, world, tmp_path):
    places = ("--clones", world / "clones", "--data", world, "--encoder", world / "encoder", "--checkpoints", tmp_path)
    return lambda *flags: fessup("evaluate", *places, "--device", "cpu", "--format", "json", *flags)


def test_hatd_learns_a_word_from_another_project_and_resumes(evaluate, tmp_path):
    flags = ("--paper", "hatd", "--experiment", "cross-project", "--experiment", "wild", "--experiment", "patterns")
    tables = evaluate(*flags).json
    assert tables["cross-project"]["corrected labels, tags alone"]["recall"] == 1 / 251
    assert tables["cross-project"]["original labels, tags alone"]["recall"] == 0
    assert tables["cross-project"]["original labels, network alone"]["F1"] > 0.9
    assert tables["in the wild"]["network alone"]["recall"] == 1
    assert any("ugly" in phrase for phrase in tables["patterns in ant"])

    written = {file: file.stat().st_mtime_ns for file in tmp_path.iterdir()}
    assert [file.suffix for file in written] == [".json"] * 3
    assert evaluate(*flags).json == tables
    assert {file: file.stat().st_mtime_ns for file in tmp_path.iterdir()} == written


@pytest.mark.parametrize("embedding", ["static", "one-hot", "fine-tuned"])
def test_every_embedding_learns(evaluate, embedding, monkeypatch):
    # These negatives are all easy, and a sample of them would leave too few steps.
    monkeypatch.setattr(detector, "LEAST_SHARE", 1)
    tables = evaluate("--paper", "hatd", "--experiment", "cross-project", "--embedding", embedding).json
    assert tables["cross-project"]["original labels, network alone"]["F1"] > 0.9


def test_usefulness_is_learnt_by_every_model_on_both_splits(evaluate):
    tables = evaluate("--paper", "usefulness").json
    assert {title: len(table) for title, table in tables.items()} == {"random split": 8, "grouped split": 8}
    assert min(row["accuracy"] for table in tables.values() for row in table.values()) > 0.8


def test_irse_gives_the_bare_comment_and_the_code_below_it(world):
    comment = irse.read_irse(world / "clones")[0].comment
    assert (comment.text, comment.code) == (next(phrases(0, "because", 1)), "ca;\nda;")


def test_within_project_tests_each_text_once_and_with_its_copies():
    rows = [java.JavaRow(name, f"{word} {name}{n}", {}) for name in "ab" for n in range(20) for word in ("it", "IT")]
    asked = []

    def guess(name, training, texts):
        asked.append(({row.project for row in training}, texts))
        return dict.fromkeys(texts)

    guesses = folds.within_project(SimpleNamespace(guess=guess, job=SimpleNamespace(seed=0)), rows)
    assert [projects for projects, _ in asked] == [{"a"}] * 10 + [{"b"}] * 10
    assert sorted(text for _, texts in asked for text in texts) == sorted(row.text for row in rows)
    assert {(len(texts), len({text.lower() for text in texts})) for _, texts in asked} == {(4, 2)}
    assert list(map(len, guesses.values())) == [40, 40]


def test_a_frozen_word_depends_on_its_context_and_not_on_padding(world):
    tokenizer, encoder, _ = start_from(str(world / "encoder"), {"debt": 6, "unhelpful": 2})
    rows = debt_rows(tokenizer, ["ba ca", "ba da"])
    first, second = Frozen(encoder).of(rows)(torch.tensor([padded(row).ids for row in rows]))
    assert not torch.equal(first[1], second[1])
    assert first.any(1).tolist() == [True] * 4 + [False] * 4


def test_a_result_is_kept_only_for_the_same_inputs_and_seed(tmp_path):
    def result(seed, inputs, value):
        return Job(tmp_path, tmp_path, tmp_path, "encoder", seed, "cpu").once("fold", inputs, lambda _: value)

    assert [result(0, "a", 1), result(0, "a", 2), result(0, "b", 3), result(1, "a", 4)] == [1, 1, 3, 4]


def test_checkpoints_that_cannot_be_written_are_refused_before_training(evaluate, world):
    run = evaluate("--paper", "hatd", "--checkpoints", world / "dev.jsonl.gz")
    assert run.status == 2
    assert run.err.endswith("give --checkpoints another folder\n")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--seed", "1"], "--seed needs --paper"),
        (["--paper", "usefulness", "--train-on", "corrected"], "--train-on needs --paper hatd"),
        (["--paper", "hatd", "--model", "mine"], "--model cannot go with --paper"),
        (["--paper", "usefulness", "--experiment", "wild"], "give baselines or networks"),
        (["--paper", "hatd", "--seed", "-1"], "not a whole number from 0"),
        (["--paper", "usefulness", "--clones", "missing"], "git clone --mirror https://github.com/blackscythe123/IRSE"),
    ],
)
def test_bad_input_gets_one_line(fessup, flags, message):
    run = fessup("evaluate", *flags)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err
