"""Runs the exported graphs in ONNX Runtime."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import onnxruntime
from safetensors.numpy import load

from fessup.model.kinds import KINDS, Task
from fessup.model.runner import Batch, Outputs
from fessup.model.weights_folder import NETWORKS, TENSORS, graph_file

MOST_THREADS = 16


class CpuRunner:
    batch_tokens = 512

    def __init__(self, files: dict[str, bytes]) -> None:
        onnxruntime.disable_telemetry_events()
        self._tensors = load(files[TENSORS])
        # Building a session releases the GIL, so it goes on while the comments are tokenised.
        builders = ThreadPoolExecutor(len(NETWORKS))
        self._sessions = {
            (network, task): builders.submit(self._session, files[graph_file(network, task)])
            for task in KINDS
            for network in NETWORKS
        }
        builders.shutdown(wait=False)

    def run(self, network: str, task: Task, batches: Iterable[Batch]) -> Iterator[Outputs]:
        session = self._sessions[network, task].result()
        # One batch to a core scales better than splitting each small product among the cores.
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
            yield from pool.map(lambda batch: Outputs(*session.run(None, batch._asdict())), batches)

    def _session(self, graph: bytes) -> onnxruntime.InferenceSession:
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
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
