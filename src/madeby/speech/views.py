"""The player's sound and the spectrogram that the HTML report shows."""

import io

import numpy as np
from PIL import Image, ImageOps

from madeby.embedding import Views, data_uri
from madeby.speech.decode import encode
from madeby.speech.sound import RATE, Samples, as_floats, power_spectra

_COLUMNS, _FFT = 1000, 384
_DECIBELS_SHOWN = 70


def of_sound(samples: Samples) -> Views:
    starts = np.linspace(0, len(samples) - _FFT, _COLUMNS).astype(int)
    power = power_spectra(as_floats(samples[starts[:, None] + np.arange(_FFT)]))
    decibels = 10 * np.log10(power.T[::-1] + 1e-9)
    loudest = max(decibels.max(), -20)
    levels = np.interp(decibels, (loudest - _DECIBELS_SHOWN, loudest), (0, 255)).astype(np.uint8)
    picture = ImageOps.colorize(Image.fromarray(levels), "#10141c", "#ffffff", "#3f7fc4")
    picture.save(spectrogram := io.BytesIO(), "JPEG", quality=80)
    return {
        "seconds": len(samples) / RATE,
        "sound": data_uri("audio/mpeg", encode(samples, "mp3", "libmp3lame", RATE, 24_000)),
        "spectrogram": data_uri("image/jpeg", spectrogram.getvalue()),
    }
