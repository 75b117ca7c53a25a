"""Logs that never hold what users sent."""

import logging
import sys
import traceback

log = logging.getLogger("madeby.server")


def describe(error: BaseException) -> str:
    """The traceback without the message, which may quote a user's text."""
    return "".join([f"{type(error).__name__} at\n", *traceback.format_tb(error.__traceback__)])


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record)} {record.levelname} {record.getMessage().strip()}"
        error = record.exc_info[1] if record.exc_info else None
        return f"{line}: {describe(error).rstrip()}" if error else line


def start_logging() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    log.setLevel(logging.INFO)
    # Its warnings quote the bytes of a malformed form.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
