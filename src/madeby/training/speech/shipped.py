"""Train the speech model that ships with madeby."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from madeby.models.calibration import Scored
from madeby.models.trained import Model
from madeby.speech import backbone
from madeby.training import cards
from madeby.training.cross_fit import source_weights
from madeby.training.feature_store import Progress
from madeby.training.fit import Recipe
from madeby.training.folds import fold_of_each
from madeby.training.index import Entry, read_index
from madeby.training.speech import fitting
from madeby.training.speech.features import Clip, clip_store

RECIPE = Recipe(hidden=64, epochs=4, learning_rate=4e-4, dropout=0.3, smoothing=0.1, noise=0.3)
FOLDS = 8


def retrain(data: Path, out: Path, progress: Progress) -> Model:
    listed, sources = read_index(data)
    found = clip_store().load((Clip(entry.id, entry.path) for entry in listed), progress)
    entries = [entry for entry, rows in zip(listed, found, strict=True) if len(rows)]
    is_ai = np.array([entry.label == "ai" for entry in entries])
    weights = source_weights([entry.source + entry.label for entry in entries])
    folds = fold_of_each([entry.family for entry in entries], is_ai.tolist(), FOLDS)
    recordings = [rows for rows in found if len(rows)]
    fitted = fitting.fit(recordings, is_ai, weights, folds, RECIPE, progress)
    return Model.save(
        out,
        media="speech",
        version="v1",
        weights=fitted.weights,
        calibration=fitted.calibration,
        card=_card(entries, fitted, sources),
    )


def _card(
    entries: Sequence[Entry], fitted: fitting.Fitted, sources: Mapping[str, Mapping[str, object]]
) -> str:
    is_ai = np.array([entry.label == "ai" for entry in entries])
    real, ai = fitted.scores[~is_ai], fitted.scores[is_ai]
    verdicts = (
        (entry.source, entry.label, fitted.calibration.read(Scored(score)).verdict)
        for entry, score in zip(entries, fitted.scores[:, 0].tolist(), strict=True)
    )
    return f"""# Speech model

Tells synthetic and cloned voices from recorded ones, about {backbone.WINDOW_SECONDS} seconds at a
time. A small network reads the first {max(backbone.LAYERS)} encoder layers of
{backbone.WHISPER.repository} (Apache-2.0). Pauses are cut out and loudness is evened first. Each
training clip was also put through reverberation, noise, filters and codecs, whatever its class.

## Measured

The model is the mean of {FOLDS} members, each trained without some of the sources. Every clip here
was scored by the member that never saw its source, and these scores also set the thresholds. On
{len(real):,} real and {len(ai):,} synthetic clips as they are:
{cards.ranking(real[:, 0], ai[:, 0])}.
After wear: {cards.ranking(real[:, 1], ai[:, 1])}. The default false-alarm rate is
{fitted.calibration.default_rate:.0%} a recording. `docs/accuracy.md` has the figures on
test sources.

## Limits

- It misses many good clones, above all over a telephone line or in noise. "No sign of AI" must
  never be the reason to trust a caller.
- Clean studio recordings and denoised speech score highest among real voices.
- Singing has not been measured. The training speech is mostly English and Chinese.
- The thresholds for long recordings come from short clips joined together.

## Verdicts by source

{cards.verdict_table(verdicts)}

## Training data

Labels follow each repository's own description. Where the terms read "none stated" or limit
commercial use, check them before you use this model commercially.

{cards.credits(sources)}
"""
