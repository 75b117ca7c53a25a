"""From recordings' features to a classifier and its thresholds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from madeby.models.calibration import ANY_SIZE, Band, Calibration
from madeby.models.head import Floats, Head
from madeby.models.reference import reference_weights
from madeby.speech.backbone import WINDOW_SECONDS
from madeby.speech.stretches import strongest
from madeby.training.cross_fit import cross_fit
from madeby.training.feature_store import Progress
from madeby.training.fit import Recipe, fit_calibration
from madeby.training.speech.features import VERSIONS

DEFAULT_RATE = 0.01
# From, to, and the length of the joined recordings that stand for that range, in seconds.
_LONG_BANDS = [(10, 120, 60), (120, 900, 600), (900, ANY_SIZE, 3600)]
_UNWORN_WEIGHT = 3
_JOINED_RECORDINGS = 500


class Fitted(NamedTuple):
    weights: dict[str, NDArray[Any]]
    calibration: Calibration
    scores: NDArray[np.float64]
    """Held out: a row for each recording, a column for each version of it."""


def fit(
    recordings: Sequence[NDArray[np.float16]],
    is_ai: NDArray[np.bool_],
    weights: NDArray[np.float64],
    folds: NDArray[np.int64],
    recipe: Recipe,
    progress: Progress,
    base: Head | None = None,
) -> Fitted:
    sizes = np.array([len(rows) for rows in recordings])
    features = np.concatenate([rows[:, 1:] for rows in recordings])
    # Each recording counts the same, so that length is no sign of a class.
    by_row = (np.repeat(values, sizes) for values in (is_ai, weights / sizes, folds))
    row_is_ai, row_weights, row_folds = by_row
    row_weights *= np.concatenate(
        [np.where(rows[:, 0] == 0, _UNWORN_WEIGHT, 1) for rows in recordings]
    )
    head, scores = cross_fit(features, row_is_ai, row_weights, row_folds, recipe, progress, base)
    versions = [
        [own[rows[:, 0] == version] for version in range(VERSIONS)]
        for rows, own in zip(recordings, np.split(scores, sizes.cumsum()[:-1]), strict=True)
    ]
    real = [windows for windows, ai in zip(versions, is_ai, strict=True) if not ai]
    spread = float(scores[~row_is_ai].std())
    whole = np.array([[strongest(windows, spread).score for windows in each] for each in versions])
    # A band for each version: the rate holds for clean and for worn sound alike.
    bands = [Band.of(column.tolist()) for column in whole[~is_ai].T]
    for low, high, seconds in _LONG_BANDS:
        bands.append(Band.of(_joined([each[0] for each in real], seconds, spread), low, high))
    calibration = fit_calibration(
        whole[~is_ai].ravel(),
        whole[is_ai].ravel(),
        bands,
        default_rate=DEFAULT_RATE,
    )
    references = reference_weights({"classifier": whole[~is_ai, 0].tolist()})
    stored = head.to_weights() | references | {"human_spread": np.array([spread])}
    return Fitted(stored, calibration, whole)


def _joined(clips: Sequence[Floats], seconds: int, spread: float) -> list[float]:
    """The scores of long recordings made of real clips."""
    rng = np.random.default_rng(seconds)
    count = round(seconds / WINDOW_SECONDS / np.mean([len(clip) for clip in clips])) + 1
    draws = rng.integers(len(clips), size=(min(_JOINED_RECORDINGS, len(clips)), count))
    return [strongest(np.concatenate([clips[i] for i in draw]), spread).score for draw in draws]
