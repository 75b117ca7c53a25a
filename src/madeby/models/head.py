"""The small trained network that sits on a backbone's features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Head:
    """One hidden layer. Features go in as they are; logits come out, one for each class."""

    center: Floats
    hidden: Floats
    hidden_bias: Floats
    out: Floats
    out_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        return self.finish(self.project(features))

    def log_odds(self, features: Floats) -> Floats:
        """Of the second class against the first."""
        logits = self(features)
        return logits[..., 1] - logits[..., 0]

    def gradient(self, features: Floats) -> Floats:
        """Of `log_odds`, for one row of features."""
        slopes: Floats = (self.project(features) > 0) * (self.out[:, 1] - self.out[:, 0])
        return self.hidden @ slopes

    def project(self, features: Floats) -> Floats:
        """The linear half, which commutes with averaging the features."""
        return (features - self.center) @ self.hidden + self.hidden_bias

    def finish(self, projected: Floats) -> Floats:
        return np.maximum(projected, 0) @ self.out + self.out_bias

    def plus(self, corrections: Sequence["Head"]) -> "Head":
        return Head.sum([self, Head.sum(corrections)], [1, 1])

    @classmethod
    def sum(cls, heads: Sequence["Head"], shares: Sequence[float] | None = None) -> "Head":
        """One head that gives the weighted sum of these heads' logits; by default, their mean."""
        pairs = list(zip(heads, shares or [1 / len(heads)] * len(heads), strict=True))
        center = heads[0].center
        return cls(
            center,
            np.concatenate([head.hidden for head in heads], axis=1),
            np.concatenate([head.project(center) for head in heads]),
            np.concatenate([head.out * np.float32(share) for head, share in pairs]),
            np.sum([head.out_bias * np.float32(share) for head, share in pairs], axis=0),
        )

    @classmethod
    def from_weights(cls, weights: Mapping[str, NDArray[np.generic]], name: str = "head") -> "Head":
        return cls(*(weights[f"{name}.{f.name}"].astype(np.float32) for f in fields(cls)))

    def to_weights(self, name: str = "head") -> dict[str, NDArray[np.generic]]:
        weights = {f"{name}.{f.name}": getattr(self, f.name) for f in fields(self)}
        return weights | {f"{name}.hidden": self.hidden.astype(np.float16)}
