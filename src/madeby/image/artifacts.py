"""Measures of a picture's finest detail."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from madeby.models.head import Floats

# For each measure, what a low and a high value mean.
MEASURES = {
    "spectrum": ("Fine detail is weaker", "Fine detail is stronger"),
    "noise_residual": ("Smooth areas hold less noise", "Smooth areas hold more noise"),
    "texture_uniformity": ("The texture is less even", "The texture is more even"),
    "edge_consistency": ("Edges are less clean", "Edges are cleaner"),
    "jpeg_history": ("JPEG's blocks show less", "JPEG's blocks show more"),
}
_TILE = 16
_FLOOR = 0.05


def measure(detail: NDArray[np.uint8]) -> Floats:
    """In the order of `MEASURES`."""
    grey = detail.astype(np.float32)
    power, radius = power_spectrum(detail), _radius(len(grey))
    fine, coarse = power[radius > 0.25].mean(), power[(radius > 0.05) & (radius < 0.15)].mean()
    across, down = (np.roll(grey, -1, axis) - grey for axis in (1, 0))
    residual = across - np.roll(across, 1, 1) + down - np.roll(down, 1, 0)
    roughness = np.log(_tile_means(np.abs(residual)) + _FLOOR)
    # The coherence of the structure tensor: 1 where a tile's gradients all share one direction.
    xx, yy, xy = _tile_means(across**2), _tile_means(down**2), _tile_means(across * down)
    coherence = np.hypot(xx - yy, 2 * xy).sum() / ((xx + yy).sum() + _FLOOR)
    steps = np.abs(across).clip(max=12).mean(axis=0) + np.abs(down).clip(max=12).mean(axis=1)
    blocks = np.log((steps[7:-1:8].mean() + _FLOOR) / (steps[:-1].mean() + _FLOOR))
    values = [
        fine - coarse,
        np.quantile(roughness, 0.1),
        1 / (1 + roughness.std()),
        coherence,
        blocks,
    ]
    return np.array(values, np.float32)


def power_spectrum(detail: NDArray[np.uint8]) -> Floats:
    """In decibels, with the lowest frequencies in the middle."""
    taper = np.hanning(len(detail)).astype(np.float32)
    tapered = (detail - detail.mean(dtype=np.float32)) * np.outer(taper, taper)
    amplitude = np.abs(np.fft.fftshift(np.fft.fft2(tapered))) / len(detail)
    decibels: Floats = 20 * np.log10(amplitude + 0.01)
    return decibels


@cache
def _radius(side: int) -> NDArray[np.float64]:
    frequencies = np.fft.fftshift(np.fft.fftfreq(side))
    return np.hypot(frequencies[:, None], frequencies)


def _tile_means(values: Floats) -> Floats:
    tiles = len(values) // _TILE
    means: Floats = values.reshape(tiles, _TILE, tiles, _TILE).mean(axis=(1, 3))
    return means
