"""Files that are made once from public models and kept in the cache folder."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

from madeby.errors import ModelError
from madeby.settings import Settings

Opened = TypeVar("Opened")

_opened: dict[str, object] = {}
_opening = threading.RLock()


def is_cached(file_name: str) -> bool:
    return (Settings.load().cache / file_name).exists()


def open_cached(
    file_name: str, make: Callable[[], bytes], open_: Callable[[Path], Opened]
) -> Opened:
    """Opens it once a process. A file that does not open is made again."""
    if file_name not in _opened:
        with _opening:
            if file_name not in _opened:
                _opened[file_name] = _open_or_make(Settings.load().cache / file_name, make, open_)
    return cast(Opened, _opened[file_name])


def _open_or_make(path: Path, make: Callable[[], bytes], open_: Callable[[Path], Opened]) -> Opened:
    if path.exists():
        with suppress(Exception):  # The libraries' errors share no base class.
            return open_(path)
        with suppress(OSError):
            path.unlink()
    _write(path, make)
    try:
        return open_(path)
    except Exception as error:
        raise ModelError(f"Could not open {path}: {error}") from error


def _write(path: Path, make: Callable[[], bytes]) -> None:
    from filelock import FileLock

    partial = path.with_suffix(".partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                try:
                    partial.write_bytes(make())
                    partial.replace(path)
                finally:
                    partial.unlink(missing_ok=True)
    except OSError as error:
        raise ModelError(f"Could not write the model to {path.parent}: {error}") from error
