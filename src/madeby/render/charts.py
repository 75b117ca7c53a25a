"""Geometry for the page's SVG charts. A strict CSP allows no inline styles, so none is CSS."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from madeby.render.passages import Stretch, Tone
from madeby.report import Evidence


class Gauge(NamedTuple):
    """In percent of the width."""

    low: float
    high: float
    value: float


def strip_paths(stretches: Sequence[Stretch]) -> dict[Tone, str]:
    """A bar a sentence and a path a tone, in a box as wide as the text is long and 100 high."""
    bars: defaultdict[Tone, list[str]] = defaultdict(list)
    for stretch in stretches:
        if stretch.probability is not None:
            top = min(97, round(100 * (1 - stretch.probability)))
            bars[stretch.tone or "human"].append(f"M{stretch.start} 100V{top}H{stretch.end}V100z")
    return {tone: "".join(path) for tone, path in bars.items()}


def gauge(item: Evidence) -> Gauge | None:
    """The value beside the band that holds the middle 90% of human work."""
    low, high = item.human_range or (0, 0)
    if item.value is not None and low < high:
        return Gauge(25, 75, _on_track(25 + 50 * (item.value - low) / (high - low)))
    if item.human_percentile is not None:
        return Gauge(5, 95, _on_track(item.human_percentile))
    return None


def _on_track(position: float) -> float:
    return round(max(2, min(98, position)), 1)
