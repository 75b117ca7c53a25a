"""A key made ready for use, and the search for its mark in one text."""

import math
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from madeby.errors import UsageError
from madeby.watermark.draws import CpuDraws, Draws
from madeby.watermark.green_list import GreenList
from madeby.watermark.key import Key, SynthIDSettings
from madeby.watermark.passages import marked_passages
from madeby.watermark.significance import Window, strongest_window
from madeby.watermark.synthid import SynthID
from madeby.watermark.tokens import Reading, load_tokenizer

THRESHOLD = 0.00001
# Long texts are searched in overlapping sections, which keeps memory flat.
_SECTION_TOKENS = 8192
_OVERLAP_TOKENS = 512
_LOG_SMALLEST_P = math.log(1e-300)


@dataclass(frozen=True)
class Finding:
    p_value: float
    """Corrected for `tests`: every window, section, reading and key tried."""
    tests: int
    window: Window
    window_range: tuple[int, int]
    tokens: int
    heads: int
    flips: int
    """In the section that holds `window`: the whole text, unless it is very long."""
    chance: float
    ranges: list[tuple[int, int]]

    @property
    def found(self) -> bool:
        return self.p_value < THRESHOLD

    @property
    def too_short(self) -> bool:
        return self.chance**self.flips >= THRESHOLD


class Mark:
    def __init__(self, key: Key, name: str) -> None:
        self.key = key
        self.name = name
        draws = CpuDraws() if key.device == "cpu" else _cuda_draws(name)
        self.tokenizer = load_tokenizer(key.tokenizer_json, name)
        self.scheme = (
            SynthID(key.watermark, draws)
            if isinstance(key.watermark, SynthIDSettings)
            else GreenList(key.watermark, key.vocab_size, draws)
        )

    @classmethod
    def open(cls, path: Path) -> "Mark":
        """Shared between callers until the file changes."""
        status = path.stat() if path.is_file() else None
        return _open(path.absolute(), status and (status.st_ino, status.st_mtime_ns))

    def search(self, reading: Reading, searches: int = 1) -> Finding:
        """`searches` is how many pairs of key and reading are tried on this text."""
        ids, offsets = reading.tokenize(self.tokenizer)

        def locate(start: int, end: int) -> tuple[int, int]:
            return reading.locate(offsets[start][0], offsets[end - 1][1]) if offsets else (0, 0)

        starts = range(0, max(1, len(ids) - _OVERLAP_TOKENS), _SECTION_TOKENS - _OVERLAP_TOKENS)
        searches *= len(starts)
        ranges, sections = [], []
        for start in starts:
            coins = self.scheme.coins(ids[start : start + _SECTION_TOKENS])
            window = strongest_window(coins)
            p_value = math.exp(min(0, max(window.log_p + math.log(searches), _LOG_SMALLEST_P)))
            if p_value < THRESHOLD:
                ranges += [locate(start + a, start + b) for a, b in marked_passages(coins, window)]
            sections.append((window, p_value, start, coins.count(0, coins.tokens)))
        window, p_value, start, (heads, flips) = min(sections)
        return Finding(
            p_value=p_value,
            tests=window.tests * searches,
            window=window,
            window_range=locate(start + window.start, start + window.end),
            tokens=len(ids),
            heads=heads,
            flips=flips,
            chance=coins.chance,
            ranges=ranges,
        )


@lru_cache(maxsize=16)
def _open(path: Path, _file_version: object) -> Mark:
    return Mark(Key.load(path), path.name)


def _cuda_draws(name: str) -> Draws:
    if find_spec("torch"):
        from madeby.watermark.torch_draws import TorchDraws

        if (draws := TorchDraws("cuda")).is_available():
            return draws
    raise UsageError(
        f"The key {name} was made for CUDA, whose random numbers differ from a CPU's, so testing "
        "it here would miss its mark. It needs a CUDA GPU and `pip install 'madeby[generate]'`."
    )
