"""Fit a `Head` to features, and thresholds to the scores it gives on data it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from sklearn.linear_model import LogisticRegression
from torch.nn import functional

from madeby.models.calibration import Band, Calibration
from madeby.models.head import Floats, Head

_SCALE_ROWS = 20_000


@dataclass(frozen=True)
class Recipe:
    hidden: int = 128
    epochs: int = 6
    batch: int = 256
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    dropout: float = 0.1
    """Of the features."""
    smoothing: float = 0.0
    noise: float = 0.0
    """How much of the difference between two human examples is added to each example. What tells
    one human work from another, such as its genre or microphone, must not decide the class."""
    seed: int = 0


def fit_head(
    features: NDArray[np.floating],
    labels: ArrayLike,
    recipe: Recipe,
    *,
    weights: ArrayLike | None = None,
    offset: Floats | None = None,
) -> Head:
    """`labels` are class numbers, or a row of class shares for each example.

    With `offset`, another head's logits, the new head learns what to add to them.
    """
    torch.manual_seed(recipe.seed)
    x, y = torch.from_numpy(features), torch.as_tensor(np.asarray(labels))
    y = y.float() if y.ndim == 2 else y.long()
    classes = y.shape[1] if y.ndim == 2 else int(y.max()) + 1
    base = torch.zeros(len(x), classes) if offset is None else torch.from_numpy(offset)
    weight = torch.ones(len(x)) if weights is None else torch.as_tensor(np.asarray(weights)).float()
    sample = x[torch.randperm(len(x))[:_SCALE_ROWS]].float()
    center, scale = sample.mean(0), sample.std(0).clamp(min=1e-3)
    hidden = torch.nn.Linear(x.shape[1], recipe.hidden)
    out = torch.nn.Linear(recipe.hidden, base.shape[1])
    torch.nn.init.zeros_(out.weight)
    optimiser = torch.optim.AdamW(
        [*hidden.parameters(), *out.parameters()], weight_decay=recipe.weight_decay, fused=True
    )
    humans = torch.nonzero(((y[:, 0] if y.ndim == 2 else 1 - y) > 0) & (weight > 0))[:, 0]
    drawn = int((weight > 0).sum())
    steps = max(20, recipe.epochs * drawn // recipe.batch)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.learning_rate, total_steps=steps, pct_start=0.15
    )
    for rows in torch.multinomial(weight, steps * recipe.batch, True).view(steps, -1):
        batch = x[rows].float()
        if recipe.noise:
            pairs = x[humans[torch.randint(len(humans), (2, len(rows)))]].float()
            batch += recipe.noise * (pairs[0] - pairs[1])
        batch = (batch - center) / scale
        logits = out(hidden(functional.dropout(batch, recipe.dropout)).relu()) + base[rows]
        loss = functional.cross_entropy(logits, y[rows], label_smoothing=recipe.smoothing)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    parts = center, (hidden.weight / scale).T, hidden.bias, out.weight.T, out.bias
    return Head(*(np.ascontiguousarray(part.detach().numpy()) for part in parts))


def fit_calibration(
    human: ArrayLike,
    ai: ArrayLike,
    bands: Sequence[Band],
    *,
    default_rate: float,
    missed: float = 0.07,
) -> Calibration:
    """`missed` is the share of AI work that may be cleared as human.

    Where the bands are too small to support `default_rate`, it rises to what they do support.
    """
    humans, ais = np.asarray(human), np.asarray(ai)
    curve = LogisticRegression(class_weight="balanced", C=10).fit(
        np.concatenate([humans, ais])[:, None], [0] * len(humans) + [1] * len(ais)
    )
    slope, intercept = max(float(curve.coef_[0, 0]), 1e-3), float(curve.intercept_[0])
    return Calibration(
        default_rate=max(default_rate, *(band.false_alarm_rate(np.inf) for band in bands)),
        slope=slope,
        intercept=intercept,
        clear_below=min(float(np.quantile(ais, missed)), -intercept / slope),
        bands=list(bands),
    )
