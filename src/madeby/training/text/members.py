"""Train one classifier for each fold, and join them into the one that is used."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from madeby.models.head import Head
from madeby.models.reference import reference_weights
from madeby.text.classifier import Blend, Classifier
from madeby.training.text.examples import Example
from madeby.training.text.heads import States
from madeby.training.text.held_out import HeldOut


def hold_out(
    members: Sequence[Classifier],
    folds: NDArray[np.int64],
    examples: Sequence[Example],
    states: Sequence[States],
) -> list[HeldOut]:
    """Member `k` must not have learned from fold `k`."""
    return [
        HeldOut(example, members[fold], members[fold].trace(own, example.windows))
        for fold, example, own in zip(folds, examples, states, strict=True)
    ]


def mean_classifier(members: Sequence[Classifier], blend: Blend) -> Classifier:
    patterns = np.mean([member.pattern_weights for member in members], axis=0, dtype=np.float32)
    return Classifier(
        Head.sum([member.passage_head for member in members]),
        Head.sum([member.sentence_head for member in members]),
        np.asarray(patterns, np.float16),
        blend,
    )


def score_references(held: Sequence[HeldOut], blend: Blend) -> dict[str, NDArray[np.generic]]:
    found = [h.best(blend) for h in held if h.is_plain_human]
    return reference_weights(
        {
            "classifier": [best.score for best in found],
            "language_model_features": [best.features for best in found],
            "word_patterns": [best.patterns for best in found],
        }
    )
