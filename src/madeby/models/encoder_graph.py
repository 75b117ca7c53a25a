"""The blocks of a pre-norm transformer encoder, as DINOv2 and Whisper both use them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from madeby.models.graph import CONTRIB, GraphBuilder


class BlockNames(NamedTuple):
    """Where a checkpoint keeps a block's weights."""

    attention_norm: str
    query: str
    key: str
    value: str
    attention_out: str
    feed_forward_norm: str
    expand: str
    contract: str
    gains: tuple[str, str] | None = None


class EncoderBuilder(GraphBuilder):
    def __init__(self, checkpoint: Any, width: int, heads: int, epsilon: float) -> None:
        super().__init__()
        self._checkpoint, self._heads, self._epsilon = checkpoint, heads, epsilon
        self._unit = self.constant(np.ones(width, np.float32))

    def tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._checkpoint.get_tensor(name), np.float32)

    def parameters(self, name: str) -> tuple[str, str]:
        weight, bias = (self.constant(self.tensor(f"{name}.{part}")) for part in ("weight", "bias"))
        return weight, bias

    def block(self, x: str, prefix: str, names: BlockNames) -> str:
        first_gain, second_gain = [prefix + gain for gain in names.gains or ()] or (None, None)
        normed = self._norm(x, *self.parameters(prefix + names.attention_norm))
        parts = [prefix + name for name in (names.query, names.key, names.value)]
        qkv = self.linear(normed, *(self.tensor(f"{part}.weight") for part in parts))
        bias = self.constant(np.concatenate([self._bias(part) for part in parts]))
        attended = self.op("MultiHeadAttention", *qkv, bias, domain=CONTRIB, num_heads=self._heads)
        x = self.op("Add", x, self._dense(attended, prefix + names.attention_out, first_gain))
        normed = self._norm(x, *self.parameters(prefix + names.feed_forward_norm))
        active = self.op("Gelu", self._dense(normed, prefix + names.expand), domain=CONTRIB)
        return self.op("Add", x, self._dense(active, prefix + names.contract, second_gain))

    def states(self, layers: list[str]) -> None:
        """The graph's output: each token's states after these layers, side by side."""
        self.op("Concat", *(self._norm(x, self._unit) for x in layers), output="out", axis=-1)

    def _norm(self, x: str, *parameters: str) -> str:
        return self.op("LayerNormalization", x, *parameters, axis=-1, epsilon=self._epsilon)

    def _dense(self, x: str, name: str, gain: str | None = None) -> str:
        weight, bias = self.tensor(f"{name}.weight"), self._bias(name)
        if gain:
            weight, bias = weight * self.tensor(gain)[:, None], bias * self.tensor(gain)
        return self.op("Add", self.linear(x, weight)[0], self.constant(bias))

    def _bias(self, name: str) -> NDArray[np.float32]:
        if f"{name}.bias" in self._checkpoint.keys():  # noqa: SIM118 - not a dictionary
            return self.tensor(f"{name}.bias")
        return np.zeros(len(self.tensor(f"{name}.weight")), np.float32)
