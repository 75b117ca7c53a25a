import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from madeby.watermark.coins import Coins
from madeby.watermark.draws import CpuDraws
from madeby.watermark.green_list import GreenList
from madeby.watermark.key import GreenListSettings, SynthIDSettings
from madeby.watermark.significance import log_tail, strongest_window
from madeby.watermark.synthid import SynthID


@given(flips=st.integers(0, 300), share=st.floats(0, 1), chance=st.floats(0.1, 0.9))
def test_the_tail_is_the_exact_binomial(flips, share, chance):
    heads = round(flips * share)
    expected = binom.logsf(heads - 1, flips, chance)
    assert log_tail(heads, flips, chance) == pytest.approx(expected, abs=1e-6)


def test_the_tail_does_not_underflow():
    assert log_tail(10_000, 10_000, 0.25) == pytest.approx(10_000 * math.log(0.25))


@given(st.lists(st.integers(0, 60), max_size=200))
def test_a_window_counts_each_of_its_coins_once(identities):
    identity = np.array(identities, dtype=np.int64)
    coins = Coins(len(identity), np.arange(len(identity)), identity, identity % 3 == 0, 1 / 3)
    window = strongest_window(coins)
    inside = set(identities[window.start : window.end])
    assert (window.heads, window.flips) == (sum(coin % 3 == 0 for coin in inside), len(inside))


def test_repetitive_unmarked_text_gives_no_more_small_p_values_than_chance(scheme):
    rng = np.random.default_rng(0)
    p_values = []
    for _ in range(300):
        secret = int(rng.integers(2**62))
        if scheme == "synthid":
            keys = rng.integers(2**32, size=30).tolist()
            settings = SynthIDSettings(
                scheme=scheme, ngram_len=3, keys=keys, sampling_table_seed=secret
            )
            test = SynthID(settings, CpuDraws())
        else:
            settings = GreenListSettings(scheme=scheme, hashing_key=secret, context_width=2)
            test = GreenList(settings, 200, CpuDraws())
        ids = np.tile(rng.zipf(1.5, 40) % 200, 5)
        p_values.append(math.exp(strongest_window(test.coins(ids)).log_p))
    assert np.mean(np.array(p_values) < 0.1) <= 0.1
    assert min(p_values) > 0.0001


def test_seeds_that_the_generator_cannot_tell_apart_are_one_coin():
    settings = GreenListSettings(scheme="lefthash", hashing_key=2**32)
    ids = np.column_stack([np.arange(100, 200), np.full(100, 7)]).ravel()
    coins = GreenList(settings, 1000, CpuDraws()).coins(ids)
    assert coins.count(0, len(ids))[1] == 100
