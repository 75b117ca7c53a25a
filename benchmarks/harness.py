"""What the speed and load benchmarks share."""

import json
import lzma
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import psutil

MADEBY = [sys.executable, "-m", "madeby"]


def essays(data: Path, count: int) -> list[str]:
    """A seeded sample of test texts that are short enough for RoBERTa to read whole."""
    texts = []
    for name in ("blog_18f", "ellipse", "mazur_persuasion", "opspam_hotels"):
        with lzma.open(data / "text/test" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
            found = [row["text"] for row in map(json.loads, lines)]
        texts += [text for text in found if 150 <= len(text.split()) <= 350][:count]
    return random.Random(0).sample(texts, count)


def write_table(path: Path, texts: list[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The best of `repeats` runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def megabytes(process: int) -> float:
    """Resident memory, with the process's children."""
    try:
        family = [parent := psutil.Process(process), *parent.children(recursive=True)]
        return sum(member.memory_info().rss for member in family) / 2**20
    except psutil.Error:
        return 0


def peak_megabytes(*command: object) -> float:
    peak = 0.0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.1)
    return peak


@contextmanager
def server(home: Path, *options: object) -> Iterator[tuple[httpx2.Client, int]]:
    """A client of a fresh server on loopback, and the server's process id."""
    command = [*MADEBY, "serve", "--port", "0", *map(str, options)]
    log = home / "server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, env=os.environ | {"MADEBY_HOME": str(home)}, stderr=output
        ) as run,
    ):
        try:
            while not (started := re.search(r"madeby is at (\S+) ", log.read_text())):
                assert run.poll() is None, log.read_text()
                time.sleep(0.1)
            with httpx2.Client(base_url=started[1], timeout=600, trust_env=False) as client:
                yield client, run.pid
        finally:
            run.terminate()
