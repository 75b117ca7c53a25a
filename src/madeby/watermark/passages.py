"""Where a mark that has been found starts and ends."""

import math

import numpy as np
from numpy.typing import NDArray

from madeby.models.smoothing import runs_of
from madeby.watermark.coins import Coins
from madeby.watermark.significance import Window, log_tail

# In log-odds: what the evidence must repay for each change between marked and unmarked.
_SWITCH_COST = 5.0
_REPEAT_DISTANCE = 256
_PASSAGE_P = 0.001


def marked_passages(coins: Coins, window: Window) -> list[tuple[int, int]]:
    """Ranges of tokens, each of which shows the mark by itself."""
    passages = [(window.start, window.end)]
    # The window may span human text too, so the mark's strength is estimated again from the result.
    for _ in range(2):
        heads, flips = np.sum([coins.count(*passage) for passage in passages], axis=0)
        passages = [
            passage
            for passage in _likeliest_ranges(_log_odds(coins, heads / flips))
            if log_tail(*coins.count(*passage), coins.chance) < math.log(_PASSAGE_P / coins.tokens)
        ] or passages
    return passages


def _log_odds(coins: Coins, heads_share: float) -> NDArray[np.float64]:
    """For each token, that it is marked."""
    marked = min(heads_share, 1 - (1 - coins.chance) / 5)
    for_heads = math.log(marked / coins.chance)
    for_tails = math.log((1 - marked) / (1 - coins.chance))
    fresh = (coins.last_seen < 0) | (coins.position - coins.last_seen > _REPEAT_DISTANCE)
    weights = np.where(coins.heads, for_heads, for_tails) * fresh
    return np.bincount(coins.position, weights, coins.tokens).astype(np.float64)


def _likeliest_ranges(log_odds: NDArray[np.float64]) -> list[tuple[int, int]]:
    """Viterbi's algorithm. With two states it needs only the lead of one over the other."""
    leads = []
    lead = 0.0
    for value in log_odds.tolist():
        lead = min(max(lead, -_SWITCH_COST), _SWITCH_COST) + value
        leads.append(lead)
    states = [lead > 0] * len(leads)
    for index in range(len(leads) - 2, -1, -1):
        decided = abs(leads[index]) > _SWITCH_COST
        states[index] = leads[index] > 0 if decided else states[index + 1]
    return runs_of(np.array(states, bool))
