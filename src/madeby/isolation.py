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
_CRASHED = "The decoder crashed on this file, which is probably damaged."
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
    try:
        worker = _idle.pop()
    except IndexError:
        worker = Worker()
    try:
        return worker.call(function, *args, seconds=seconds, memory=memory)
    finally:
        _idle.append(worker)


class CrashError(InputError):
    """The worker died without an answer."""


class Worker:
    """Serves one call at a time. Its process starts when needed, and again after it has ended."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def call(
        self,
        function: Callable[..., Result],
        *args: object,
        seconds: float,
        memory: int | None = None,
    ) -> Result:
        process = self._running()
        done = threading.Event()
        breaches: list[str] = []
        limits = (process, done, seconds, memory, breaches)
        watch = threading.Thread(target=_watch, args=limits, daemon=True)
        watch.start()
        try:
            _send(cast(IO[bytes], process.stdin), (function, args, seconds))
            result, error = pickle.load(cast(IO[bytes], process.stdout))
        except BaseException as failure:
            self.close()
            if not isinstance(failure, EOFError | OSError | pickle.UnpicklingError):
                raise
            raise (InputError(breaches[0]) if breaches else CrashError(_CRASHED)) from None
        finally:
            done.set()
            watch.join()
        if error:
            raise error
        return cast(Result, result)

    def close(self) -> None:
        """Kill the process. Another thread may do this to end a call."""
        if process := self._process:
            process.kill()
            process.wait()

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._process and self._process.poll() is None:
            return self._process
        if self._process:
            with suppress(OSError), self._process:  # Closes its pipes.
                pass
        # -P keeps the current folder, which may hold someone else's files, off the import path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOTSTRAP, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        return self._process


_idle: list[Worker] = []


@atexit.register
def _stop_idle_workers() -> None:
    while _idle:
        _idle.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def _watch(
    process: "subprocess.Popen[bytes]",
    done: threading.Event,
    seconds: float,
    memory: int | None,
    breaches: list[str],
) -> None:
    deadline = time.monotonic() + seconds
    while not breaches and not done.wait(_WATCH_SECONDS):
        if time.monotonic() > deadline:
            breaches.append(f"Reading this took over {seconds:g} seconds and was stopped.")
        elif memory and _resident_bytes(process.pid) > memory:
            breaches.append(f"Reading this needed over {memory >> 20:,} MB and was stopped.")
    if breaches:
        process.kill()
        process.wait()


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
