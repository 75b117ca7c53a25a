"""SmolLM2 on ONNX Runtime: hidden states for the classifier, logits for the statistics."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from madeby.models.cache import open_cached
from madeby.models.hub import PublicModel
from madeby.models.runtime import open_graph

if TYPE_CHECKING:
    import onnx

BASE = PublicModel(
    "HuggingFaceTB/SmolLM2-135M",
    "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    {
        "model.safetensors": "80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1",
        "config.json": "1d556eab73b69c7f11f64c557a2f9c6f440bd4c6b89bb2584a6b498c92603843",
        "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
    },
)
INSTRUCT = PublicModel(
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    {
        "model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
        "config.json": "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
    },
)
STATE_LAYERS = (4, 8, 12)
STATE_SIZE = 576 * len(STATE_LAYERS)
START_TOKEN = 0
GRAPH_VERSION = 1


def tokenizer() -> Tokenizer:
    # With a copy of its own, a scan need not load the hub's client.
    name = f"{BASE.name}.tokenizer.json"
    return open_cached(name, lambda: BASE.fetch("tokenizer.json").read_bytes(), _open_tokenizer)


def _open_tokenizer(path: Path) -> Tokenizer:
    loaded = Tokenizer.from_file(str(path))
    loaded.encode_special_tokens = True  # "<|endoftext|>" typed in an essay is just text.
    return loaded


class LanguageModel:
    """Runs one window at a time on one thread, so a result never depends on its batch."""

    def __init__(self, source: PublicModel, layers: Sequence[int] | None = None) -> None:
        def build() -> "onnx.ModelProto":
            from madeby.models import llama_graph

            weights, config = source.fetch("model.safetensors"), source.fetch("config.json")
            return llama_graph.build(weights, config, layers)

        self._session = open_graph(graph_name(source, layers), build)

    def __call__(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """One row for the start token, then one for each of `tokens`."""
        ids = np.array([[START_TOKEN, *tokens]], np.int64)
        rows: NDArray[np.float32] = self._session.run(None, {"ids": ids})[0][0]
        return rows


def graph_name(source: PublicModel, layers: Sequence[int] | None = None) -> str:
    part = "-".join(map(str, layers)) if layers else "logits"
    return f"{source.name}.{part}.v{GRAPH_VERSION}.onnx"
