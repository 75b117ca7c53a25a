"""Train the picture model that ships with madeby."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from madeby.image import backbone
from madeby.image.sample import VIEW_SIDE
from madeby.models.calibration import Scored
from madeby.models.trained import Model
from madeby.training import cards
from madeby.training.cross_fit import cross_fit, source_weights
from madeby.training.feature_store import Progress
from madeby.training.fit import Recipe
from madeby.training.folds import fold_of_each
from madeby.training.image import fitting
from madeby.training.image.features import Shot, picture_store
from madeby.training.index import Entry, read_index

RECIPE = Recipe(hidden=96, epochs=7, learning_rate=1e-3, dropout=0.3, smoothing=0.06, noise=0.3)
FOLDS = 8


def retrain(data: Path, out: Path, progress: Progress) -> Model:
    listed, sources = read_index(data)
    rows = picture_store().load((Shot(e.id, e.path, cell=e.cell) for e in listed), progress)
    entries = [entry for entry, row in zip(listed, rows, strict=True) if len(row)]
    states, measures = fitting.split(np.concatenate(rows))
    is_ai = np.array([entry.label == "ai" for entry in entries])
    weights = source_weights([entry.source for entry in entries])
    folds = fold_of_each([entry.family for entry in entries], is_ai.tolist(), FOLDS)
    head, held_out = cross_fit(states, is_ai, weights, folds, RECIPE, progress)
    classifier = fitting.weigh_measures(head, held_out, measures, is_ai, weights)
    fitted = fitting.calibrate(classifier, held_out, measures, is_ai)
    return Model.save(
        out,
        media="image",
        version="v1",
        weights=fitted.weights,
        calibration=fitted.calibration,
        card=_card(entries, fitted, sources),
    )


def _card(
    entries: Sequence[Entry], fitted: fitting.Fitted, sources: Mapping[str, Mapping[str, object]]
) -> str:
    scored = list(zip(entries, fitted.scores.tolist(), strict=True))
    real, ai = ([s for e, s in scored if e.label == label] for label in ("human", "ai"))
    verdicts = ((e.source, e.label, fitted.calibration.read(Scored(s)).verdict) for e, s in scored)
    return f"""# Picture model

Tells generated pictures from photographs and human-made pictures by their pixels. A small network
reads the first {max(backbone.LAYERS)} layers of {backbone.DINO.repository} (Apache-2.0) on the
middle square at {VIEW_SIDE} px, and five measures of fine detail add to its score by fitted
weights. Every training picture was resized and most were cropped or recompressed, in both classes.

## Measured

The model is the mean of {FOLDS} members, each trained without some of the sources. Every picture
here was scored by the member that never saw its source, and these scores also set the thresholds.
On {len(real):,} real and {len(ai):,} generated pictures: {cards.ranking(real, ai)}. The default
false-alarm rate is {fitted.calibration.default_rate:.0%}. `docs/accuracy.md` has the figures on
test sources.

## Limits

- Pixels are the weakest evidence. Most photorealistic pictures from new generators come out
  inconclusive, and some are cleared.
- Digital art, renders and heavily retouched photographs score highest among real pictures.
- It judges the middle square as a whole, and does not find a small generated edit.

## Verdicts by source

{cards.verdict_table(verdicts)}

## Training data

Labels follow each repository's own description; real pictures come from collections that predate
2022 or that state their origin. Where the terms read "none stated" or limit commercial use, check
them before you use this model commercially.

{cards.credits(sources)}
"""
