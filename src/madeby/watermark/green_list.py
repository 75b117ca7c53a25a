"""Green lists (Kirchenbauer et al., 2023), as transformers draws them."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from madeby.watermark.coins import Coins, continuations, ngrams, wrapped
from madeby.watermark.draws import Draws
from madeby.watermark.key import GreenListSettings

_SELFHASH_TABLE_SIZE = 1_000_003
_SELFHASH_CANDIDATES = 40


class GreenList:
    """A token's context seeds a shuffle of the vocabulary; the model favours the first part."""

    def __init__(self, settings: GreenListSettings, vocab_size: int, draws: Draws) -> None:
        self._settings = settings
        self._vocab_size = vocab_size
        self._green_size = int(vocab_size * settings.greenlist_ratio)
        self._draws = draws
        self._selfhash = settings.scheme == "selfhash"
        self._ngram_length = settings.context_width + (not self._selfhash)
        if self._selfhash:
            self._table = draws.shuffled(settings.hashing_key, _SELFHASH_TABLE_SIZE, vocab_size) + 1

    def coins(self, ids: NDArray[np.int64]) -> Coins:
        grams = ngrams(ids, self._ngram_length)
        # A tokenizer may know tokens that the model cannot write.
        known = np.flatnonzero((grams < self._vocab_size).all(axis=1))
        identity, green = self._flip(grams[known])
        position = known + self._ngram_length - 1
        return Coins(len(ids), position, identity, green, self._green_size / self._vocab_size)

    def mark(self, ids: NDArray[np.int64], prompt_length: int, scores: NDArray[np.float32]) -> None:
        """Bias, in place, the scores of the token that follows `ids`."""
        if len(ids) < self._settings.context_width:
            return
        tokens = np.flatnonzero(scores > -np.inf)
        if self._selfhash:
            tokens = tokens[np.argsort(-scores[tokens])[:_SELFHASH_CANDIDATES]]
        _, green = self._flip(continuations(ids[len(ids) - self._ngram_length + 1 :], tokens))
        scores[tokens[green]] += self._settings.bias

    def _flip(self, grams: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        # Different n-grams often share a seed, so a coin is a seed and a token, not an n-gram.
        rows_by_seed = defaultdict(list)
        for row, seed in enumerate(self._seeds(grams)):
            rows_by_seed[seed].append(row)
        identity, green = grams[:, -1].copy(), np.empty(len(grams), dtype=bool)
        tokens = identity.tolist()
        for number, (seed, rows) in enumerate(rows_by_seed.items()):
            items = [tokens[row] for row in rows]
            picked = self._draws.picks(seed, self._vocab_size, self._green_size, items)
            for row, is_green in zip(rows, picked, strict=True):
                green[row] = is_green
                identity[row] += number * self._vocab_size
        return identity, green

    def _seeds(self, grams: NDArray[np.int64]) -> list[int]:
        secret = self._settings.hashing_key
        if self._selfhash:
            hashed = self._table[grams]
            seeds = (wrapped(secret) * hashed * hashed[:, -1:]).min(axis=1).tolist()
        else:
            # Whatever the context width, transformers hashes only the last token.
            seeds = [secret * token for token in grams[:, -2].tolist()]
        return [self._draws.stream(seed % (2**64 - 1)) for seed in seeds]
