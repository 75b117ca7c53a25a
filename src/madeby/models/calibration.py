"""What a score means: how often human work of that size reaches it, and the verdict it supports."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from operator import neg
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

ANY_SIZE = 1e12
_UNSUPPORTED = (
    "Nothing can be accused at the false-alarm rate asked for: the lowest that the calibration "
    "data supports is {:.2g}."
)
_RANK_GROWTH = 1.03
_PROBABILITY_LIMIT = 30.0


class Scored(NamedTuple):
    score: float
    size: float = 0.0
    """Words of a text, seconds of speech."""


class Band(BaseModel):
    """Scores of human work that the model never saw, standing for sizes from `low` to `high`."""

    model_config = ConfigDict(allow_inf_nan=False)

    low: float = 0.0
    high: float = ANY_SIZE
    count: int = Field(gt=0)
    ranks: list[int]
    scores: list[float]
    """Falling: `scores[i]` has `ranks[i]` scores above it."""

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if len(self.ranks) != len(self.scores) or self.scores != sorted(self.scores, reverse=True):
            raise ValueError("scores must fall, and each needs a rank")
        return self

    @classmethod
    def of(cls, scores: Sequence[float], low: float = 0.0, high: float = ANY_SIZE) -> "Band":
        falling = sorted(scores, reverse=True)
        ranks = [0]
        while (rank := max(ranks[-1] + 1, int(ranks[-1] * _RANK_GROWTH))) < len(falling):
            ranks.append(rank)
        kept = [math.ceil(falling[rank] * 1e4) / 1e4 for rank in ranks]
        return cls(low=low, high=high, count=len(falling), ranks=ranks, scores=kept)

    def false_alarm_rate(self, score: float) -> float:
        """The scanned work counts as one more human, so the rate is never 0."""
        reached = bisect_right(self.scores, -score, key=neg)
        at_most = self.ranks[reached] if reached < len(self.ranks) else self.count
        return (at_most + 1) / (self.count + 1)


def bands_by_size(humans: Sequence[Scored], smallest: int, most: int = 8) -> list[Band]:
    """Up to `most` bands that cover every size, each of about `smallest` scores or more."""
    scores, sizes = np.array(humans).T
    parts = min(most, max(1, len(humans) // smallest))
    cuts = np.quantile(sizes, np.arange(1, parts) / parts, method="higher")
    edges = [0.0, *sorted({float(cut) for cut in cuts if cut > sizes.min()}), ANY_SIZE]
    return [
        Band.of(scores[(low <= sizes) & (sizes < high)].tolist(), low, high)
        for low, high in pairwise(edges)
    ]


class Reading(NamedTuple):
    probability: float
    false_alarm_rate: float
    verdict: Literal["ai", "human", "inconclusive"]
    caveat: str = ""

    @property
    def leans(self) -> Literal["ai", "human"] | None:
        return None if self.verdict == "inconclusive" else self.verdict


class Calibration(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    format: Literal[1] = 1
    weights_sha256: str = ""
    """Of the model that gave the scores; `Model.save` fills it in."""
    default_rate: float = Field(gt=0, lt=0.5)
    slope: float = 1.0
    intercept: float = 0.0
    """With `slope`, turns a score into log-odds at even odds."""
    clear_below: float
    """Scores under this show no sign of AI."""
    bands: list[Band] = Field(min_length=1)
    """They may overlap, as for groups of writers: the one least sure of the score counts."""

    def log_odds(self, score: float) -> float:
        return self.slope * score + self.intercept

    def probability(self, score: float) -> float:
        odds = min(max(self.log_odds(score), -_PROBABILITY_LIMIT), _PROBABILITY_LIMIT)
        return 1 / (1 + math.exp(-odds))

    def false_alarm_rate(self, scored: Scored) -> float:
        bands = [band for band in self.bands if band.low <= scored.size < band.high]
        return max(band.false_alarm_rate(scored.score) for band in bands or self.bands)

    def read(self, scored: Scored, allowed_rate: float | None = None) -> Reading:
        probability, rate = self.probability(scored.score), self.false_alarm_rate(scored)
        if rate <= (allowed_rate or self.default_rate) and probability > 0.5:
            return Reading(probability, rate, "ai")
        if scored.score < self.clear_below:
            return Reading(probability, rate, "human")
        lowest = self.false_alarm_rate(Scored(math.inf, scored.size))
        caveat = _UNSUPPORTED.format(lowest) if allowed_rate and allowed_rate < lowest else ""
        return Reading(probability, rate, "inconclusive", caveat)
