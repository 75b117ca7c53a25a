"""Teach the speech model a user's own labelled recordings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from madeby.document import Recording
from madeby.models.head import Head
from madeby.models.trained import Model
from madeby.training.feature_store import Progress
from madeby.training.fine_tuning import RECIPE, folds_of, save_tuned
from madeby.training.labelled import Labelled
from madeby.training.speech import fitting
from madeby.training.speech.features import Clip, clip_store


def fine_tune(labelled: Sequence[Labelled], base: Model, out: Path, progress: Progress) -> Model:
    clips = [
        (entry, Clip(entry.item.sha256, entry.item.content))
        for entry in labelled
        if isinstance(entry.item, Recording) and entry.truth in ("human", "ai")
    ]
    found = clip_store().load((clip for _, clip in clips), progress)
    usable = [entry for (entry, _), rows in zip(clips, found, strict=True) if len(rows)]
    folds, is_ai = folds_of(usable), np.array([entry.truth == "ai" for entry in usable])
    recordings, start = [rows for rows in found if len(rows)], base.loaded(Head.from_weights)
    fitted = fitting.fit(recordings, is_ai, np.ones(len(usable)), folds, RECIPE, progress, start)
    human, ai = fitted.scores[~is_ai, 0].tolist(), fitted.scores[is_ai, 0].tolist()
    return save_tuned(base, out, fitted.weights, fitted.calibration, human, ai)
