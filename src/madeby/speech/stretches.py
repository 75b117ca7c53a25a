"""Score a recording by the whole of it or by its most synthetic stretch, whichever says more."""

from typing import NamedTuple

import numpy as np

from madeby.models.head import Floats

_SEARCH_COST = 0.7
_ONE_WINDOW_TRUST = 0.85


class Strongest(NamedTuple):
    score: float
    first: int
    end: int


def strongest(scores: Floats, human_spread: float) -> Strongest:
    """`scores` has one for each window. `human_spread` is their deviation in real speech.

    A long stretch earns no more trust than a clip: one voice on one line errs the same way
    throughout.
    """
    totals = np.concatenate([[0], np.cumsum(scores, dtype=np.float64)])
    found = []
    for length in _lengths(len(scores)):
        means = (totals[length:] - totals[:-length]) / length
        first = int(np.argmax(means))
        # The best of many short stretches is high by chance alone.
        chance = _SEARCH_COST * human_spread * np.sqrt(2 * np.log(len(scores) / length) / length)
        trust = _ONE_WINDOW_TRUST if length == 1 else 1
        found.append(Strongest(float(trust * means[first] - chance), first, first + length))
    return max(found)


def _lengths(count: int) -> list[int]:
    lengths = [1]
    while lengths[-1] < count:
        lengths.append(min(count, lengths[-1] + max(1, lengths[-1] // 2)))
    return lengths
