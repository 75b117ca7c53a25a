"""The language model's sentence states for training examples."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from madeby.models.language_model import BASE, STATE_LAYERS, STATE_SIZE, graph_name
from madeby.text.states import sentence_states
from madeby.text.windows import Window
from madeby.training.feature_store import FeatureStore, Progress
from madeby.training.text.examples import Example


def load_states(examples: Sequence[Example], progress: Progress) -> list[NDArray[np.float16]]:
    """For each example, a row for each sentence."""
    store = FeatureStore(graph_name(BASE, STATE_LAYERS), STATE_SIZE, identify, sentence_states)
    states = iter(store.load((w for example in examples for w in example.windows), progress))
    return [np.concatenate([next(states) for _ in example.windows]) for example in examples]


def identify(window: Window) -> bytes:
    return np.array([*window.sentence_lengths, -1, *window.tokens], "<i4").tobytes()
