"""Progress on standard error, so that it never mixes with results."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LOG_SECONDS = 20


@contextmanager
def progress_bar(*, log: bool = False) -> Iterator[Callable[[str, int, int | None], None]]:
    """Yields a function of a step's name, the amount done, and its size if known.

    Without a terminal there is no bar; with `log`, a line is printed now and then instead.
    """
    if not sys.stderr.isatty():
        yield _logger() if log else lambda *_: None
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = bar.add_task("", total=None)

    def show(step: str, done: int, size: int | None) -> None:
        # It starts with the first result, after any download has shown its own bar.
        bar.start()
        bar.update(task, description=step, completed=done, total=size)

    try:
        yield show
    finally:
        bar.stop()


def _logger() -> Callable[[str, int, int | None], None]:
    last_step, last_time = "", 0.0

    def log(step: str, done: int, size: int | None) -> None:
        nonlocal last_step, last_time
        if step != last_step or done == size or time.monotonic() - last_time > _LOG_SECONDS:
            print(f"{step}: {done:,}{f' of {size:,}' if size else ''}", file=sys.stderr, flush=True)
            last_step, last_time = step, time.monotonic()

    return log
