"""Label each sentence from its own score and its neighbours'."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from madeby.models.head import Floats
from madeby.models.smoothing import runs_of, smooth
from madeby.report import Label, Verdict
from madeby.text.classes import edited_odds
from madeby.text.classifier import Blend, Classifier, Traces
from madeby.text.passages import Strongest, stands_out
from madeby.text.windows import WINDOW_TOKENS

_HALF_TRUST_TOKENS = 12
_MIN_EDITED_TOKENS = 60


class Labels(NamedTuple):
    labels: list[Label]
    chances: list[float]


def label_sentences(
    classifier: Classifier, traces: Traces, best: Strongest, verdict: Verdict
) -> Labels:
    """`verdict` is the document's."""
    chances = chances_of_ai(traces, classifier.blend)
    is_ai = np.zeros(len(chances), bool)
    if verdict == "ai" or (verdict != "human" and best.score > classifier.blend.marked_above):
        for first, end in runs_of(chances > 0.5):
            in_best = first < best.end and best.first < end
            is_ai[first:end] = in_best or stands_out(classifier, traces, slice(first, end))
    if verdict == "ai" and not is_ai[best.first : best.end].any():
        is_ai[best.first : best.end] = True
    labels = np.where(is_ai, "ai", np.where(_edited(classifier, traces, ~is_ai), "edited", "human"))
    return Labels(labels.tolist(), chances.tolist())


def sentence_signals(traces: Traces) -> Floats:
    """A row a sentence, for the blend's three sentence weights."""
    trust = traces.tokens / (traces.tokens + _HALF_TRUST_TOKENS)
    return np.stack([traces.alone, traces.patterns * trust**2, trust], axis=1)


def chances_of_ai(traces: Traces, blend: Blend) -> NDArray[np.float64]:
    weights = [blend.sentence_features, blend.sentence_patterns, blend.sentence_offset]
    return smooth((sentence_signals(traces) @ weights).tolist(), blend.switch_chance)


def _edited(classifier: Classifier, traces: Traces, open_: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Editing does not show in one sentence, so it is judged a stretch at a time."""
    edited = np.zeros_like(open_)
    places = np.flatnonzero(open_)
    stretches = max(1, round(float(traces.tokens[places].sum()) / WINDOW_TOKENS))
    for stretch in np.array_split(places, stretches):
        if traces.tokens[stretch].sum() >= _MIN_EDITED_TOKENS:
            odds = edited_odds(classifier.logits(traces.part(stretch)))
            edited[stretch] = odds > classifier.blend.edited_above
    return edited
