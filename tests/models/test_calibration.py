import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from madeby.errors import UsageError
from madeby.models.calibration import Band, Scored
from madeby.models.smoothing import smooth
from madeby.models.trained import Model
from madeby.training.recalibrate import recalibrate

scores = st.floats(-20, 20)


@given(st.lists(scores, min_size=1, max_size=300), scores)
def test_a_false_alarm_rate_is_never_understated(humans, score):
    exact = (1 + sum(human >= score for human in humans)) / (1 + len(humans))
    assert exact <= Band.of(humans).false_alarm_rate(score) <= 1


@given(st.lists(st.floats(-4, 4), min_size=1, max_size=6))
def test_smoothing_equals_the_sum_over_all_paths(evidence):
    paths = np.array(list(itertools.product([0, 1], repeat=len(evidence))))
    weights = np.exp(paths @ evidence) * np.where(np.diff(paths) != 0, 0.1, 0.9).prod(axis=1)
    assert smooth(evidence, 0.1) == pytest.approx(weights @ paths / weights.sum())


def test_own_humans_set_the_bar_for_their_sizes_only():
    base = Model.shipped("text").calibration
    own = recalibrate(base, [Scored(20 + n / 1000, 300) for n in range(600)])
    assert base.read(Scored(20.3, 300)).verdict == "ai"
    assert own.read(Scored(20.3, 300)).verdict == "inconclusive"
    assert own.read(Scored(21, 300)).verdict == "ai"
    assert own.read(Scored(20.3, 5000)).verdict == "ai"


def test_a_small_sample_claims_no_more_than_it_supports():
    base = Model.shipped("text").calibration
    own = recalibrate(base, [Scored(-5, 300)] * 49)
    assert own.false_alarm_rate(Scored(math.inf, 300)) == own.default_rate == 1 / 50
    with pytest.raises(UsageError, match="needs 30"):
        recalibrate(base, [Scored(0, 300)] * 5)
