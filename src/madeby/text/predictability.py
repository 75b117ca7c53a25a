"""Statistics from the probabilities of two language models. Costly, so only shown on request."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from madeby.models.language_model import BASE, INSTRUCT, LanguageModel
from madeby.text.windows import Window

MAX_WINDOWS = 4
SIGNALS = ("perplexity", "surprise_burstiness", "curvature", "binoculars")


@cache
def model_pair() -> tuple[LanguageModel, LanguageModel]:
    return LanguageModel(BASE), LanguageModel(INSTRUCT)


def sample(windows: Sequence[Window]) -> list[Window]:
    """At most `MAX_WINDOWS`, evenly through the text."""
    count = min(len(windows), MAX_WINDOWS)
    return [windows[(2 * i + 1) * len(windows) // (2 * count)] for i in range(count)]


def measure(window: Window) -> dict[str, float]:
    base, instruct = (_log_softmax(model(window.tokens)[:-1]) for model in model_pair())
    return statistics(base, instruct, window)


def statistics(
    base: NDArray[np.float32], instruct: NDArray[np.float32], window: Window
) -> dict[str, float]:
    """`base` and `instruct` hold log-probabilities over the vocabulary, a row for each token."""
    written = (np.arange(len(window.tokens)), window.tokens)
    surprise = -base[written]
    lengths = np.array(window.sentence_lengths)
    by_sentence = np.add.reduceat(surprise, lengths.cumsum() - lengths) / lengths
    # Fast-DetectGPT: the mean and variance of the instruct model's score, had base written.
    weighted = np.exp(base) * instruct
    expected = weighted.sum(axis=1)
    variance = np.einsum("tv,tv->t", weighted, instruct) - expected**2
    curvature = (instruct[written] - expected).sum() / np.sqrt(variance.sum())
    binoculars = instruct[written].sum() / expected.sum()
    values = np.exp(surprise.mean()), by_sentence.std(), curvature, binoculars
    return dict(zip(SIGNALS, map(float, values), strict=True))


def _log_softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    logits -= logits.max(axis=1, keepdims=True)
    logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
    return logits
