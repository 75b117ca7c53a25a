"""Convert a public model once, keep it in the cache folder, and open it in ONNX Runtime."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import onnxruntime
from filelock import FileLock

from madeby.errors import ModelError
from madeby.settings import Settings

if TYPE_CHECKING:
    import onnx

Build = Callable[[], "onnx.ModelProto"]

_sessions: dict[Path, onnxruntime.InferenceSession] = {}
_opening = threading.RLock()


def is_converted(file_name: str) -> bool:
    return (Settings.load().cache / file_name).exists()


def open_graph(file_name: str, build: Build) -> onnxruntime.InferenceSession:
    """One session a process, shared by its threads. Put a version in `file_name`."""
    path = Settings.load().cache / file_name
    if path not in _sessions:
        with _opening:
            if path not in _sessions:
                _sessions[path] = _open_or_rebuild(path, build)
    return _sessions[path]


def _open_or_rebuild(path: Path, build: Build) -> onnxruntime.InferenceSession:
    if path.exists():
        with suppress(ModelError):
            return _open(path)
    _convert(path, build)
    return _open(path)


def _convert(path: Path, build: Build) -> None:
    partial = path.with_suffix(".partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                try:
                    partial.write_bytes(build().SerializeToString())
                    partial.replace(path)
                finally:
                    partial.unlink(missing_ok=True)
    except OSError as error:
        raise ModelError(f"Could not write the model to {path.parent}: {error}") from error


def _open(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Each run stays on one thread, so a result depends on neither its batch nor the core count.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    usable = ("CUDAExecutionProvider", "CPUExecutionProvider")
    providers = [name for name in onnxruntime.get_available_providers() if name in usable]
    try:
        return onnxruntime.InferenceSession(path, options, providers)
    except Exception as error:  # ONNX Runtime's errors share no base class.
        path.unlink(missing_ok=True)
        raise ModelError(f"ONNX Runtime could not open {path}: {error}") from error
