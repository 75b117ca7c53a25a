"""What fine-tuning on a user's data has in common for all media."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from madeby.errors import UsageError
from madeby.models.calibration import Calibration
from madeby.models.trained import Model, Weights
from madeby.training.cards import fine_tuned_card
from madeby.training.fit import Recipe
from madeby.training.folds import fold_of_each
from madeby.training.labelled import Labelled
from madeby.training.recalibrate import MIN_HUMANS

FOLDS = 4
MIN_AI = 10
RECIPE = Recipe(hidden=32, epochs=8, batch=64, learning_rate=1.5e-3, dropout=0.3, smoothing=0.01)


def folds_of(usable: Sequence[Labelled]) -> NDArray[np.int64]:
    """Copies of one work, and the rows of one `group`, stay in one fold."""
    counts = Counter(entry.truth for entry in usable)
    if counts["human"] < MIN_HUMANS or counts["ai"] < MIN_AI:
        raise UsageError(
            f"Training needs {MIN_HUMANS} human and {MIN_AI} AI examples that can be scored; "
            f"found {counts['human']} and {counts['ai']}."
        )
    families = [entry.cell("group") or str(entry.item.sha256) for entry in usable]
    folds = fold_of_each(families, [entry.truth for entry in usable], FOLDS)
    for truth in ("human", "ai"):
        if len({f for f, entry in zip(folds, usable, strict=True) if entry.truth == truth}) < 2:
            raise UsageError(f"All {truth} examples are one work or one `group`: more are needed.")
    return folds


def save_tuned(
    base: Model,
    out: Path,
    weights: Weights,
    calibration: Calibration,
    human: Sequence[float],
    ai: Sequence[float],
) -> Model:
    """`human` and `ai` are the held-out scores, for the card."""
    return Model.save(
        out,
        media=base.media,
        version=f"{base.version}+{out.resolve().name}",
        weights=weights,
        calibration=calibration,
        card=fine_tuned_card(base, calibration, human, ai),
    )
