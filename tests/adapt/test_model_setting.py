import pytest
from small_model import model_files

from fessup.model.weights_folder import Weights

PLAIN = {"a.py": "# 0 means no limit\nsize = 0\n"}
TASK = {"b.py": "# TODO: retry\nsend()\n"}
SETTINGS = {"fessup.toml": 'budget = 0\nmodel = "ci/model"\n'}
STRICT, LAX = model_files("ci/model", 50), model_files("ci/model", -50)
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 19185832\n"
BROKEN = {
    "no model folder ci/model": {},
    "tensors.safetensors is missing or damaged": STRICT | {"ci/model/tensors.safetensors": b"cut short"},
    "model.json is missing or damaged": STRICT | {"ci/model/model.json": "<<<<<<< HEAD"},
    "full-debt.onnx is a Git LFS pointer": STRICT | {"ci/model/full-debt.onnx": POINTER},
}


def test_every_command_uses_the_model_and_names_it(repo, branch, fessup):
    assert branch(SETTINGS | STRICT, PLAIN).entries() == ["new a.py:1"]
    name = Weights(repo.path / "ci/model").name

    assert fessup("scan", "--format", "json").entries() == ["existing a.py:1"]
    assert "0 means no limit" in fessup("scan", "--format", "csv").out
    page = fessup("scan", "--format", "html").out
    assert name in page and "0 means no limit" in page
    assert name in fessup("check", "--format", "html").out
    backtest = fessup("backtest", "--base", "feature", "--format", "json").json
    assert (backtest["model"], backtest["over_budget"]) == (name, 1)


def test_a_bare_clone_has_the_model_too(repo, branch, fessup, tmp_path, monkeypatch):
    branch(SETTINGS | STRICT, PLAIN)
    monkeypatch.chdir(repo.clone(tmp_path / "bare", "--bare").path)
    assert fessup("check", "--base", "main", "--head", "feature").status == 1
    assert fessup("backtest", "--base", "feature", "--format", "json").json["over_budget"] == 1


@pytest.mark.parametrize("flags", [(), ("--head", "feature"), ("--model", "ci/model"), ("--model", "ci/../ci/model/")])
def test_a_change_cannot_bring_a_model_that_passes_it(branch, flags):
    run = branch(SETTINGS | STRICT, LAX | PLAIN, *flags)
    assert (run.status, run.json["notes"]) == (
        1,
        ["This change edits fessup's model. The new one will apply only after it is merged."],
    )


def test_nor_can_it_name_one(branch):
    run = branch({"fessup.toml": "budget = 0"}, SETTINGS | STRICT | PLAIN)
    assert (run.status, run.json["model"]) == (0, Weights().name)


def test_nor_link_to_one(repo, fessup, tmp_path):
    repo.commit(SETTINGS | STRICT)
    repo.write(model_files("../outside/model", -50) | PLAIN)
    (repo.path / "ci").rename(tmp_path / "moved")
    (repo.path / "ci").symlink_to(tmp_path / "outside")
    run = fessup("check", "--model", "ci/model")
    assert (run.status, "after this change is missing" in run.err) == (2, True)


def test_a_flag_starts_at_the_current_folder_and_may_leave_the_repository(repo, fessup, monkeypatch):
    repo.commit(STRICT)
    repo.write(model_files("../outside", 50) | PLAIN)
    monkeypatch.chdir("ci")
    for model in ("model", "../../outside"):
        assert fessup("check", "--budget", 0, "--model", model).status == 1
        assert fessup("scan", "..", "--model", model, "--format", "json").entries() == ["existing a.py:1"]


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_model_checks_nothing_but_its_repair(repo, branch, fessup, cause):
    run = branch(SETTINGS | BROKEN[cause], {"no_comments.py": "x = 1\n"})
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err.replace(" on the base branch", "")
    assert [fessup(*command).status for command in (["scan"], ["backtest", "--base", "feature"])] == [2, 2]

    repo.commit(STRICT)
    assert fessup("check").status == 2
    repo.commit({"no_comments.py": None, ".gitattributes": "*.onnx -filter\n"})
    run = fessup("check", "--format", "json")
    assert (run.status, run.json["model"]) == (0, Weights().name)
    assert "the shipped one checked this change" in run.json["notes"][0]


@pytest.mark.parametrize(
    "repair",
    [
        {"fessup.toml": "budget = 0"},
        {"fessup.toml": 'budget = 0\nmodel = "new"'} | model_files("new"),
        {".github/workflows/fessup.yml": "name: fessup\n"},
    ],
)
def test_other_repairs(branch, repair):
    assert branch(SETTINGS, repair).status == 0


def test_a_repair_is_still_held_to_the_budget(branch):
    assert branch(SETTINGS, STRICT | {"ci/model/b.py": TASK["b.py"]}).status == 1


@pytest.mark.parametrize(
    ("on_main", "on_branch"),
    [
        ({}, SETTINGS),
        (SETTINGS | STRICT, {"ci/model/tokenizer.json": None}),
        (SETTINGS | STRICT, {"ci/model/tensors.safetensors": POINTER}),
        (SETTINGS | STRICT, {"fessup.toml": 'model = "ci/modle"'}),
        (SETTINGS, {"ci/model/model.json": STRICT["ci/model/model.json"]}),
    ],
)
def test_a_change_that_would_break_every_later_check_is_refused(branch, on_main, on_branch):
    run = branch(on_main, on_branch)
    assert (run.status, "after this change is" in run.err) == (2, True)


def test_the_model_can_go_together_with_its_setting(branch):
    assert branch(SETTINGS | STRICT, dict.fromkeys(STRICT) | {"fessup.toml": "budget = 0"} | TASK).status == 1
