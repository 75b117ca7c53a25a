import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from madeby.training import metrics
from madeby.training.folds import assign_folds

scores = st.lists(st.integers(-5, 5), min_size=1)


@given(scores, scores)
def test_auroc_equals_scikit_learns(human, ai):
    expected = roc_auc_score([0] * len(human) + [1] * len(ai), human + ai)
    assert metrics.auroc(human, ai) == pytest.approx(expected)


def test_caught_allows_one_false_alarm_in_a_hundred():
    assert metrics.caught_at(range(100), [97.5, 98, 98.5, 200]) == 0.5


def test_equal_error_rate():
    assert metrics.equal_error_rate([0, 1, 2, 5], [3, 6, 7, 8]) == 0.25


def test_folds_spread_each_class():
    folds = assign_folds(list("aabbccdd"), [0, 0, 0, 0, 1, 1, 1, 1], 2)
    assert folds["a"] != folds["b"]
    assert folds["c"] != folds["d"]
