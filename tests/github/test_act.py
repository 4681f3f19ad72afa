"""The real action.yml, run by act against the fake, in a network namespace that has only loopback."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from fake import JOB_TOKEN, REPOSITORY
from world import todos

ROOT = Path(__file__).parents[2]
WHEELS = "FESSUP_TEST_WHEELS"
WORKFLOW = """
on: pull_request
jobs:
  fessup:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.action
        id: fessup
        with:
          budget: 0
      - if: ${{ !cancelled() }}
        run: |
          echo "verdict=${{ steps.fessup.outputs.verdict }} new=${{ steps.fessup.outputs.new-debt }}"
          test -s "${{ steps.fessup.outputs.sarif }}" && echo "sarif=there"
          echo "python=$(command -v python3)"
          ls "$RUNNER_TEMP"/fessup-*/env/lib/*/site-packages | grep -c '^torch' | sed 's/^/torch=/'
          grep -rlF "$PART_OF_TOKEN" "$RUNNER_TEMP" .git | wc -l | sed 's/^/leaks=/'
"""


def is_isolated():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def test_act_in_a_namespace(tmp_path):
    if not shutil.which("act") or subprocess.run("unshare -rn ip link set lo up", shell=True).returncode:
        pytest.skip("needs act, ip and network namespaces")
    wheels = os.environ.get(WHEELS) or tmp_path / "wheels"
    if WHEELS not in os.environ:
        locks = [f"--requirement={ROOT}/bot/github/runtime/{name}.txt" for name in ("installer", "cpu")]
        download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest", wheels, *locks]
        subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    inner = [sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path}/inner", f"{__file__}::inside_the_namespace"]
    done = subprocess.run(
        [
            "unshare",
            "-rn",
            "sh",
            "-c",
            'ip link set lo up && exec "$@"',
            "-",
            *inner,
            "-o",
            "python_functions=inside_*",
        ],
        env=os.environ | {WHEELS: str(wheels)},
        capture_output=True,
        text=True,
    )

    assert "1 passed" in done.stdout, done.stdout + done.stderr


def inside_the_namespace(world):
    assert is_isolated()
    trap = f"open({str(world.folder / 'imported')!r}, 'w')\n"
    traps = dict.fromkeys(["sitecustomize.py", "pip.py", "venv.py", "fessup/__init__.py", "bot/__init__.py"], trap)
    world.push(
        traps | {"uv.toml": "not toml", ".github/workflows/w.yml": WORKFLOW, "pay.py": todos("retry on timeout")}
    )
    checkout = world.checkout("feature")
    checkout.git("remote", "set-url", "origin", f"{world.github.url}/{REPOSITORY}.git")
    for folder in ("bot", "model", "templates"):
        shutil.copytree(ROOT / folder, checkout.path / ".action" / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("action.yml", "pyproject.toml"):
        shutil.copy(ROOT / file, checkout.path / ".action")
    runner = world.environment(checkout=checkout)
    env = {name: runner[name] for name in ("GITHUB_API_URL", "GITHUB_SERVER_URL", "GITHUB_REPOSITORY")}
    env |= dict.fromkeys(["PIP_FIND_LINKS", "UV_FIND_LINKS"], os.environ[WHEELS])
    env |= {"PIP_NO_INDEX": "1", "UV_OFFLINE": "1", "PYTHONPATH": str(checkout.path), "PART_OF_TOKEN": JOB_TOKEN[4:]}
    env |= {"UV_SYSTEM_PYTHON": "1", "UV_CONSTRAINT": "absent.txt", "PIP_CONSTRAINT": "absent.txt", "PIP_USER": "1"}
    options = "-P ubuntu-latest=-self-hosted --action-offline-mode --no-cache-server --container-daemon-socket -"
    options += f" --cache-server-addr 127.0.0.1 --artifact-server-addr 127.0.0.1 -s GITHUB_TOKEN={JOB_TOKEN}"
    private = dict.fromkeys(["XDG_CACHE_HOME", "XDG_CONFIG_HOME"], str(world.folder / "act"))
    done = subprocess.run(
        ["act", "pull_request", "-e", runner["GITHUB_EVENT_PATH"], *options.split()]
        + [f"--env={name}={value}" for name, value in env.items()],
        cwd=checkout.path,
        env=os.environ | private | {"ACT_DISABLE_VERSION_CHECK": "1", "DOCKER_HOST": "unix:///nonexistent.sock"},
        capture_output=True,
        text=True,
    )
    log = done.stdout + done.stderr
    print(log)

    assert done.returncode == 1
    for expected in ("verdict=failed new=1", "sarif=there", "torch=0", "leaks=0", f"python={shutil.which('python3')}"):
        assert f"| {expected}" in log
    assert "**Over budget**" in world.summary
    assert (world.threads, world.github.check_runs[0]["conclusion"]) == ([("pay.py", 1)], "failure")
    assert not (world.folder / "imported").exists()
