"""Fit the passage head and the sentence head to the language model's states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from madeby.models.head import Head
from madeby.text.classes import Authorship
from madeby.text.passages import MIN_PASSAGE_TOKENS
from madeby.training.fit import Recipe, fit_head
from madeby.training.text.examples import Example

PASSAGE_RECIPE = Recipe(
    hidden=256, epochs=11, learning_rate=1.5e-3, dropout=0.15, smoothing=0.04, noise=0.45
)
SENTENCE_RECIPE = Recipe(
    hidden=128, epochs=3, learning_rate=1.5e-3, dropout=0.15, smoothing=0.03, noise=0.25
)
_TOKENS_PER_DRAW = 90
_MIXED_SENTENCE_WEIGHT = 3.0
_CLASS_SHARES = {
    Authorship.HUMAN: 0.5,
    Authorship.AI: 0.43,
    Authorship.EDITED: 0.04,
    Authorship.REWRITTEN: 0.03,
}
States = NDArray[np.float16]


@dataclass(frozen=True)
class Rows:
    features: States
    classes: NDArray[np.int64]
    weights: NDArray[np.float64]
    example: NDArray[np.int64]
    """Which example each row is from."""

    def fit(self, recipe: Recipe, chosen: NDArray[np.bool_], base: Head | None = None) -> Head:
        """From the `chosen` examples. With `base`, the result is what to add to that head."""
        weights = self.weights * chosen[self.example]
        totals = np.bincount(self.classes, weights, len(Authorship)).clip(min=1e-9)
        weights *= (np.array(list(_CLASS_SHARES.values())) / totals)[self.classes]
        offset = base(self.features.astype(np.float32)) if base else None
        labels = np.eye(len(Authorship), dtype=np.float32)[self.classes]
        return fit_head(self.features, labels, recipe, weights=weights, offset=offset)


def passage_rows(examples: Sequence[Example], states: Sequence[States]) -> Rows:
    """The mean state of each stretch by one author, and of some runs of sentences within it."""
    rng = np.random.default_rng(0)
    rows = []
    for index, (example, own) in enumerate(zip(examples, states, strict=True)):
        tokens = example.sentence_tokens.astype(np.float32)
        for author, start, end in _stretches(example):
            for first, last in {(start, end), *_draws(tokens, start, end, rng)}:
                if (size := tokens[first:last].sum()) >= MIN_PASSAGE_TOKENS:
                    mean = (tokens[first:last] @ own[first:last] / size).astype(np.float16)
                    rows.append((mean, author, example.weight * min(size, 150.0), index))
    features, classes, weights, indices = map(np.array, zip(*rows, strict=True))
    return Rows(features, classes, weights, indices)


def sentence_rows(examples: Sequence[Example], states: Sequence[States]) -> Rows:
    counts = [len(example.labels) for example in examples]
    weights = [e.weight * (_MIXED_SENTENCE_WEIGHT if e.label is None else 1) for e in examples]
    return Rows(
        np.concatenate(states),
        np.array([_class_of(example, label) for example in examples for label in example.labels]),
        np.repeat(weights, counts),
        np.repeat(np.arange(len(examples)), counts),
    )


def _class_of(example: Example, label: Authorship) -> Authorship:
    return Authorship.REWRITTEN if example.rewritten and label == Authorship.AI else label


def _stretches(example: Example) -> Iterator[tuple[Authorship, int, int]]:
    start = 0
    for label, run in groupby(example.labels):
        end = start + len(list(run))
        yield _class_of(example, label), start, end
        start = end


def _draws(
    tokens: NDArray[np.float32], start: int, end: int, rng: np.random.Generator
) -> Iterator[tuple[int, int]]:
    for _ in range(int(tokens[start:end].sum() / _TOKENS_PER_DRAW + rng.random())):
        length = min(int(rng.integers(2, 7)), end - start)
        first = int(rng.integers(start, end - length + 1))
        yield first, first + length
