"""A real `madeby serve` on a free loopback port."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

MADEBY = [sys.executable, "-m", "madeby"]


def eventually(check, seconds=120):
    """The first true value that `check` returns."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s"
        time.sleep(0.05)
    return value


class Program:
    """A madeby command in the background, with its output in `log`."""

    def __init__(self, home, arguments, environment):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self.arguments = list(arguments)
        self.environment = {**os.environ, "MADEBY_HOME": str(home), **environment}
        self.process = None
        self._log = self.home.with_name(f"{self.home.name}.log")

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def launch(self, ready):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*MADEBY, *self.arguments], env=self.environment, stdout=log, stderr=log
            )

        def started():
            assert self.process.poll() is None, self.log
            return re.search(ready, self.log)

        return eventually(started)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process:
            self.process.terminate()
            try:
                self.process.wait(30)
            finally:
                self.kill()


class Server(Program):
    url = None

    def start(self):
        self.url = self.launch(r"madeby is at (\S+) ")[1]

    def add_key(self, name):
        command = [*MADEBY, "keys", "add", name]
        return subprocess.check_output(command, env=self.environment, text=True).strip()


@contextmanager
def serve(home, *arguments, keys_required=False, **environment):
    """With `keys_required`, `server.key` is a first key, named "first"."""
    if keys_required:
        environment["MADEBY_ALLOWED_HOSTS"] = "madeby.test"
    server = Server(home, ["serve", "--port", "0", *arguments], environment)
    try:
        if keys_required:
            server.key = server.add_key("first")
        server.start()
        yield server
    finally:
        server.stop()
