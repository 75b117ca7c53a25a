"""DINOv2 on ONNX Runtime: the states of a picture's patches."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from madeby.image.sample import GRID, VIEW_SIDE
from madeby.models.cache import is_cached
from madeby.models.head import Floats
from madeby.models.hub import PublicModel
from madeby.models.runtime import open_graph

if TYPE_CHECKING:
    import onnx

DINO = PublicModel(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    {"model.safetensors": "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
)
SOURCES = (DINO,)
LAYERS = (3, 6, 9)
_WIDTH = 384
FEATURE_SIZE = 2 * _WIDTH * len(LAYERS)
GRAPH_NAME = f"{DINO.name}.{VIEW_SIDE}.{'-'.join(map(str, LAYERS))}.v1.onnx"
_MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
_DEVIATION = 255 * np.array([0.229, 0.224, 0.225], np.float32)


def ready() -> bool:
    return is_cached(GRAPH_NAME)


def prepare() -> None:
    open_graph(GRAPH_NAME, _build)


def patch_states(view: NDArray[np.uint8]) -> Floats:
    """A row for each patch, in reading order."""
    side = VIEW_SIDE // GRID
    grid = ((view - _MEAN) / _DEVIATION).reshape(GRID, side, GRID, side, 3)
    patches = grid.transpose(0, 2, 4, 1, 3).reshape(1, GRID**2, -1)
    states: Floats = open_graph(GRAPH_NAME, _build).run(None, {"patches": patches})[0][0, 1:]
    return states


def _build() -> "onnx.ModelProto":
    from onnx import TensorProto, helper
    from safetensors import safe_open

    from madeby.models.encoder_graph import BlockNames, EncoderBuilder

    names = BlockNames(
        "norm1",
        *("attention.attention.query", "attention.attention.key", "attention.attention.value"),
        *("attention.output.dense", "norm2", "mlp.fc1", "mlp.fc2"),
        gains=("layer_scale1.lambda1", "layer_scale2.lambda1"),
    )
    with safe_open(DINO.fetch("model.safetensors"), "numpy") as checkpoint:
        graph = EncoderBuilder(checkpoint, _WIDTH, heads=6, epsilon=1e-6)
        projection = "embeddings.patch_embeddings.projection"
        matrix = graph.tensor(f"{projection}.weight").reshape(_WIDTH, -1).T
        positions = graph.tensor("embeddings.position_embeddings")
        added = _resized(positions[0, 1:]) + graph.tensor(f"{projection}.bias")
        x = graph.op(
            "Add", graph.op("MatMul", "patches", graph.constant(matrix)), graph.constant(added)
        )
        first = graph.constant(graph.tensor("embeddings.cls_token") + positions[:, :1])
        states = [graph.op("Concat", first, x, axis=1)]
        for index in range(max(LAYERS)):
            states.append(graph.block(states[-1], f"encoder.layer.{index}.", names))
        graph.states([states[layer] for layer in LAYERS])
    patches = helper.make_tensor_value_info("patches", TensorProto.FLOAT, [1, GRID**2, len(matrix)])
    return graph.finish(patches, outputs=("out",))


def _resized(positions: Floats) -> Floats:
    """The checkpoint's position embeddings are for a finer grid."""
    side = round(len(positions) ** 0.5)
    planes = (Image.fromarray(plane) for plane in positions.T.reshape(-1, side, side))
    small = [np.asarray(plane.resize((GRID, GRID), Image.Resampling.BICUBIC)) for plane in planes]
    return np.stack(small, axis=-1).reshape(GRID**2, -1)
