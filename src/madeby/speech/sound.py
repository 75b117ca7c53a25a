"""Sound as everything here expects it: 16 kHz, one channel, 16 bits."""

import numpy as np
from numpy.typing import NDArray

from madeby.models.head import Floats

RATE = 16_000
Samples = NDArray[np.int16]


def as_floats(samples: Samples) -> Floats:
    return samples.astype(np.float32) / np.float32(2**15)


def power_spectra(frames: Floats) -> Floats:
    """A row of frequencies for each row of samples."""
    taper = np.hanning(frames.shape[1] + 1)[:-1].astype(np.float32)
    power: Floats = np.abs(np.fft.rfft(frames * taper)) ** 2
    return power
