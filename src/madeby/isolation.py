"""Run a decoder in a worker process, so that a hang, crash or memory blow-up fails one input.

`multiprocessing` cannot do this: it runs the caller's script again, and refuses to start from a
daemon process such as a Celery worker. This contains faults; it is not a security sandbox.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from madeby.errors import InputError, MadebyError

Result = TypeVar("Result")

MAX_SECONDS = 60.0
MAX_MEMORY_BYTES = 2**30
_WATCH_SECONDS = 0.05
_ORPHAN_GRACE_SECONDS = 5
_BOOTSTRAP = "import sys; sys.path[:] = sys.argv[1:]; import madeby.isolation as i; i._serve()"


def isolated(
    function: Callable[..., Result],
    *args: object,
    seconds: float = MAX_SECONDS,
    memory: int = MAX_MEMORY_BYTES,
) -> Result:
    """`function(*args)`, in a worker that serves one call at a time and is then used again.

    The function must be importable, and its arguments and result must pickle. A `MadebyError`
    comes through as it is; any other failure becomes an `InputError`.
    """
    worker = _take_worker()
    try:
        result, error = worker.call(function, args, seconds, memory)
    except BaseException:
        worker.stop()
        raise
    _idle.append(worker)
    if error:
        raise error
    return cast(Result, result)


class _Worker:
    def __init__(self) -> None:
        # -P keeps the current folder, which may hold someone else's files, off the import path.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOTSTRAP, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self._replies = cast(IO[bytes], self.process.stdout)
        self._failure = "The decoder crashed on this file, which is probably damaged."

    def call(
        self, function: Callable[..., object], args: tuple[object, ...], seconds: float, memory: int
    ) -> tuple[object, MadebyError | None]:
        done = threading.Event()
        watch = threading.Thread(target=self._watch, args=(done, seconds, memory), daemon=True)
        watch.start()
        try:
            _send(self._requests, (function, args, seconds))
            result, error = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise InputError(self._failure) from None
        finally:
            done.set()
            watch.join()
        return result, error

    def _watch(self, done: threading.Event, seconds: float, memory: int) -> None:
        deadline = time.monotonic() + seconds
        while not done.wait(_WATCH_SECONDS):
            if time.monotonic() > deadline:
                self._failure = f"Decoding took over {seconds:g} seconds and was stopped."
            elif _resident_bytes(self.process.pid) > memory:
                self._failure = f"Decoding needed over {memory >> 20:,} MB and was stopped."
            else:
                continue
            self.process.kill()
            self.process.wait()
            return

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError):
            self._requests.close()
        self._replies.close()
        self.process.wait()


_idle: list[_Worker] = []


def _take_worker() -> _Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return _Worker()
        if worker.process.poll() is None:
            return worker
        worker.stop()


@atexit.register
def _stop_idle_workers() -> None:
    while _idle:
        _idle.pop().stop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def _resident_bytes(pid: int) -> int:
    import psutil

    try:
        process = psutil.Process(pid)
        # In a virtual environment on Windows, python.exe only launches the real interpreter.
        family = [process, *process.children()] if os.name == "nt" else [process]
        return sum(member.memory_info().rss for member in family)
    except psutil.Error:
        return 0


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a decoder prints must not mix with the replies.
    while True:
        _send(replies, _answer(*pickle.load(sys.stdin.buffer)))


def _answer(
    function: Callable[..., object], args: tuple[Any, ...], seconds: float
) -> tuple[object, MadebyError | None]:
    # Ends a hung worker whose parent was killed, even while native code holds the GIL.
    faulthandler.dump_traceback_later(seconds + _ORPHAN_GRACE_SECONDS, exit=True)
    try:
        return function(*args), None
    except MadebyError as error:
        return None, error
    except Exception as error:
        return None, InputError(f"The file is damaged ({type(error).__name__}: {error!s:.200}).")
    finally:
        faulthandler.cancel_dump_traceback_later()
