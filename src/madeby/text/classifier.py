"""The trained text classifier: two heads on the language model's states, and word patterns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from madeby.models.head import Floats, Head
from madeby.text import ngrams
from madeby.text.classes import ai_odds
from madeby.text.states import sentence_means
from madeby.text.windows import Window


class Traces(NamedTuple):
    """What is kept of each sentence: enough to score any run of them."""

    tokens: Floats
    projected: Floats
    """The passage head's linear half."""
    alone: Floats
    """The sentence head's log-odds."""
    patterns: Floats

    @classmethod
    def join(cls, parts: Iterable["Traces"]) -> "Traces":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def part(self, which: slice | NDArray[np.intp] | NDArray[np.bool_]) -> "Traces":
        return Traces(*(column[which] for column in self))


@dataclass(frozen=True)
class Blend:
    """How the parts are weighed. Training fits each number on sources that the parts never saw."""

    features: float = 1.0
    patterns: float = 0.0
    offset: float = 0.0
    edited_discount: float = 0.0
    half_trust_tokens: float = 60.0
    """A passage of this length counts half."""
    search_cost: float = 2.0
    """What a passage's score loses for being the best of many."""
    human_mean: float = -1.5
    human_spread: float = 1.5
    """These two describe the scores of human excerpts."""
    sentence_features: float = 0.5
    sentence_patterns: float = 0.0
    sentence_offset: float = 0.0
    switch_chance: float = 0.1
    marked_above: float = 2.5
    """In a document that scores lower and is not accused, no sentence is marked as AI."""
    edited_above: float = 3.0
    rewritten_above: float = 2.0


@dataclass(frozen=True)
class Classifier:
    passage_head: Head
    sentence_head: Head
    pattern_weights: NDArray[np.float16]
    blend: Blend

    def trace(self, states: NDArray[np.floating], windows: Sequence[Window]) -> Traces:
        """`states` has a row for each sentence of `windows`."""
        features = np.asarray(states, np.float32)
        return Traces(
            np.concatenate([window.sentence_lengths for window in windows], dtype=np.float32),
            self.passage_head.project(features),
            ai_odds(self.sentence_head(features)),
            np.concatenate([self._patterns(window) for window in windows]),
        )

    def logits(self, traces: Traces) -> Floats:
        """Of these sentences read as one passage."""
        return self.passage_head.finish(traces.tokens @ traces.projected / traces.tokens.sum())

    def _patterns(self, window: Window) -> Floats:
        weights = self.pattern_weights[ngrams.buckets(window.tokens)]
        return sentence_means(weights.sum(axis=1, dtype=np.float32), window)

    @classmethod
    def from_weights(cls, weights: Mapping[str, NDArray[Any]]) -> "Classifier":
        return cls(
            Head.from_weights(weights, "passage"),
            Head.from_weights(weights, "sentence"),
            weights["patterns"],
            Blend(*(weights[f"blend.{field.name}"].item() for field in fields(Blend))),
        )

    def to_weights(self) -> dict[str, NDArray[Any]]:
        return {
            **self.passage_head.to_weights("passage"),
            **self.sentence_head.to_weights("sentence"),
            "patterns": self.pattern_weights,
            **{f"blend.{name}": np.array([value]) for name, value in asdict(self.blend).items()},
        }
