"""Turn a Llama checkpoint's safetensors into an int8 ONNX graph, without PyTorch."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the checkpoint's bfloat16)
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper
from safetensors import safe_open

from madeby.models.graph import CONTRIB, GraphBuilder

MAX_TOKENS = 1024


class _Builder(GraphBuilder):
    def __init__(self, checkpoint: Any, config: dict[str, Any]) -> None:
        super().__init__()
        self.checkpoint = checkpoint
        self.config = config
        head_size = config["hidden_size"] // config["num_attention_heads"]
        frequencies = config["rope_theta"] ** (-np.arange(0, head_size, 2) / head_size)
        angles = np.outer(np.arange(MAX_TOKENS), frequencies)
        self.rotation = [self.constant(f(angles).astype(np.float32)) for f in (np.cos, np.sin)]
        length = self.op("Cast", self.op("Shape", "ids", start=1), to=TensorProto.INT32)
        self.lengths = [
            self.op("Sub", length, self.constant(np.array([1], np.int32))),
            self.op("Squeeze", length),
        ]

    def weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self.checkpoint.get_tensor(f"model.{name}.weight"), np.float32)

    def norm(self, x: str, name: str) -> str:
        scale = self.constant(self.weight(name))
        epsilon = self.config["rms_norm_eps"]
        return self.op("SimplifiedLayerNormalization", x, scale, axis=-1, epsilon=epsilon)

    def attention(self, x: str, layer: str) -> str:
        packed = np.concatenate([self.weight(f"{layer}.self_attn.{p}_proj") for p in "qkv"])
        (qkv,) = self.linear(self.norm(x, f"{layer}.input_layernorm"), packed)
        attended = f"{layer}.attended"
        self.nodes.append(
            helper.make_node(
                "GroupQueryAttention",
                [qkv, "", "", "", "", *self.lengths, *self.rotation],
                [attended, f"{layer}.keys", f"{layer}.values"],
                domain=CONTRIB,
                num_heads=self.config["num_attention_heads"],
                kv_num_heads=self.config["num_key_value_heads"],
                do_rotary=1,
            )
        )
        return self.linear(attended, self.weight(f"{layer}.self_attn.o_proj"))[0]

    def feed_forward(self, x: str, layer: str) -> str:
        gate, up = self.linear(
            self.norm(x, f"{layer}.post_attention_layernorm"),
            self.weight(f"{layer}.mlp.gate_proj"),
            self.weight(f"{layer}.mlp.up_proj"),
        )
        active = self.op("Mul", self.op("QuickGelu", gate, alpha=1.0, domain=CONTRIB), up)
        return self.linear(active, self.weight(f"{layer}.mlp.down_proj"))[0]


def build(weights: Path, config_file: Path, layers: Sequence[int] | None) -> onnx.ModelProto:
    """The graph from `ids` [1, tokens] to the states after `layers`, or to logits for None."""
    config = json.loads(config_file.read_text(encoding="utf-8"))
    with safe_open(weights, "numpy") as checkpoint:
        graph = _Builder(checkpoint, config)
        embeddings = graph.weight("embed_tokens")
        x = graph.op("Gather", graph.constant(embeddings.astype(np.float16)), "ids")
        states = [graph.op("Cast", x, to=TensorProto.FLOAT)]
        for index in range(max(layers) if layers else config["num_hidden_layers"]):
            x = graph.op("Add", states[-1], graph.attention(states[-1], f"layers.{index}"))
            states.append(graph.op("Add", x, graph.feed_forward(x, f"layers.{index}")))
        if layers:
            unit = graph.constant(np.ones(config["hidden_size"], np.float32))
            normed = [graph.op("SimplifiedLayerNormalization", states[n], unit) for n in layers]
            graph.op("Concat", *normed, output="out", axis=-1)
        else:
            (logits,) = graph.linear(graph.norm(states[-1], "norm"), embeddings)
            graph.op("Identity", logits, output="out")
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"])
    return graph.finish(ids, outputs=("out",))
