"""The first layers of Whisper's encoder on ONNX Runtime: the states of a stretch of speech."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from madeby.models.cache import is_cached
from madeby.models.head import Floats
from madeby.models.hub import PublicModel
from madeby.models.pooling import pool
from madeby.models.runtime import open_graph
from madeby.speech.sound import RATE, Samples, as_floats, power_spectra

if TYPE_CHECKING:
    import onnx

WHISPER = PublicModel(
    "openai/whisper-base",
    "e37978b90ca9030d5170a5c07aadb050351a65bb",
    {"model.safetensors": "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"},
)
SOURCES = (WHISPER,)
LAYERS = (1, 2, 3)
_WIDTH = 512
FEATURE_SIZE = 2 * _WIDTH * len(LAYERS)
GRAPH_NAME = f"{WHISPER.name}.{'-'.join(map(str, LAYERS))}.v1.onnx"
WINDOW_SECONDS = 2
_BANDS, _FFT, _HOP = 80, 400, 160
_LOUDNESS = 0.05


def ready() -> bool:
    return is_cached(GRAPH_NAME)


def prepare() -> None:
    open_graph(GRAPH_NAME, _build)


def windows_of(speech: Samples) -> list[Samples]:
    return np.array_split(speech, max(1, round(len(speech) / RATE / WINDOW_SECONDS)))


def features_of(window: Samples) -> Floats:
    return pool(open_graph(GRAPH_NAME, _build).run(None, {"mel": log_mel(window)[None]})[0][0])


def log_mel(window: Samples) -> Floats:
    """Whisper's input, at one loudness: how loud a recording is says nothing of its maker."""
    sound = as_floats(window)
    sound *= _LOUDNESS / (sound.std() + 1e-6)
    frames = sliding_window_view(np.pad(sound, _FFT // 2, "reflect"), _FFT)[::_HOP][:-1]
    levels = np.log10(np.maximum(_mel_filters() @ power_spectra(frames).T, 1e-10))
    scaled: Floats = (np.maximum(levels, levels.max() - 8) + 4) / 4
    return scaled


@cache
def _mel_filters() -> Floats:
    """Slaney's scale: 15 even steps up to 1 kHz, then 27 for each factor of 6.4."""
    mels = np.linspace(0, 15 + 27 * np.log(RATE / 2000) / np.log(6.4), _BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * 6.4 ** ((mels - 15) / 27))
    hertz = np.fft.rfftfreq(_FFT, 1 / RATE)
    triangles = [
        np.interp(hertz, e, [0, 2 / (e[2] - e[0]), 0]) for e in sliding_window_view(edges, 3)
    ]
    return np.array(triangles, np.float32)


def _build() -> "onnx.ModelProto":
    from onnx import TensorProto, helper
    from safetensors import safe_open

    from madeby.models.encoder_graph import BlockNames, EncoderBuilder
    from madeby.models.graph import CONTRIB

    names = BlockNames(
        *("self_attn_layer_norm", "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
        *("self_attn.out_proj", "final_layer_norm", "fc1", "fc2"),
    )
    with safe_open(WHISPER.fetch("model.safetensors"), "numpy") as checkpoint:
        graph = EncoderBuilder(checkpoint, _WIDTH, heads=8, epsilon=1e-5)
        x = "mel"
        for stride in (1, 2):
            kernel = graph.parameters(f"model.encoder.conv{stride}")
            x = graph.op("Conv", x, *kernel, pads=[1, 1], strides=[stride])
            x = graph.op("Gelu", x, domain=CONTRIB)
        positions = graph.constant(graph.tensor("model.encoder.embed_positions.weight"))
        length = graph.op("Shape", x, start=2)
        positions = graph.op("Slice", positions, graph.constant(np.array([0])), length)
        states = [graph.op("Add", graph.op("Transpose", x, perm=[0, 2, 1]), positions)]
        for index in range(max(LAYERS)):
            states.append(graph.block(states[-1], f"model.encoder.layers.{index}.", names))
        graph.states([states[layer] for layer in LAYERS])
    mel = helper.make_tensor_value_info("mel", TensorProto.FLOAT, [1, _BANDS, "frames"])
    return graph.finish(mel, outputs=("out",))
