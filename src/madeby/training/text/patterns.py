"""Fit the word patterns, and find the stock phrases of AI writing."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from madeby.text import ngrams, style
from madeby.text.classes import Authorship
from madeby.text.windows import WINDOW_TOKENS
from madeby.training.cross_fit import source_weights
from madeby.training.text.examples import Example

_MIN_TEXTS = 3
_FREEDOM = 0.02
_STOCK_PHRASES = 400
_MIN_FAMILIES = 5
_MIN_RATIO = 7


class PatternData:
    """A row of n-gram counts for each text, by rarity and per token."""

    def __init__(self, examples: Sequence[Example]) -> None:
        found = [
            np.concatenate([ngrams.buckets(window.tokens).ravel() for window in example.windows])
            for example in examples
        ]
        sizes = np.array([len(buckets) for buckets in found])
        values = np.repeat(ngrams.ORDERS * WINDOW_TOKENS / sizes, sizes).astype(np.float32)
        counts = sparse.csr_array(
            (values, np.concatenate(found), np.r_[0, sizes.cumsum()].astype(np.int32)),
            shape=(len(examples), 2**ngrams.BUCKET_BITS),
        )
        counts.sum_duplicates()
        texts = np.bincount(counts.indices, minlength=counts.shape[1])
        self._kept = np.flatnonzero(texts >= _MIN_TEXTS)
        self._rarity = np.log((1 + len(examples)) / texts[self._kept]) / 4 + 0.1
        self._rows = counts[:, self._kept]
        self._rows.data *= self._rarity[self._rows.indices]
        self._is_ai = np.array([example.label == Authorship.AI for example in examples])
        weights = source_weights([f"{example.source} {example.label}" for example in examples])
        weights *= [example.weight**2 for example in examples]  # Today's models are few here.
        self._weights = weights / weights.mean()

    def scores(self, weights: NDArray[np.float16]) -> NDArray[np.float64]:
        scores: NDArray[np.float64] = self._rows @ (weights[self._kept] / self._rarity)
        return scores / WINDOW_TOKENS

    def fit(self, chosen: NDArray[np.bool_]) -> NDArray[np.float16]:
        """A weight a bucket. Summed over each token's n-grams and averaged, they are log-odds."""
        model = LogisticRegression(
            C=_FREEDOM,
            solver="liblinear",
            dual=True,
            tol=0.1,
            fit_intercept=False,
            class_weight="balanced",
            random_state=0,
        ).fit(self._rows[chosen], self._is_ai[chosen], self._weights[chosen])
        weights = np.zeros(2**ngrams.BUCKET_BITS, np.float16)
        weights[self._kept] = model.coef_[0] * self._rarity * WINDOW_TOKENS
        return weights


def stock_phrases(examples: Sequence[Example]) -> list[str]:
    """Phrases that AI texts of many sources use far more often than people do."""
    texts: dict[Authorship | None, Counter[str]] = defaultdict(Counter)
    by_family: dict[str, set[str]] = defaultdict(set)
    words: Counter[Authorship | None] = Counter()
    for example in examples:
        phrases = {
            phrase
            for sentence in map(style.words_of, example.sentences)
            for size in range(2, style.LONGEST_PHRASE + 1)
            for phrase in style.phrases_of(sentence, size)
        }
        texts[example.label].update(phrases)
        words[example.label] += example.words
        if example.label == Authorship.AI:
            by_family[example.family] |= phrases
    balance = words[Authorship.HUMAN] / words[Authorship.AI]
    stock = [
        phrase
        for phrase, count in texts[Authorship.AI].most_common()
        if count * balance >= _MIN_RATIO * (texts[Authorship.HUMAN][phrase] + 2)
        and sum(phrase in phrases for phrases in by_family.values()) >= _MIN_FAMILIES
    ]
    return sorted(stock[:_STOCK_PHRASES])
