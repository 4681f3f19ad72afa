"""Does once, at export, the work on a graph that ONNX Runtime would otherwise do at every start."""

from typing import Any

from onnx import GraphProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator


def folded(graph: GraphProto, opset: int) -> GraphProto:
    """Without the nodes that only rename a value or compute a constant. The stored tensors stay outside the graph."""
    values: dict[str, Any] = {}
    names: dict[str, str] = {}
    by_content: dict[bytes, str] = {}
    nodes = []
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
        if node.op_type == "Identity":
            names[node.output[0]] = node.input[0]
        elif all(name in values for name in node.input):
            known = {name: values[name] for name in node.input}
            outputs: Any = ReferenceEvaluator(node, opsets={"": opset}).run(None, known)
            for name, value in zip(node.output, outputs, strict=True):
                names[name] = by_content.setdefault(numpy_helper.from_array(value).SerializeToString(), name)
                values[name] = value
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    constants = [numpy_helper.from_array(value, name) for name, value in values.items() if name in used]
    return helper.make_graph(nodes, graph.name, graph.input, graph.output, [*graph.initializer, *constants])
