"""Set the text model's thresholds from held-out human texts."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from madeby.models.calibration import ANY_SIZE, Band, Calibration, Scored, bands_by_size
from madeby.text.classes import Authorship
from madeby.text.classifier import Blend
from madeby.text.eligibility import MIN_WORDS
from madeby.training.fit import fit_calibration
from madeby.training.text.held_out import HeldOut

DEFAULT_RATE = 0.002
_SMALLEST_BAND = 2500
_SMALLEST_GROUP = 500
# From, to, and the length of the joined documents that stand for that range, in words.
_LONG_BANDS = [(600, 2000, 1200), (2000, ANY_SIZE, 7000)]
_JOINED_DOCUMENTS = 1500


def fit_thresholds(held: Sequence[HeldOut], blend: Blend) -> Calibration:
    scorable = [h for h in held if h.example.words >= MIN_WORDS]
    humans = [h for h in scorable if h.is_plain_human]
    scores = [h.scored(blend) for h in humans]
    bands = bands_by_size(scores, _SMALLEST_BAND, most=4)
    non_native = [s.score for s, h in zip(scores, humans, strict=True) if h.example.non_native]
    if len(non_native) >= _SMALLEST_GROUP:
        bands.append(Band.of(non_native))
    # Joined texts can only raise the bar. One author's style does not average out as theirs do.
    for low, high, words in _LONG_BANDS:
        bands.append(Band.of([s.score for s in _joined(humans, words, blend)], low, high))
    ai = [h.best(blend).score for h in scorable if h.example.label == Authorship.AI]
    return fit_calibration([s.score for s in scores], ai, bands, default_rate=DEFAULT_RATE)


def _joined(humans: Sequence[HeldOut], words: int, blend: Blend) -> Iterator[Scored]:
    """Long documents, each made of texts from one source."""
    rng = random.Random(words)
    groups = defaultdict(list)
    for human in humans:
        groups[human.example.source, id(human.classifier)].append(human)
    for _ in range(min(_JOINED_DOCUMENTS, len(humans))):
        first = rng.choice(humans)
        group = groups[first.example.source, id(first.classifier)]
        others, size = [], first.example.words
        while size < words:
            others.append(rng.choice(group))
            size += others[-1].example.words
        yield first.followed_by(others).scored(blend)
