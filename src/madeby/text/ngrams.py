"""Hashed n-grams of tokens, the input of the word-pattern model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

BUCKET_BITS = 21
ORDERS = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def buckets(tokens: Sequence[int]) -> NDArray[np.int32]:
    """For each token, the buckets of the 1- to `ORDERS`-grams that end at it."""
    ids = np.array([0] * (ORDERS - 1) + list(tokens), np.uint64)
    hashed = np.zeros(len(tokens), np.uint64)
    columns = []
    for back in range(ORDERS):
        hashed = (hashed + ids[ORDERS - 1 - back : len(ids) - back] + np.uint64(1)) * _MIXER
        hashed ^= hashed >> np.uint64(29)
        columns.append(hashed * _MIXER >> np.uint64(64 - BUCKET_BITS))
    return np.stack(columns, axis=1).astype(np.int32)
