"""action.yml, its lock files, and the workflows in the docs."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from reports import finding, report
from world import todos

from fessup.bot import __version__
from fessup.bot.github.job import input_variable
from fessup.bot.outputs import markdown
from fessup.bot.settings import SETTINGS

ROOT = Path(__file__).parents[2]
RUNTIME = ROOT / "bot/github/runtime"
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
MANUAL = (ROOT / "docs/github.md").read_text(encoding="utf-8")
PAGES = "".join(page.read_text(encoding="utf-8") for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")]))
WORKFLOWS = [block for block in re.findall(r"```yaml\n(.*?)```", PAGES, re.DOTALL) if "runs-on:" in block]


def documented(heading):
    """The names in the first column of a section's table."""
    section = MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return {name for cell in re.findall(r"^\| (.*?) \|", section, re.MULTILINE) for name in re.findall("`(.*?)`", cell)}


def pins(lock):
    lines = (RUNTIME / lock).read_text().replace("\\\n", "").splitlines()
    assert all("--hash=sha256:" in line and "://" not in line for line in lines)
    found = [Requirement(line.partition("--hash")[0]) for line in lines]
    return {(pin.name, next(iter(pin.specifier)).version) for pin in found}


def tool(name):
    found = shutil.which(name, path=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
    return found or pytest.skip(f"{name} is not installed")


def test_every_setting_is_an_input_with_no_default_and_reaches_the_step():
    inputs, env = ACTION["inputs"], ACTION["runs"]["steps"][-1]["env"]

    assert set(inputs) == {"token", "path", *SETTINGS} == documented("Inputs")
    assert [name for name, each in inputs.items() if "default" in each] == ["token"]
    assert all(env[input_variable(name)] == f"${{{{ inputs.{name} }}}}" for name in inputs)
    assert "token" not in str(ACTION["runs"]["steps"][0])
    assert not any("${{" in step["run"] for step in ACTION["runs"]["steps"])


def test_the_outputs_are_those_declared_and_documented(world):
    assert set(world.run().outputs) == set(ACTION["outputs"]) == documented("Outputs")
    assert all(each["value"] == f"${{{{ steps.check.outputs.{name} }}}}" for name, each in ACTION["outputs"].items())


def test_the_template_reference_and_example_are_true():
    values = markdown.variables(report(finding()))
    example = re.search(r"```jinja\n(.*?)```", MANUAL, re.DOTALL)[1]

    assert documented("Templates") == set(values)
    assert markdown.render_within(1000, example, values).endswith("\n- `a.py:1` Design debt: `TODO: batch`\n")


@pytest.mark.parametrize(("lock", "extra"), [("cpu.txt", []), ("gpu.txt", PROJECT["optional-dependencies"]["gpu"])])
def test_the_locks_are_in_step_with_the_project(lock, extra):
    pinned = pins(lock)

    for wanted in map(Requirement, PROJECT["dependencies"] + extra):
        versions = [version for name, version in pinned if name == canonicalize_name(wanted.name)]
        assert versions and all(each in wanted.specifier for each in versions), f"{wanted}: run {RUNTIME}/lock.sh"


def test_only_the_gpu_lock_has_torch():
    assert pins("cpu.txt") < pins("gpu.txt")
    assert "torch" not in dict(pins("cpu.txt"))
    assert list(dict(pins("installer.txt"))) == ["uv"]


@pytest.mark.skipif(os.name == "nt", reason="stands in for nvidia-smi with a shell script")
def test_torch_is_installed_only_for_a_gpu_that_is_asked_for(tmp_path, monkeypatch, capsys):
    spec = importlib.util.spec_from_file_location("install", RUNTIME / "install.py")
    install = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(install)
    monkeypatch.setenv("PATH", str(tmp_path))

    assert install.choose_lock("auto").name == "cpu.txt"
    with pytest.raises(SystemExit, match="2"):
        install.choose_lock("cuda")
    assert "no GPU" in capsys.readouterr().err

    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: Tesla T4'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    chosen = {device: install.choose_lock(device).stem for device in ("", "cpu", "auto", "cuda")}
    assert chosen == {"": "cpu", "cpu": "cpu", "auto": "gpu", "cuda": "gpu"}


def test_the_check_step_imports_nothing_from_the_repository(world):
    trap = "open(__file__ + '.ran', 'w')\n"
    names = ["bot/__init__.py", "model/__init__.py", "fessup/__init__.py", "sitecustomize.py", "github.py", "git.py"]
    world.push(dict.fromkeys(names, trap) | {"pay.py": todos("retry on timeout")})
    checkout = world.checkout("feature")
    environment = world.environment(checkout=checkout, budget=0)
    environment |= {"FESSUP_PYTHON": sys.executable, "PYTHONPATH": str(checkout.path)}
    step = ACTION["runs"]["steps"][-1]["run"]
    done = subprocess.run(["bash", "-c", step], cwd=checkout.path, env=os.environ | environment, capture_output=True)

    assert (done.returncode, world.threads) == (1, [("pay.py", 1)])
    assert not list(checkout.path.rglob("*.ran"))


def test_documented_workflows_pin_this_version_use_real_inputs_and_rerun_when_they_must():
    assert len(WORKFLOWS) >= 5
    for workflow in map(yaml.safe_load, WORKFLOWS):
        (step,) = [
            step for job in workflow["jobs"].values() for step in job["steps"] if "fessup" in step.get("uses", "")
        ]
        assert step["uses"] == f"fessup/fessup@v{__version__}"
        assert set(step.get("with", ())) <= set(ACTION["inputs"])
        # YAML reads the key `on` as true.
        if "pull_request" in workflow[True]:
            assert {"synchronize", "edited", "labeled", "unlabeled"} <= set(workflow[True]["pull_request"]["types"])


@pytest.mark.parametrize(
    "linter", [["zizmor", "--offline", "--strict-collection", "."], ["actionlint"]], ids=lambda c: c[0]
)
def test_linters_pass_on_the_action_and_every_workflow(repo, linter):
    shutil.copytree(ROOT / ".github", repo.path / ".github")
    shutil.copy(ROOT / "action.yml", repo.path)
    repo.write({f".github/workflows/documented-{number}.yml": text for number, text in enumerate(WORKFLOWS)})
    repo.write({".github/actionlint.yaml": "self-hosted-runner:\n  labels: [gpu]\n"})
    done = subprocess.run([tool(linter[0]), *linter[1:]], cwd=repo.path, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
