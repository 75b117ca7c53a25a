"""What rooms, microphones and lines do to speech. Applied to both classes alike."""

import numpy as np
from numpy.typing import NDArray

from madeby.speech.decode import decode, encode
from madeby.speech.sound import RATE, Samples

Sound = NDArray[np.float64]
CODECS = {
    "mp3": ("mp3", "libmp3lame", RATE, 32_000),
    "low mp3": ("mp3", "libmp3lame", RATE, 16_000),
    "aac": ("adts", "aac", RATE, 24_000),
    "opus": ("ogg", "libopus", RATE, 12_000),
    "telephone": ("wav", "pcm_mulaw", 8000, 64_000),
    "adpcm": ("wav", "g726", 8000, 32_000),
}


def through(codec: str, samples: Samples) -> Samples:
    return decode(encode(samples, *CODECS[codec])).samples


def worn(samples: Samples, rng: np.random.Generator) -> Samples:
    sound = samples.astype(np.float64)
    if rng.random() < 0.45:
        sound = _reverberated(sound, rng)
    if rng.random() < 0.6:
        sound = _filtered(sound, rng.normal(0, 4, 7))
    if rng.random() < 0.55:
        noise = _noise(sound, rng)
        sound += noise * sound.std() / (noise.std() + 1e-9) * 10 ** (-rng.uniform(12, 40) / 20)
    loud = (sound * rng.uniform(8000, 30_000) / (np.abs(sound).max() + 1e-9)).astype(np.int16)
    codec = str(rng.choice([*CODECS, "telephone", "", "", ""]))
    return through(codec, loud) if codec else loud


def _reverberated(sound: Sound, rng: np.random.Generator) -> Sound:
    """A direct path, and a tail of noise that falls by 60 dB."""
    length = int(rng.uniform(0.1, 0.7) * RATE)
    tail = _filtered(rng.normal(size=length), np.linspace(0, -rng.uniform(0, 15), 7))
    tail *= np.logspace(0, -3, length)
    response = tail / np.linalg.norm(tail) * 10 ** (-rng.uniform(0, 18) / 20)
    response[0] = 1
    size = 1 << (len(sound) + length).bit_length()
    return np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(response, size))[: len(sound)]


def _noise(sound: Sound, rng: np.random.Generator) -> Sound:
    if rng.random() < 0.25:  # Babble, from the speech itself.
        voices = (np.roll(sound[::-1], rng.integers(len(sound))) for _ in range(6))
        return sum(voices, np.zeros_like(sound))
    slope = np.linspace(0, -rng.uniform(0, 35), 7) + rng.normal(0, 3, 7)
    return _filtered(rng.normal(size=len(sound)), slope)


def _filtered(sound: Sound, decibels: Sound) -> Sound:
    """`decibels` are the gains of the octaves from 125 Hz up."""
    size = 1 << len(sound).bit_length()
    octaves = np.log2(np.fft.rfftfreq(size, 1 / RATE).clip(min=125) / 125)
    gains = 10 ** (np.interp(octaves, range(len(decibels)), decibels) / 20)
    return np.fft.irfft(np.fft.rfft(sound, size) * gains)[: len(sound)]
