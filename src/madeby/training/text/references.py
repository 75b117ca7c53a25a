"""Measure the statistics on human texts, so that a report can place a value among them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from madeby.models.language_model import INSTRUCT, graph_name
from madeby.models.reference import reference_weights
from madeby.text import predictability, style
from madeby.text.windows import Window
from madeby.training.feature_store import FeatureStore, Progress
from madeby.training.text.examples import Example, lot
from madeby.training.text.features import identify

_STYLE_TEXTS = 4000
_PREDICTABILITY_TEXTS = 200
_MIN_WORDS = 100


def statistic_references(
    humans: Sequence[Example], phrases: Sequence[str], progress: Progress
) -> dict[str, NDArray[Any]]:
    chosen = sorted((e for e in humans if e.words >= _MIN_WORDS), key=lambda e: lot(e.id + "usual"))
    values = defaultdict(list)
    for example in chosen[:_STYLE_TEXTS]:
        text = " ".join(example.sentences)
        found = style.locate(phrases, text, [(0, len(text))])
        values["stock_phrases"].append(style.per_thousand_words(len(found), example.words))
        for signal, value in style.measure(example.sentences).items():
            values[signal].append(value)
    signals = predictability.SIGNALS
    store = FeatureStore(f"statistics.{graph_name(INSTRUCT)}", len(signals), identify, _measure)
    windows = (example.windows[0] for example in chosen[:_PREDICTABILITY_TEXTS])
    values.update(
        zip(signals, np.concatenate(store.load(windows, progress)).T.tolist(), strict=True)
    )
    return reference_weights(values)


def _measure(window: Window) -> NDArray[np.float32]:
    return np.array([list(predictability.measure(window).values())], np.float32)
