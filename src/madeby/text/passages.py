"""Score a document by the whole of it or by its most AI-like passage, whichever says more."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from madeby.models.head import Floats
from madeby.text.classes import ai_odds
from madeby.text.classifier import Blend, Classifier, Traces

MIN_PASSAGE_TOKENS = 32
_USUAL_TOKENS = 200
_STARTS_PER_LENGTH = 6


class Runs(NamedTuple):
    """Runs of sentences; the first is the whole document."""

    first: NDArray[np.int64]
    end: NDArray[np.int64]
    tokens: Floats
    logits: Floats
    patterns: Floats


class Strongest(NamedTuple):
    first: int
    end: int
    score: float
    features: float
    patterns: float
    """These two are parts of `score`. The rest is the offset and the cost of searching."""


def find_runs(classifier: Classifier, traces: Traces) -> Runs:
    def running_total(values: Floats) -> Floats:
        return np.cumsum(np.insert(values, 0, 0, axis=0), axis=0)

    tokens = running_total(traces.tokens)
    projected = running_total(traces.projected * traces.tokens[:, None])
    patterns = running_total(traces.patterns * traces.tokens)
    found: list[Runs] = []
    for first, end in _ranges(len(traces.tokens)):
        if found:
            long_enough = tokens[end] - tokens[first] >= MIN_PASSAGE_TOKENS
            first, end = first[long_enough], end[long_enough]
        size = tokens[end] - tokens[first]
        logits = classifier.passage_head.finish((projected[end] - projected[first]) / size[:, None])
        found.append(Runs(first, end, size, logits, (patterns[end] - patterns[first]) / size))
    return Runs(*map(np.concatenate, zip(*found, strict=True)))


def strongest(runs: Runs, blend: Blend) -> Strongest:
    trust = runs.tokens / (runs.tokens + blend.half_trust_tokens)
    features = trust * blend.features * ai_odds(runs.logits, blend.edited_discount)
    patterns = trust * blend.patterns * runs.patterns
    # A longer document offers more passages, so the best of them is higher by chance alone.
    length = max(1.0, float(runs.tokens[0]) / _USUAL_TOKENS)
    scores = features + patterns + trust * blend.offset
    scores[1:] -= blend.search_cost + np.log(length) + blend.contrast * min(scores[0], 0)
    best = int(np.argmax(scores))
    figures = (float(values[best]) for values in (scores, features, patterns))
    return Strongest(int(runs.first[best]), int(runs.end[best]), *figures)


def _ranges(count: int) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """Lengths grow by half and starts thin out with them, so the work is linear in `count`."""
    yield np.array([0]), np.array([count])
    length = 1
    while length < count:
        step = max(1, length // _STARTS_PER_LENGTH)
        first = np.append(np.arange(0, count - length, step), count - length)
        yield first, first + length
        length += max(1, length // 2)
