"""The trained picture classifier: a head on the backbone's states, and weights for the measures."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from madeby.image import artifacts, backbone
from madeby.image.sample import Sample
from madeby.models.head import Floats, Head
from madeby.models.pooling import pool

WIDTH = backbone.FEATURE_SIZE + len(artifacts.MEASURES)


def features_of(sample: Sample, patches: Floats) -> Floats:
    """The pooled states, then the measures."""
    return np.concatenate([pool(patches), artifacts.measure(sample.detail)])


@dataclass(frozen=True)
class Classifier:
    head: Head
    usual: Floats
    """Each measure's mean and deviation."""
    measure_weights: Floats

    def parts(self, features: Floats) -> Floats:
        """Along the last axis: the head's share of the score, then each measure's."""
        states, measures = np.split(features, [backbone.FEATURE_SIZE], axis=-1)
        shares = standardised(measures, self.usual) * self.measure_weights
        return np.concatenate([self.head.log_odds(states)[..., None], shares], axis=-1)

    @classmethod
    def from_weights(cls, weights: Mapping[str, NDArray[Any]]) -> "Classifier":
        return cls(Head.from_weights(weights), weights["usual"], weights["measure_weights"])

    def to_weights(self) -> dict[str, NDArray[Any]]:
        measures = {"usual": self.usual, "measure_weights": self.measure_weights}
        return self.head.to_weights() | measures


def standardised(measures: Floats, usual: Floats) -> Floats:
    """Bounded, so that no one freak value can accuse a picture."""
    values: Floats = np.clip((measures - usual[0]) / usual[1], -2.5, 2.5)
    return values
