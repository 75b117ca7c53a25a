"""Figures that describe a detector. Higher scores mean AI. Needs NumPy alone."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_Z_95 = 1.96
_RESAMPLES = 200


class Estimate(NamedTuple):
    """A value and its 95% confidence interval."""

    value: float
    low: float
    high: float


def auroc(human: ArrayLike, ai: ArrayLike) -> float:
    ordered = np.sort(human)
    beaten = np.searchsorted(ordered, ai, "left") + np.searchsorted(ordered, ai, "right")
    return float(np.mean(beaten) / (2 * len(ordered)))


def caught_at(human: ArrayLike, ai: ArrayLike, rate: float = 0.01) -> float:
    """The share of AI above the threshold that at most `rate` of the human work passes."""
    ordered = np.sort(human)
    return float(np.mean(np.asarray(ai) > ordered[-1 - int(rate * len(ordered))]))


def equal_error_rate(human: ArrayLike, ai: ArrayLike) -> float:
    humans, ais = np.sort(human), np.sort(ai)
    thresholds = np.concatenate([humans, ais])
    alarms = 1 - np.searchsorted(humans, thresholds) / len(humans)
    misses = np.searchsorted(ais, thresholds) / len(ais)
    nearest = np.argmin(np.abs(alarms - misses))
    return float(alarms[nearest] + misses[nearest]) / 2


def share(count: int, total: int) -> Estimate:
    """With Wilson's interval."""
    value, spread = count / total, _Z_95**2 / total
    middle = (value + spread / 2) / (1 + spread)
    half = math.sqrt(value * (1 - value) * spread + spread**2 / 4) / (1 + spread)
    return Estimate(value, max(0.0, middle - half), min(1.0, middle + half))


def resampled(
    figure: Callable[[ArrayLike, ArrayLike], float], human: ArrayLike, ai: ArrayLike
) -> Estimate:
    """With a bootstrap interval."""
    rng = np.random.default_rng(0)
    groups = np.asarray(human), np.asarray(ai)
    draws = [figure(*(rng.choice(g, len(g)) for g in groups)) for _ in range(_RESAMPLES)]
    low, high = np.quantile(draws, [0.025, 0.975])
    return Estimate(figure(human, ai), float(low), float(high))
