"""The action with a team's own model."""

from pathlib import Path
from runpy import run_path

import pytest

model_files = run_path(Path(__file__).parents[1] / "adapt/small_model.py")["model_files"]
PLAIN = {"a.py": "# 0 means no limit\nsize = 0\n"}


@pytest.mark.parametrize("is_absolute", [False, True])
def test_the_model_comes_from_the_base_branch_whatever_is_checked_out(world, is_absolute):
    world.push(model_files("ours", 50), "main")
    world.push(model_files("ours", -50) | PLAIN)
    checkout = world.checkout("feature")
    run = world.run(checkout=checkout, budget=0, model=checkout.path / "ours" if is_absolute else "ours")

    assert (run.status, run.outputs["new-debt"]) == (1, "1")
    assert "only after it is merged" in world.summary


def test_a_model_that_only_the_change_has_checks_no_code(world):
    world.push(model_files("ours", -50))
    assert world.run(budget=0, model="ours").status == 0

    world.push(PLAIN)
    run = world.run(checkout=world.checkout("feature"), budget=0, model="ours")
    assert (run.status, "no model folder ours on the base branch" in run.log) == (2, True)
