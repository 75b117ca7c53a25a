"""Fit a two-class head so that every example also gets a score from a head that never saw it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from madeby.models.head import Floats, Head
from madeby.training.feature_store import Progress
from madeby.training.fit import Recipe, fit_head


def cross_fit(
    features: NDArray[np.floating],
    is_ai: NDArray[np.bool_],
    weights: NDArray[np.float64],
    folds: NDArray[np.int64],
    recipe: Recipe,
    progress: Progress,
    base: Head | None = None,
) -> tuple[Head, Floats]:
    """The mean of the folds' heads, added to `base` if given, and the held-out log-odds."""
    offset = base(features.astype(np.float32)) if base else None
    heads: list[Head] = []
    scores = np.zeros(len(features), np.float32)
    for fold in np.unique(folds).tolist():
        progress("Fitting", len(heads), len(np.unique(folds)))
        held = folds == fold
        chosen = weights * ~held
        chosen /= np.where(is_ai, chosen[is_ai].sum(), chosen[~is_ai].sum())
        heads.append(
            fit_head(features, is_ai, replace(recipe, seed=fold), weights=chosen, offset=offset)
        )
        member = base.plus(heads[-1:]) if base else heads[-1]
        scores[held] = member.log_odds(features[held].astype(np.float32))
    return base.plus(heads) if base else Head.sum(heads), scores


def source_weights(sources: Sequence[str]) -> NDArray[np.float64]:
    """A source counts by the square root of its size, so that a large one does not rule."""
    sizes = Counter(sources)
    return np.array([sizes[source] ** -0.5 for source in sources])
