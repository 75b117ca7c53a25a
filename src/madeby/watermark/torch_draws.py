"""Seeded random draws made by PyTorch itself, for devices that NumPy cannot imitate."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray


@dataclass(frozen=True)
class TorchDraws:
    device: str

    def is_available(self) -> bool:
        return self.device == "cpu" or torch.cuda.is_available()

    def stream(self, seed: int) -> int:
        return seed

    def bits(self, seed: int, count: int) -> NDArray[np.bool_]:
        drawn = torch.randint(0, 2, (count,), generator=self._seeded(seed), device=self.device)
        return drawn.bool().cpu().numpy()

    def shuffled(self, seed: int, size: int, count: int) -> NDArray[np.int64]:
        drawn = torch.randperm(size, generator=self._seeded(seed), device=self.device)
        return drawn[:count].cpu().numpy()

    def picks(self, seed: int, size: int, count: int, items: list[int]) -> list[bool]:
        return list(np.isin(items, self.shuffled(seed, size, count)))

    def _seeded(self, seed: int) -> torch.Generator:
        return torch.Generator(device=self.device).manual_seed(seed)
