"""PyTorch's seeded random draws on CPU, reproduced with NumPy."""

import threading
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

# Past this many tokens, carrying out the shuffle costs less than following each through it.
_MAX_FOLLOWED = 400
_thread = threading.local()


class Draws(Protocol):
    def stream(self, seed: int) -> int:
        """The part of a seed that the generator uses."""

    def bits(self, seed: int, count: int) -> NDArray[np.bool_]:
        """`randint(0, 2, (count,))`"""

    def shuffled(self, seed: int, size: int, count: int) -> NDArray[np.int64]:
        """`randperm(size)[:count]`"""

    def picks(self, seed: int, size: int, count: int, items: list[int]) -> list[bool]:
        """Whether each item is in `randperm(size)[:count]`."""


class CpuDraws:
    """`randperm` is a forward Fisher-Yates shuffle, so its first steps settle its first places."""

    def stream(self, seed: int) -> int:
        return seed % 2**32

    def bits(self, seed: int, count: int) -> NDArray[np.bool_]:
        return (_outputs(seed, count) & 1).astype(bool)

    def shuffled(self, seed: int, size: int, count: int) -> NDArray[np.int64]:
        moved: dict[int, int] = {}
        head = []
        for step, other in enumerate(_swaps(seed, size, count).tolist()):
            head.append(moved.get(other, other))
            moved[other] = moved.get(step, step)
        return np.array(head, dtype=np.int64)

    def picks(self, seed: int, size: int, count: int, items: list[int]) -> list[bool]:
        if len(items) > _MAX_FOLLOWED:
            return list(np.isin(items, self.shuffled(seed, size, count)))
        swaps = _swaps(seed, size, count)
        return [_is_picked(item, swaps) for item in items]


def _is_picked(place: int, swaps: NDArray[np.uint32]) -> bool:
    # An item stays put until a step picks it, or until the step at its own place throws it ahead.
    step = 0
    while not np.count_nonzero(swaps[step : place + 1] == place):
        if place >= len(swaps):
            return False
        step, place = place + 1, int(swaps[place])
    return True


@lru_cache(maxsize=256)
def _swaps(seed: int, size: int, count: int) -> NDArray[np.uint32]:
    """The place that each step of the shuffle swaps with its own."""
    steps, choices = _steps(size, count)
    swaps = _outputs(seed, count)
    swaps %= choices
    swaps += steps
    return swaps


@lru_cache(maxsize=8)
def _steps(size: int, count: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    steps = np.arange(count, dtype=np.uint32)
    return steps, np.uint32(size) - steps


def _outputs(seed: int, count: int) -> NDArray[np.uint32]:
    # Only the legacy class seeds MT19937 as PyTorch does. Making one costs more than using it.
    if not hasattr(_thread, "generator"):
        _thread.generator = np.random.RandomState()
    generator: np.random.RandomState = _thread.generator
    generator.seed(seed % 2**32)
    return generator.randint(0, 2**32, count, dtype=np.uint32)
