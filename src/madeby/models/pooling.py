"""Sum up the tokens of a picture or of a stretch of speech."""

import numpy as np

from madeby.models.head import Floats


def pool(tokens: Floats) -> Floats:
    """Each state's mean, then its spread."""
    return np.concatenate([tokens.mean(axis=0), tokens.std(axis=0)])


def token_shares(tokens: Floats, gradient: Floats) -> Floats:
    """To first order, how much each token adds to a score with this gradient over `pool`."""
    by_mean, by_spread = np.split(gradient, 2)
    away, spread = tokens - tokens.mean(axis=0), tokens.std(axis=0) + 1e-6
    shares: Floats = away @ by_mean + (away**2 - spread**2) @ (by_spread / (2 * spread))
    return shares / np.float32(len(tokens))
