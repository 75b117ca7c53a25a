"""The language model's states for training windows, kept on disk so that training can resume."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from madeby.models.language_model import BASE, STATE_LAYERS, STATE_SIZE, LanguageModel
from madeby.parallel import ordered_map
from madeby.text.windows import Window

STEPS_PER_DEVIATION = 24
_SCALE_WINDOWS = 100
_ENTRY = np.dtype([("key", "<u8"), ("row", "<u8")])


class StateStore:
    """Standardised states, one byte a number, found by the window's content."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._states_path = folder / "states.int8"
        self._index_path = folder / "index.bin"
        self._scale_path = folder / "scale.npy"
        self._states_path.touch()
        self._index_path.touch()
        self._load()

    @property
    def scale(self) -> NDArray[np.float32]:
        """The mean and the deviation that were taken out of the states."""
        scale: NDArray[np.float32] = np.load(self._scale_path)
        return scale

    def __contains__(self, window: Window) -> bool:
        return _key(window) in self._rows

    def __getitem__(self, window: Window) -> NDArray[np.int8]:
        row = self._rows[_key(window)]
        return self._states[row : row + len(window.tokens)]

    def fill(self, windows: Iterable[Window], progress: Callable[[int, int], None]) -> None:
        missing = list({_key(w): w for w in windows if w not in self}.values())
        if not missing:
            return
        model = LanguageModel(BASE, STATE_LAYERS)
        if not self._scale_path.exists():
            sample = np.concatenate([model(w.tokens)[1:] for w in missing[:_SCALE_WINDOWS]])
            np.save(self._scale_path, np.stack([sample.mean(0), sample.std(0)]))
        mean, deviation = self.scale

        def encode(window: Window) -> bytes:
            steps = (model(window.tokens)[1:] - mean) * (STEPS_PER_DEVIATION / deviation)
            return bytes(np.rint(steps).clip(-127, 127).astype(np.int8))

        with (
            FileLock(self._index_path.with_suffix(".lock")),
            self._states_path.open("r+b", buffering=0) as states,
            self._index_path.open("ab", buffering=0) as index,
        ):
            # An interrupted run may have left half a row; the next write covers it.
            states.seek(self._states_path.stat().st_size // STATE_SIZE * STATE_SIZE)
            for done, encoded in enumerate(ordered_map(encode, missing)):
                entry = np.array((_key(missing[done]), states.tell() // STATE_SIZE), _ENTRY)
                states.write(encoded)
                index.write(entry.tobytes())
                progress(done + 1, len(missing))
        self._load()

    def _load(self) -> None:
        self._rows: dict[int, int] = dict(np.fromfile(self._index_path, _ENTRY).tolist())
        shape = (self._states_path.stat().st_size // STATE_SIZE, STATE_SIZE)
        self._states: NDArray[np.int8] = (
            np.asarray(np.memmap(self._states_path, np.int8, "r", shape=shape))
            if shape[0]
            else np.empty(shape, np.int8)
        )


def _key(window: Window) -> int:
    content = np.array(window.tokens, "<i4").tobytes()
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())
