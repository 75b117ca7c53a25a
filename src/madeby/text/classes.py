"""The classes that text models tell apart."""

from enum import IntEnum

import numpy as np

from madeby.models.head import Floats


class Authorship(IntEnum):
    HUMAN = 0
    AI = 1
    EDITED = 2
    REWRITTEN = 3
    """AI text after a paraphraser or humanizer."""


def ai_odds(logits: Floats, edited_discount: float = 0.0) -> Floats:
    """The log-odds of AI, rewritten or not, against a person's text, edited or not."""
    human, ai, edited, rewritten = logits.T
    odds: Floats = np.logaddexp(ai, rewritten) - np.logaddexp(human, edited - edited_discount)
    return odds


def edited_odds(logits: Floats) -> Floats:
    return logits[..., Authorship.EDITED] - logits[..., Authorship.HUMAN]


def rewritten_odds(logits: Floats) -> Floats:
    return logits[..., Authorship.REWRITTEN] - logits[..., Authorship.AI]
