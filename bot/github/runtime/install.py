"""Builds the action's private environment. Runs on whichever Python the runner has, so it uses no libraries."""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path
from typing import NoReturn

LOCKS = Path(__file__).resolve().parent
PROJECT = LOCKS.parents[2]
VERIFIED = ("--quiet", "--require-hashes", "--no-deps", "--only-binary", ":all:")
# A job sets these for its own project. Those that name a mirror or a certificate still apply.
NOT_OURS = (
    "PIP_CONSTRAINT",
    "PIP_REQUIRE_VIRTUALENV",
    "PIP_USER",
    "UV_CONSTRAINT",
    "UV_EXCLUDE_NEWER",
    "UV_OVERRIDE",
    "UV_SYSTEM_PYTHON",
)


def fail(message: str) -> NoReturn:
    print(f"::error::{message}", file=sys.stderr)
    sys.exit(2)


def has_gpu() -> bool:
    try:
        return b"GPU " in subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False


def choose_lock(device: str) -> Path:
    """torch is a download of several gigabytes, so it takes both a GPU and an input that asks for it."""
    uses_gpu = device in ("auto", "cuda") and has_gpu()
    if device == "cuda" and not uses_gpu:
        fail("The device input is cuda, but nvidia-smi finds no GPU. Use a GPU runner, or leave the input out.")
    return LOCKS / ("gpu.txt" if uses_gpu else "cpu.txt")


def fetch_uv(folder: Path) -> str:
    """pip takes several times as long as uv to install the rest, so it installs only uv."""
    pip = [sys.executable, "-I", "-m", "pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", *VERIFIED, "--target", folder, "-r", LOCKS / "installer.txt"], check=True)
    return str(next(path for path in folder.glob("*/uv*") if path.stem == "uv" and path.is_file()))


def copy_package(site_packages: Path) -> None:
    """Lays out the files as a wheel would, which spares a build backend and zipping the weights."""
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))
    for package, folder in project["tool"]["setuptools"]["package-dir"].items():
        shutil.copytree(PROJECT / folder, site_packages.joinpath(*package.split(".")), dirs_exist_ok=True)


def install(temp: Path, lock: Path) -> Path:
    """Returns the environment's Python. Later uses of the action in the same job share it."""
    home = temp / f"fessup-{hashlib.sha256(bytes(lock)).hexdigest()[:12]}"
    environment, finished = home / "env", home / "finished"
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not finished.exists():
        shutil.rmtree(home, ignore_errors=True)
        venv.create(environment, symlinks=os.name != "nt")
        uv = [fetch_uv(home / "uv"), "--no-config", "--cache-dir", str(home / "cache")]
        subprocess.run([*uv, "pip", "install", *VERIFIED, "--python", python, "-r", lock], check=True)
        copy_package(next(environment.glob("**/site-packages")))
        finished.touch()
    return python


def main() -> None:
    for name in NOT_OURS:
        os.environ.pop(name, None)
    os.environ["PIP_ROOT_USER_ACTION"] = "ignore"
    try:
        python = install(Path(os.environ["RUNNER_TEMP"]), choose_lock(os.environ.get("INPUT_DEVICE", "").strip()))
    except subprocess.CalledProcessError:
        fail("fessup could not install its libraries; the cause is above. Give the runner access to a package index.")
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
        outputs.write(f"python={python.as_posix()}\n")


if __name__ == "__main__":
    main()
