"""SynthID-Text's tournament sampling (Dathathri et al., 2024), as transformers hashes it."""

import numpy as np
from numpy.typing import NDArray

from madeby.watermark.coins import Coins, continuations, ngrams, previous_occurrence, wrapped
from madeby.watermark.draws import Draws
from madeby.watermark.key import SynthIDSettings

_MULTIPLIER = 6364136223846793005


class SynthID:
    """An n-gram looks up one random bit, its g-value, for each layer; the model favours ones."""

    def __init__(self, settings: SynthIDSettings, draws: Draws) -> None:
        self._settings = settings
        self._layers = wrapped(*settings.keys)
        self._table = draws.bits(settings.sampling_table_seed, settings.sampling_table_size)
        self._chance = float(self._table.mean())

    def coins(self, ids: NDArray[np.int64]) -> Coins:
        grams = ngrams(ids, self._settings.ngram_len)
        rows = np.flatnonzero(self._is_new(grams[:, :-1]))
        # The table is small, so unrelated n-grams share cells: the cell is the coin.
        cells = self._cells(grams[rows]).ravel()
        position = np.repeat(rows + self._settings.ngram_len - 1, len(self._layers))
        return Coins(len(ids), position, cells, self._table[cells], self._chance)

    def mark(self, ids: NDArray[np.int64], prompt_length: int, scores: NDArray[np.float32]) -> None:
        """Run the tournament, in place, on the scores of the token that follows `ids`."""
        width = self._settings.ngram_len - 1
        written = np.pad(ids[prompt_length:], (width, 0))
        contexts = ngrams(written[-(self._settings.context_history_size + width) :], width)
        if not self._is_new(contexts)[-1]:
            return
        tokens = np.flatnonzero(scores > -np.inf)
        probabilities = np.exp(scores[tokens] - scores.max(), dtype=np.float64)
        probabilities /= probabilities.sum()
        for g_values in self._table[self._cells(continuations(contexts[-1], tokens))].T:
            # The share of zeros is summed, not taken from 1, so that rounding cannot go negative.
            probabilities *= g_values + probabilities[~g_values].sum() / probabilities.sum()
        with np.errstate(divide="ignore"):
            scores[tokens] = np.log(probabilities)

    def _is_new(self, contexts: NDArray[np.int64]) -> NDArray[np.bool_]:
        """The model leaves a token unmarked when it has lately met the same context."""
        previous = previous_occurrence(_hash(contexts))
        distance = np.arange(len(contexts)) - previous
        return (previous < 0) | (distance > self._settings.context_history_size)

    def _cells(self, grams: NDArray[np.int64]) -> NDArray[np.int64]:
        mixed: NDArray[np.int64] = (_hash(grams)[:, None] + self._layers) * _MULTIPLIER + 1
        return mixed % len(self._table)


def _hash(grams: NDArray[np.int64]) -> NDArray[np.int64]:
    hashed = np.ones(len(grams), dtype=np.int64)
    for column in grams.T:
        hashed = (hashed + column) * _MULTIPLIER + 1
    return hashed
