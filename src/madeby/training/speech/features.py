"""Features of training recordings, as they are and after wear."""

import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from madeby.errors import InputError
from madeby.models.head import Floats
from madeby.speech import backbone, voice
from madeby.speech.decode import decode
from madeby.speech.inspection import MIN_SECONDS
from madeby.training.feature_store import FeatureStore
from madeby.training.speech.wear import worn

VERSIONS = 3
_WIDTH = 1 + backbone.FEATURE_SIZE


class Clip(NamedTuple):
    id: str
    content: Path | bytes


def clip_store() -> FeatureStore[Clip]:
    """A row for each window of each version. The first column is the version; 0 is unworn."""
    return FeatureStore(backbone.GRAPH_NAME, _WIDTH, lambda clip: clip.id.encode(), _features)


def _features(clip: Clip) -> Floats:
    try:
        samples = decode(clip.content).samples
    except InputError:
        return np.empty((0, _WIDTH), np.float32)
    frames, seconds = voice.speech_frames(samples)
    rng = np.random.default_rng(zlib.crc32(clip.id.encode()))
    rows = []
    for version in range(VERSIONS if seconds >= MIN_SECONDS else 0):
        speech = voice.only(samples, frames)
        speech = worn(speech, rng) if version else speech
        for window in backbone.windows_of(speech):
            rows.append(np.append(version, backbone.features_of(window)))
    return np.array(rows, np.float32).reshape(-1, _WIDTH)
