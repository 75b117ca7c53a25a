"""Score a document by the whole of it or by its most AI-like passage, whichever says more."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from madeby.models.head import Floats
from madeby.text.classes import ai_odds
from madeby.text.classifier import Blend, Classifier, Traces

MIN_PASSAGE_TOKENS = 32
_USUAL_TOKENS = 200
_UNUSUAL_SPREADS = 1.5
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
    scores = features + patterns + trust * blend.offset
    scores[1:] = _among_many(scores[1:] - blend.search_cost, float(runs.tokens[0]), blend)
    best = int(np.argmax(scores))
    figures = (float(values[best]) for values in (scores, features, patterns))
    return Strongest(int(runs.first[best]), int(runs.end[best]), *figures)


def stands_out(classifier: Classifier, traces: Traces, passage: slice) -> bool:
    """Whether a passage is unusual for a human by itself, in a document of this length."""
    blend = classifier.blend
    alone = strongest(find_runs(classifier, traces.part(passage)), blend).score
    score = _among_many(np.array([alone], np.float32), float(traces.tokens.sum()), blend)[0]
    return bool(score > blend.human_mean + _UNUSUAL_SPREADS * blend.human_spread)


def _among_many(scores: NDArray[np.floating], tokens: float, blend: Blend) -> Floats:
    """A long document offers more passages, so the best of them is higher by chance alone.

    Each score becomes the one that is as rare in a single excerpt, taking human scores as normal.
    """
    tries = max(1.0, tokens / _USUAL_TOKENS)
    above = scores - np.float32(blend.human_mean)
    rarity = above * np.abs(above) - 2 * blend.human_spread**2 * math.log(tries)
    corrected: Floats = blend.human_mean + np.sign(rarity) * np.sqrt(np.abs(rarity))
    return corrected


def _ranges(count: int) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """Lengths grow by half and starts thin out with them, so the work is linear in `count`."""
    yield np.array([0]), np.array([count])
    length = 1
    while length < count:
        step = max(1, length // _STARTS_PER_LENGTH)
        first = np.append(np.arange(0, count - length, step), count - length)
        yield first, first + length
        length += max(1, length // 2)
