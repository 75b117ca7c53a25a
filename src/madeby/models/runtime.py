"""Open a converted public model in ONNX Runtime."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import onnxruntime

from madeby.models.cache import open_cached

if TYPE_CHECKING:
    import onnx


def open_graph(
    file_name: str, build: Callable[[], "onnx.ModelProto"]
) -> onnxruntime.InferenceSession:
    """One session a process, shared by its threads. Put a version in `file_name`."""
    return open_cached(file_name, lambda: build().SerializeToString(), _open)


def _open(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Each run stays on one thread, so a result depends on neither its batch nor the core count.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    usable = ("CUDAExecutionProvider", "CPUExecutionProvider")
    providers = [name for name in onnxruntime.get_available_providers() if name in usable]
    return onnxruntime.InferenceSession(path, options, providers)
