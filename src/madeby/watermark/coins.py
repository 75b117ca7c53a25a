"""Both schemes, seen as coin flips that the key decides and a marking model steers to heads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray


@dataclass(frozen=True)
class Coins:
    """One entry a flip, in the order of the text."""

    tokens: int
    position: NDArray[np.int64]
    identity: NDArray[np.int64]
    """Flips with one identity always land alike, so a test may count only one of them."""
    heads: NDArray[np.bool_]
    chance: float
    """Of heads, in text written without the key."""

    @cached_property
    def last_seen(self) -> NDArray[np.int64]:
        """The position at which each coin was flipped before, or -1."""
        earlier = previous_occurrence(self.identity)
        return np.where(earlier < 0, -1, self.position[earlier])

    def count(self, start: int, end: int) -> tuple[int, int]:
        """Heads and flips among the distinct coins of a range of tokens."""
        counted = (self.last_seen < start) & (start <= self.position) & (self.position < end)
        return int(self.heads[counted].sum()), int(counted.sum())


def previous_occurrence(values: NDArray[np.int64]) -> NDArray[np.int64]:
    order = np.argsort(values, kind="stable")
    repeats = np.flatnonzero(values[order[1:]] == values[order[:-1]])
    previous = np.full(len(values), -1)
    previous[order[repeats + 1]] = order[repeats]
    return previous


def ngrams(ids: NDArray[np.int64], length: int) -> NDArray[np.int64]:
    if len(ids) < length:
        return np.empty((0, length), dtype=np.int64)
    return sliding_window_view(ids, length)


def continuations(context: NDArray[np.int64], tokens: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.column_stack([np.tile(context, (len(tokens), 1)), tokens])


def wrapped(*values: int) -> NDArray[np.int64]:
    """Both schemes' hashes rely on overflow in signed 64 bits."""
    return np.array([value % 2**64 for value in values], dtype=np.uint64).view(np.int64)
