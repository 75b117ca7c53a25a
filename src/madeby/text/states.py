"""What the language model makes of each sentence: the mean of its tokens' hidden states."""

from functools import cache

import numpy as np

from madeby.models.head import Floats
from madeby.models.language_model import BASE, STATE_LAYERS, LanguageModel
from madeby.text.windows import Window


@cache
def reader() -> LanguageModel:
    return LanguageModel(BASE, STATE_LAYERS)


def sentence_states(window: Window) -> Floats:
    return sentence_means(reader()(window.tokens)[1:], window)


def sentence_means(by_token: Floats, window: Window) -> Floats:
    ends = np.cumsum(window.sentence_lengths)
    return np.stack([rows.mean(axis=0) for rows in np.split(by_token, ends[:-1])])
