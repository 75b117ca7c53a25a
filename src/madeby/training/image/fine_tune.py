"""Teach the picture model a user's own labelled pictures."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from madeby.document import Picture
from madeby.image.classifier import Classifier
from madeby.models.trained import Model
from madeby.training.cross_fit import cross_fit
from madeby.training.feature_store import Progress
from madeby.training.fine_tuning import RECIPE, folds_of, save_tuned
from madeby.training.image import fitting
from madeby.training.image.features import Shot, picture_store
from madeby.training.labelled import Labelled

_VERSIONS = 2


def fine_tune(labelled: Sequence[Labelled], base: Model, out: Path, progress: Progress) -> Model:
    shots = [
        (entry, Shot(entry.item.sha256, entry.item.content, wear))
        for entry in labelled
        if isinstance(entry.item, Picture) and entry.truth in ("human", "ai")
        for wear in range(_VERSIONS)
    ]
    rows = picture_store().load((shot for _, shot in shots), progress)
    usable = [pair for pair, row in zip(shots, rows, strict=True) if len(row)]
    originals = [entry for entry, shot in usable if not shot.wear]
    fold_of = dict(zip(map(id, originals), folds_of(originals), strict=True))
    folds = np.array([fold_of.get(id(entry), 0) for entry, _ in usable])
    is_ai = np.array([entry.truth == "ai" for entry, _ in usable])
    states, measures = fitting.split(np.concatenate(rows))
    start = base.loaded(Classifier.from_weights)
    head, scores = cross_fit(
        states, is_ai, np.ones(len(usable)), folds, RECIPE, progress, start.head
    )
    plain = np.array([not shot.wear for _, shot in usable])
    is_ai = is_ai[plain]
    fitted = fitting.calibrate(replace(start, head=head), scores[plain], measures[plain], is_ai)
    human, ai = fitted.scores[~is_ai].tolist(), fitted.scores[is_ai].tolist()
    return save_tuned(base, out, fitted.weights, fitted.calibration, human, ai)
