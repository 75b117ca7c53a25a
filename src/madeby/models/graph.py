"""Write ONNX graphs with int8 matrix products, straight from a checkpoint's arrays."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

CONTRIB = "com.microsoft"
# AVX2 sums two uint8 x int8 products in 16 bits; seven-bit weights cannot overflow that.
WEIGHT_RANGE = 63


class GraphBuilder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.last_axis = self.constant(np.array([-1]))

    def constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def linear(self, x: str, *matrices: NDArray[np.float32]) -> list[str]:
        # ONNX Runtime quantises a whole tensor on one scale, and a few tokens' activations are a
        # thousand times the rest, so each token is brought to [-1, 1] first.
        peak = self.op("ReduceMax", self.op("Abs", x), self.last_axis)
        scaled = self.op("Div", x, peak)
        products = []
        for matrix in matrices:
            step = np.abs(matrix).max(axis=1).clip(min=1e-20) / WEIGHT_RANGE
            quantised = self.constant(np.rint(matrix / step[:, None]).astype(np.int8).T)
            product = self.op(
                "DynamicQuantizeMatMul", scaled, quantised, self.constant(step), domain=CONTRIB
            )
            products.append(self.op("Mul", product, peak))
        return products

    def finish(self, *inputs: onnx.ValueInfoProto, outputs: tuple[str, ...]) -> onnx.ModelProto:
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        return helper.make_model(
            helper.make_graph(self.nodes, "madeby", inputs, results, self.constants),
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(CONTRIB, 1)],
            ir_version=9,
        )
