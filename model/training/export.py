"""Writes trained networks as 8-bit tensors, and as ONNX graphs that read those tensors."""

import io
import warnings
from typing import Any

import numpy
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import save
from tokenizers import Tokenizer

from fessup.model.inputs import CLS, SEP, TRAITS
from fessup.model.kinds import KINDS, Task
from fessup.model.network import Network
from fessup.model.training.folding import folded
from fessup.model.weights_folder import SCALE, TENSORS, TOKENIZER, TRANSPOSED, graph_file

Tensors = dict[str, NDArray[Any]]

OPSET = 20
LEAST_TO_QUANTISE = 10_000
# Below this size, quantising a product's other side costs more time than the integer product saves.
LEAST_FOR_INTEGER_PRODUCT = 100_000
# Processors without VNNI, as in many hosted runners, add two products in 16 bits: 2 * 255 * 64 still fits.
LARGEST_IN_PRODUCT = 64


def export(tokenizer: Tokenizer, networks: dict[str, Network]) -> dict[str, bytes]:
    """Every file of a model's folder but its manifest."""
    tensors = {key: value for name, network in networks.items() for key, value in _quantise(name, network).items()}
    graphs = {
        graph_file(name, task): _graph(name, network, task, tensors).SerializeToString()
        for name, network in networks.items()
        for task in KINDS
    }
    return {TOKENIZER: tokenizer.to_str().encode(), TENSORS: save(tensors), **graphs}


def _quantise(prefix: str, network: Network) -> Tensors:
    """Each row of a large matrix gets its own scale."""
    linear = {f"{name}.weight" for name, module in network.named_modules() if isinstance(module, torch.nn.Linear)}
    tensors: Tensors = {}
    for key, tensor in network.state_dict().items():
        name, values = f"{prefix}.{key}", tensor.cpu().numpy()
        if values.ndim != 2 or values.size < LEAST_TO_QUANTISE:
            tensors[name] = values
            continue
        is_product = key in linear and values.size >= LEAST_FOR_INTEGER_PRODUCT
        scale = numpy.maximum(abs(values).max(1, keepdims=True), 1e-8) / (LARGEST_IN_PRODUCT if is_product else 127)
        rounded = numpy.rint(values / scale).astype(numpy.int8)
        if is_product:
            name, rounded, scale = name + TRANSPOSED, numpy.ascontiguousarray(rounded.T), scale[:, 0].copy()
        tensors |= {name: rounded, name + SCALE: scale}
    return tensors


class _OneTask(torch.nn.Module):
    def __init__(self, network: Network, task: Task) -> None:
        super().__init__()
        self.network, self.task = network, task

    def forward(self, ids: torch.Tensor, traits: torch.Tensor) -> Any:
        return self.network(self.task, ids, traits)


def _trace(network: Network, task: Task) -> onnx.ModelProto:
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _OneTask(network.cpu(), task).eval(),
            (torch.tensor([[CLS, 9, 8, SEP]] * 2), torch.zeros(2, TRAITS, dtype=torch.int64)),
            buffer,  # type: ignore[arg-type]
            input_names=["ids", "traits"],
            output_names=["logits", "attention"],
            dynamic_axes={"ids": {0: "rows", 1: "tokens"}, "traits": {0: "rows"}},
            opset_version=OPSET,
            # Folding would lose the names that tie the graph to the stored tensors.
            do_constant_folding=False,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def _graph(prefix: str, network: Network, task: Task, tensors: Tensors) -> onnx.ModelProto:
    model = _trace(network, task)
    stored = {one.name: one.name.replace("network", prefix, 1) for one in model.graph.initializer}
    editor = _Editor(tensors)
    integer_weights = {}
    for traced, name in stored.items():
        if name + SCALE in tensors:
            editor.dequantise(editor.tensor(name), editor.tensor(name + SCALE), traced)
        elif name in tensors:
            editor.add("Identity", editor.tensor(name), output=traced)
    for node in model.graph.node:
        if node.op_type == "Transpose" and (name := stored.get(node.input[0], "") + TRANSPOSED) in tensors:
            integer_weights[node.output[0]] = name
        elif node.op_type == "Gather" and (name := stored.get(node.input[0], "")) + SCALE in tensors:
            rows, scales = (editor.add("Gather", editor.tensor(part), node.input[1]) for part in (name, name + SCALE))
            editor.dequantise(rows, scales, node.output[0])
        elif node.op_type == "MatMul" and node.input[1] in integer_weights:
            editor.integer_product(node.input[0], integer_weights[node.input[1]], node.output[0])
        elif node.op_type == "Gemm" and (name := stored[node.input[1]] + TRANSPOSED) in tensors:
            editor.add("Add", editor.integer_product(node.input[0], name), node.input[2], output=node.output[0])
        else:
            node.ClearField("name")
            editor.nodes.append(node)
    nodes, initializers = editor.needed_for([output.name for output in model.graph.output])
    graph = folded(helper.make_graph(nodes, task, model.graph.input, model.graph.output, initializers), OPSET)
    operators = [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=operators, ir_version=model.ir_version)


class _Editor:
    def __init__(self, tensors: Tensors) -> None:
        self.tensors = tensors
        self.nodes: list[onnx.NodeProto] = []
        constants: Tensors = {
            "step": numpy.array(1 / 127, numpy.float32),
            "middle": numpy.array(128, numpy.uint8),
            "last_axis": numpy.array([-1]),
        }
        self.initializers = [numpy_helper.from_array(value, name) for name, value in constants.items()]
        self.quantised: dict[str, tuple[str, str]] = {}

    def add(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"added_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def tensor(self, name: str) -> str:
        """A placeholder that the runner fills from the stored tensor."""
        values = self.tensors[name]
        placeholder = TensorProto(name=f"<{name}>", data_type=helper.np_dtype_to_tensor_dtype(values.dtype))
        placeholder.dims.extend(values.shape)
        placeholder.data_location = TensorProto.EXTERNAL
        placeholder.external_data.add(key="location", value=TENSORS)
        self.initializers.append(placeholder)
        return placeholder.name

    def dequantise(self, integers: str, scales: str, output: str) -> None:
        self.add("Mul", self.add("Cast", integers, to=TensorProto.FLOAT), scales, output=output)

    def needed_for(self, outputs: list[str]) -> tuple[list[onnx.NodeProto], list[onnx.TensorProto]]:
        needed, kept = set(outputs), []
        for node in reversed(self.nodes):
            if needed.intersection(node.output):
                needed.update(node.input)
                kept.append(node)
        return kept[::-1], list({one.name: one for one in self.initializers if one.name in needed}.values())

    def integer_product(self, tokens: str, weight: str, output: str = "") -> str:
        """Each token gets its own scale. One scale for the batch would let a comment's neighbours move its score."""
        if tokens not in self.quantised:
            largest = self.add("ReduceMax", self.add("Abs", tokens), "last_axis")
            self.quantised[tokens] = (
                largest,
                self.add("QuantizeLinear", self.add("Div", tokens, largest), "step", "middle"),
            )
        largest, integers = self.quantised[tokens]
        inputs = (integers, self.tensor(weight), "step", self.tensor(weight + SCALE), "middle")
        return self.add(
            "Mul", self.add("MatMulIntegerToFloat", *inputs, domain="com.microsoft"), largest, output=output
        )
