"""Reset a model's thresholds from human work alone. Needs NumPy alone."""

from collections.abc import Iterator, Sequence

from madeby.errors import UsageError
from madeby.models.calibration import ANY_SIZE, Band, Calibration, Scored, bands_by_size

MIN_HUMANS = 30
_SIZE_MARGIN = 1.25


def recalibrate(base: Calibration, humans: Sequence[Scored]) -> Calibration:
    """The new scores stand for the sizes that they cover, and `base` for all others."""
    if len(humans) < MIN_HUMANS:
        raise UsageError(
            f"Calibration needs {MIN_HUMANS} human works that can be scored; found {len(humans)}."
        )
    sizes = [human.size for human in humans]
    low, high = min(sizes) / _SIZE_MARGIN, max(sizes) * _SIZE_MARGIN or ANY_SIZE
    own = [
        band.model_copy(update={"low": max(band.low, low), "high": min(band.high, high)})
        for band in bands_by_size(humans, smallest=round(2 / base.default_rate))
    ]
    supported = max(1 / (band.count + 1) for band in own)
    # A sample too small for the usual rate may raise the bar, but must not lower it.
    kept = base.bands if supported > base.default_rate else list(_outside(base.bands, low, high))
    rate = max(base.default_rate, supported)
    return base.model_copy(update={"bands": own + kept, "default_rate": rate})


def _outside(bands: Sequence[Band], low: float, high: float) -> Iterator[Band]:
    for band in bands:
        if band.low < low:
            yield band.model_copy(update={"high": min(band.high, low)})
        if band.high > high:
            yield band.model_copy(update={"low": max(band.low, high)})
