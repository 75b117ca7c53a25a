"""Backbone features, kept on disk so that interrupted training goes on where it stopped."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from madeby.models.head import Floats
from madeby.parallel import ordered_map
from madeby.settings import Settings

Input = TypeVar("Input")
Progress = Callable[[str, int, int], None]
"""Called with the name of a step, how much of it is done, and its size."""

_COMMIT_EVERY = 50


class FeatureStore(Generic[Input]):
    """Rows of `width` numbers for each input, found by the bytes that `identify` gives for it."""

    def __init__(
        self,
        name: str,
        width: int,
        identify: Callable[[Input], bytes],
        compute: Callable[[Input], Floats],
    ) -> None:
        """`name` must change whenever `compute` does."""
        self._width, self._identify, self._compute = width, identify, compute
        self._path = Settings.load().cache / "features" / f"{name}.sqlite"
        self._path.parent.mkdir(parents=True, exist_ok=True)

    def load(self, inputs: Iterable[Input], progress: Progress) -> list[NDArray[np.float16]]:
        """The features of each input; those not yet stored are computed on all cores."""
        keyed = [(hashlib.sha256(self._identify(item)).digest()[:16], item) for item in inputs]
        with closing(sqlite3.connect(self._path, timeout=60)) as database:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute(
                "CREATE TABLE IF NOT EXISTS features (key BLOB PRIMARY KEY, rows BLOB)"
            )
            stored = {key for (key,) in database.execute("SELECT key FROM features")}
            missing = {key: item for key, item in keyed if key not in stored}
            computed = zip(missing, ordered_map(self._compute, missing.values()), strict=True)
            for done, (key, rows) in enumerate(computed, 1):
                content = rows.astype(np.float16).tobytes()
                database.execute("INSERT OR REPLACE INTO features VALUES (?, ?)", (key, content))
                if done % _COMMIT_EVERY == 0 or done == len(missing):
                    database.commit()
                progress("Computing features", done, len(missing))
            query = "SELECT rows FROM features WHERE key = ?"
            found = (database.execute(query, (key,)).fetchone()[0] for key, _ in keyed)
            return [np.frombuffer(rows, np.float16).reshape(-1, self._width) for rows in found]
