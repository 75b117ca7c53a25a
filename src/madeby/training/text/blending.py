"""Fit the `Blend` on held-out sources."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from madeby.text.classes import Authorship, ai_odds, edited_odds, rewritten_odds
from madeby.text.classifier import Blend
from madeby.text.sentences import chances_of_ai, sentence_signals
from madeby.training.text.held_out import HeldOut

_RATES = np.array([0.002, 0.005, 0.01])
_WORTH_OF_CATCHING = {Authorship.AI: 1.0, None: 0.3, Authorship.EDITED: -0.1}
_HUMAN_SENTENCES_MARKED = 0.009
_HUMANS_CALLED_EDITED = 0.002
_PLAIN_AI_CALLED_REWRITTEN = 0.03
_PURE_TEXTS_FOR_SMOOTHING = 1000


def fit_blend(held: Sequence[HeldOut]) -> Blend:
    blend = _fit_sentences(held, _fit_passages(held))
    humans = np.array([h.runs.logits[0] for h in held if h.is_plain_human])
    plain = [h for h in held if h.example.label == Authorship.AI and not h.example.rewritten]
    rewritten = rewritten_odds(np.array([h.runs.logits[0] for h in plain]))
    return replace(
        blend,
        marked_above=_marking_bar(held, blend),
        edited_above=float(np.quantile(edited_odds(humans), 1 - _HUMANS_CALLED_EDITED)),
        rewritten_above=max(0.0, float(np.quantile(rewritten, 1 - _PLAIN_AI_CALLED_REWRITTEN))),
    )


def _marking_bar(held: Sequence[HeldOut], blend: Blend) -> float:
    """The lowest document score from which few human sentences are marked."""
    humans = [(h.best(blend).score, h.traces) for h in held if h.is_plain_human]
    allowed = _HUMAN_SENTENCES_MARKED * sum(len(traces.tokens) for _, traces in humans)
    for score, traces in sorted(humans, key=lambda pair: -pair[0]):
        if (allowed := allowed - np.sum(chances_of_ai(traces, blend) > 0.5)) < 0:
            return score
    return blend.human_mean


def _fit_passages(held: Sequence[HeldOut]) -> Blend:
    """Logistic regression, then a search for what catches most at low false-alarm rates."""
    pure = [h for h in held if h.example.label in (Authorship.HUMAN, Authorship.AI)]
    tokens = np.array([h.runs.tokens[0] for h in pure])
    signals = [
        ai_odds(np.array([h.runs.logits[0] for h in pure])),
        np.array([h.runs.patterns[0] for h in pure]),
        np.ones(len(pure)),
    ]
    trusted = np.stack(signals, axis=1) * (tokens / (tokens + Blend.half_trust_tokens))[:, None]
    blend = Blend(*_regress(trusted, [h.example.label == Authorship.AI for h in pure]))

    is_human = np.array([h.is_plain_human for h in held])
    groups = [(h.example.label, h.example.source) for h in held]
    sizes = Counter(groups)
    sources = Counter(label for label, _ in sizes)
    worth = np.array([_WORTH_OF_CATCHING.get(g[0], 0) / sizes[g] / sources[g[0]] for g in groups])

    def merit(tried: Blend) -> float:
        scores = np.array([h.best(tried).score for h in held])
        thresholds = np.quantile(scores[is_human], 1 - _RATES)
        return float(worth @ (scores[:, None] > thresholds).mean(axis=1))

    choices = [
        *({"edited_discount": discount} for discount in (1.0, 2.0)),
        *({"patterns": blend.patterns * factor} for factor in (0.7, 1.4)),
        *({"search_cost": cost} for cost in (0.0, 0.5, 1.0)),
        *({"half_trust_tokens": tokens} for tokens in (30.0, 120.0)),
    ]
    blend = _search(blend, choices, merit)
    usual = np.array([h.best(blend).score for h in held if h.is_plain_human])
    return replace(blend, human_mean=float(usual.mean()), human_spread=float(usual.std()))


def _fit_sentences(held: Sequence[HeldOut], blend: Blend) -> Blend:
    mixed = [h for h in held if h.example.label is None]
    signals = np.concatenate([sentence_signals(h.traces) for h in mixed])
    weights = _regress(signals, [a == Authorship.AI for h in mixed for a in h.example.labels])
    pure = [h for h in held if h.example.label in (Authorship.HUMAN, Authorship.AI)]
    judged = mixed + pure[:: max(1, len(pure) // _PURE_TEXTS_FOR_SMOOTHING)]
    truth = np.array([label == Authorship.AI for h in judged for label in h.example.labels])

    def merit(tried: Blend) -> float:
        chances = np.concatenate([chances_of_ai(h.traces, tried) for h in judged])
        return -float(np.mean((chances - truth) ** 2))

    features, patterns, offset = weights
    blend = replace(
        blend, sentence_features=features, sentence_patterns=patterns, sentence_offset=offset
    )
    choices = [
        *({"switch_chance": chance} for chance in (0.05, 0.15, 0.2)),
        *({"sentence_offset": offset + shift} for shift in (-0.6, -0.3, 0.3)),
        *({"sentence_features": features * factor} for factor in (0.7, 1.3)),
        *({"sentence_patterns": patterns * factor} for factor in (0.7, 1.3)),
    ]
    return _search(blend, choices, merit)


def _regress(signals: np.ndarray, is_ai: Sequence[bool]) -> list[float]:
    model = LogisticRegression(fit_intercept=False, class_weight="balanced").fit(signals, is_ai)
    return [float(weight) for weight in model.coef_[0]]


def _search(
    blend: Blend, changes: Sequence[Mapping[str, float]], merit: Callable[[Blend], float]
) -> Blend:
    """Try each change in turn, and keep those that help."""
    best = merit(blend)
    for change in changes:
        if (reached := merit(tried := replace(blend, **change))) > best:
            blend, best = tried, reached
    return blend
