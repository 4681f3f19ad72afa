"""Runs the torch modules, on the same 8-bit tensors that the processor uses."""

from collections.abc import Iterable, Iterator
from typing import Any

import torch
from safetensors.torch import load

from fessup.model.kinds import Task
from fessup.model.network import Network
from fessup.model.runner import Batch, Outputs
from fessup.model.weights_folder import SCALE, TENSORS, TRANSPOSED


def load_networks(files: dict[str, bytes], shapes: dict[str, dict[str, Any]]) -> dict[str, Network]:
    tensors = load(files[TENSORS])
    networks = {name: Network(**shape).eval() for name, shape in shapes.items()}
    for name, network in networks.items():
        network.load_state_dict({key: _dequantised(tensors, f"{name}.{key}") for key in network.state_dict()})
    return networks


def _dequantised(tensors: dict[str, torch.Tensor], name: str) -> torch.Tensor:
    if name + TRANSPOSED in tensors:
        return _dequantised(tensors, name + TRANSPOSED).T
    return tensors[name] * tensors[name + SCALE] if name + SCALE in tensors else tensors[name]


class TorchRunner:
    batch_tokens = 65_536

    def __init__(self, networks: dict[str, Network], device: str) -> None:
        self._networks = {name: network.to(device, torch.float16) for name, network in networks.items()}
        self._device = device

    def run(self, network: str, task: Task, batches: Iterable[Batch]) -> Iterator[Outputs]:
        module = self._networks[network]
        # Reading a result waits for the GPU, so every batch is queued before the first is read.
        with torch.inference_mode():
            queued = [module(task, *(torch.from_numpy(part).to(self._device) for part in batch)) for batch in batches]
        return (Outputs(logits.cpu().numpy(), attention.cpu().numpy()) for logits, attention in queued)
