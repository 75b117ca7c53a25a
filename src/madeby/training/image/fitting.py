"""From pictures' features to a classifier and its thresholds."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from madeby.image import artifacts, backbone
from madeby.image.classifier import Classifier, standardised
from madeby.models.calibration import Band, Calibration
from madeby.models.head import Floats, Head
from madeby.models.reference import reference_weights
from madeby.training.fit import fit_calibration

DEFAULT_RATE = 0.01


class Fitted(NamedTuple):
    weights: dict[str, NDArray[Any]]
    calibration: Calibration
    scores: Floats


def split(features: NDArray[np.floating]) -> tuple[NDArray[np.floating], Floats]:
    """The states and the measures."""
    size = backbone.FEATURE_SIZE
    return np.ascontiguousarray(features[:, :size]), features[:, size:].astype(np.float32)


def weigh_measures(
    head: Head,
    held_out: Floats,
    measures: Floats,
    is_ai: NDArray[np.bool_],
    weights: NDArray[np.float64],
) -> Classifier:
    usual = np.stack([measures.mean(axis=0), measures.std(axis=0)])
    signals = np.column_stack([held_out, standardised(measures, usual)])
    model = LogisticRegression(C=0.002, class_weight="balanced")
    fitted = model.fit(signals, is_ai, sample_weight=weights / weights.mean()).coef_[0]
    return Classifier(head, usual, (fitted[1:] / fitted[0]).astype(np.float32))


def calibrate(
    classifier: Classifier, held_out: Floats, measures: Floats, is_ai: NDArray[np.bool_]
) -> Fitted:
    scores = held_out + standardised(measures, classifier.usual) @ classifier.measure_weights
    real = scores[~is_ai].tolist()
    calibration = fit_calibration(real, scores[is_ai], [Band.of(real)], default_rate=DEFAULT_RATE)
    usual = dict(zip(artifacts.MEASURES, measures[~is_ai].T.tolist(), strict=True))
    references = reference_weights({"classifier": real, **usual})
    return Fitted(classifier.to_weights() | references, calibration, scores)
