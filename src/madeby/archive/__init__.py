"""Has this text been seen before, and when? In the user's archive, in a batch, or on the web."""

from pathlib import Path

from madeby.settings import Settings


def default_folder() -> Path:
    return Settings.load().home / "archive"
