"""Let neighbouring sentences or seconds inform each other's labels."""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

_LIMIT = 30.0


def smooth(evidence: Sequence[float], switch_chance: float) -> NDArray[np.float64]:
    """The chance of AI at each step of a two-state Markov chain, from each step's log-odds."""

    def pass_on(prior: float, own: float) -> float:
        odds = math.exp(min(max(prior + own, -_LIMIT), _LIMIT))
        stay = 1 - switch_chance
        return math.log((odds * stay + switch_chance) / (odds * switch_chance + stay))

    before = list(accumulate(evidence[:-1], pass_on, initial=0.0))
    after = list(accumulate(evidence[:0:-1], pass_on, initial=0.0))[::-1]
    total = np.clip(np.sum([before, evidence, after], axis=0), -_LIMIT, _LIMIT)
    chances: NDArray[np.float64] = 1 / (1 + np.exp(-total))
    return chances


def runs_of(marked: NDArray[np.bool_]) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
