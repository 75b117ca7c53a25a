"""Split data so that a model is always judged on sources that it never saw."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray


def assign_folds(
    families: Sequence[str], classes: Sequence[Hashable], count: int
) -> dict[str, int]:
    """Each family goes whole to the fold that has the least of its classes, largest first."""
    sizes = Counter(zip(families, classes, strict=True))
    totals = Counter(classes)
    held: list[Counter[Hashable]] = [Counter() for _ in range(count)]
    folds = {}
    for family, _ in Counter(families).most_common():
        own = {c: sizes[family, c] for c in totals}
        overlap = [sum(fold[c] * own[c] / totals[c] ** 2 for c in totals) for fold in held]
        folds[family] = int(np.argmin(overlap))
        held[folds[family]].update(own)
    return folds


def fold_of_each(
    families: Sequence[str], classes: Sequence[Hashable], count: int
) -> NDArray[np.int64]:
    folds = assign_folds(families, classes, count)
    return np.array([folds[family] for family in families])
