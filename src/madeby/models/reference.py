"""Where a measured value falls among human work."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

_PREFIX = "reference."
_PERCENTILES = np.arange(101)


class Placed(TypedDict):
    """Fields of an `Evidence`."""

    value: float
    human_percentile: float
    human_range: tuple[float, float]


def reference_weights(values: Mapping[str, Sequence[float]]) -> dict[str, NDArray[Any]]:
    return {_PREFIX + signal: np.percentile(seen, _PERCENTILES) for signal, seen in values.items()}


def place(weights: Mapping[str, NDArray[Any]], signal: str, value: float) -> Placed:
    quantiles = weights[_PREFIX + signal]
    # Many human texts share a value such as 0; it stands in the middle of them.
    rank = (np.sum(quantiles < value) + np.sum(quantiles <= value)) / 2
    return Placed(
        value=value,
        human_percentile=round(100 * float(rank) / len(quantiles), 1),
        human_range=(float(quantiles[5]), float(quantiles[95])),
    )


def comparison(placed: Placed, lower: str, higher: str, others: str) -> str:
    """A sentence that starts with `lower` or `higher`."""
    percentile = placed["human_percentile"]
    beyond = min(max(percentile, 100 - percentile), 99)
    return f"{lower if percentile < 50 else higher} than in {beyond:.0f}% of {others}."
