"""Chooses between the processor and a GPU."""

from importlib.util import find_spec
from shutil import which

from fessup.model.errors import FessupError

DEVICES = ("auto", "cpu", "cuda")


def resolve(device: str) -> str:
    """`cpu` or `cuda`. Importing torch takes seconds, so `auto` first looks for the driver."""
    if device == "cpu" or (device == "auto" and not (which("nvidia-smi") and find_spec("torch"))):
        return "cpu"
    if not find_spec("torch"):
        raise FessupError("device cuda needs torch, which is not installed; install fessup[gpu], or use device cpu")

    import torch

    if torch.cuda.is_available():
        return "cuda"
    if device == "cuda":
        raise FessupError("device cuda was asked for, but torch finds no GPU; use device cpu or auto")
    return "cpu"
