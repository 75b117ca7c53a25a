"""Exact p-values for a text and its windows. All are natural logarithms: they get very small."""

import math
from typing import NamedTuple

import numpy as np

from madeby.watermark.coins import Coins

_SHORTEST_WINDOW = 16
_STEPS_PER_WINDOW = 4


class Window(NamedTuple):
    log_p: float
    """Corrected for `tests`."""
    tests: int
    start: int
    end: int
    heads: int
    flips: int


def log_tail(heads: int, flips: int, chance: float) -> float:
    """The binomial chance of at least this many heads."""
    ways = math.lgamma(flips + 1) - math.lgamma(heads + 1) - math.lgamma(flips - heads + 1)
    exactly = ways + heads * math.log(chance) + (flips - heads) * math.log1p(-chance)
    more = np.arange(heads, flips)
    relative = np.cumsum(np.log((flips - more) / (more + 1) * (chance / (1 - chance))))
    top = float(relative.max(initial=0))
    return min(0.0, exactly + top + math.log(math.exp(-top) + np.exp(relative - top).sum()))


def strongest_window(coins: Coins) -> Window:
    """Try the whole text and windows of 16, 32, 64... tokens, with Bonferroni's correction.

    Every length gets an equal share of the error, which its windows divide among them. So the
    many short windows cost the test of the whole text very little.
    """
    lengths = [_SHORTEST_WINDOW]
    while lengths[-1] < coins.tokens:
        lengths.append(2 * lengths[-1])
    return min(_strongest_of_length(coins, length, len(lengths)) for length in lengths)


def _strongest_of_length(coins: Coins, length: int, lengths: int) -> Window:
    step = length // _STEPS_PER_WINDOW
    count = max(0, math.ceil((coins.tokens - length) / step)) + 1
    # A flip counts in the run of windows that hold it but not the same coin's previous flip.
    stop = np.minimum(coins.position // step + 1, count)
    first = np.minimum(np.maximum(coins.last_seen, coins.position - length) // step + 1, stop)
    heads, flips = (
        np.cumsum(np.bincount(first, weights, count + 1) - np.bincount(stop, weights, count + 1))
        for weights in (coins.heads, None)
    )
    # The z-score only nominates a window. Its p-value is exact.
    best = int(np.argmax(((heads - coins.chance * flips) / np.sqrt(np.maximum(flips, 1)))[:count]))
    tests, start, tally = lengths * count, best * step, (int(heads[best]), int(flips[best]))
    log_p = log_tail(*tally, coins.chance) + math.log(tests)
    return Window(log_p, tests, start, min(start + length, coins.tokens), *tally)
