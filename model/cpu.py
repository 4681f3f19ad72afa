"""Runs the exported graphs in ONNX Runtime."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import onnxruntime
from safetensors.numpy import load

from fessup.model.kinds import Task
from fessup.model.runner import Batch, Outputs
from fessup.model.weights_folder import TENSORS, graph_file

MOST_THREADS = 16


class CpuRunner:
    batch_tokens = 512

    def __init__(self, files: dict[str, bytes]) -> None:
        onnxruntime.disable_telemetry_events()
        self._files = {name: content for name, content in files.items() if name != TENSORS}
        self._tensors = load(files[TENSORS])
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}

    def run(self, network: str, task: Task, batches: Iterable[Batch]) -> Iterator[Outputs]:
        session = self._session(network, task)
        # One batch to a core scales better than splitting each small product among the cores.
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
            yield from pool.map(lambda batch: Outputs(*session.run(None, batch._asdict())), batches)

    def _session(self, network: str, task: Task) -> onnxruntime.InferenceSession:
        name = graph_file(network, task)
        if name not in self._sessions:
            graph = self._files[name]
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            # A plan is kept for each shape of batch, and few shapes recur.
            options.enable_mem_pattern = False
            # The further levels take longer to apply than they save.
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
            options.log_severity_level = 3
            used = [tensor for tensor in self._tensors if f"<{tensor}>".encode() in graph]
            values = [onnxruntime.OrtValue.ortvalue_from_numpy(self._tensors[tensor]) for tensor in used]
            options.add_external_initializers([f"<{tensor}>" for tensor in used], values)
            self._sessions[name] = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        return self._sessions[name]
