"""One input file, whether it is on disk, in memory, in a pipe or inside a zip."""

import hashlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any

from madeby.errors import InputError
from madeby.limits import MAX_FILE_BYTES
from madeby.readers import limits

HEAD_BYTES = 2**16
# zipfile reports damage through all of these.
READ_ERRORS = (
    InputError,
    OSError,
    EOFError,
    ValueError,
    OverflowError,
    NotImplementedError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)

Readable = IO[bytes] | io.BufferedIOBase


def failure(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    return printable(f"The file is damaged or cut short ({error!s:.200}).")


def printable(name: str) -> str:
    """File names that are not valid Unicode cannot be written as JSON."""
    return name.encode(errors="backslashreplace").decode()


@dataclass
class Allowance:
    """What one file and everything packed inside it may unpack to."""

    packed: int = 0
    unpacked: int = 0
    entries: int = 0

    def unpack(self, size: int) -> None:
        if self.unpacked + size > max(
            limits.FREE_EXPANSION_BYTES, limits.MAX_EXPANSION * self.packed
        ):
            raise InputError(
                f"The file expands past the limit of {limits.MAX_EXPANSION} times its size. "
                "If you trust it, unpack it first."
            )
        self.unpacked += size


class File:
    """Reads `stream` once: take `content`, or `stream()`, after any look at `head`."""

    def __init__(
        self,
        name: str,
        stream: Readable,
        path: Path | None = None,
        *,
        parent: "File | None" = None,
        size: int | None = None,
    ) -> None:
        self.name = name
        self.path = path.absolute() if path and path.is_file() else None
        self.size = self.path.stat().st_size if self.path else size
        self.suffix = (PurePath(name).suffix or (path.suffix if path else "")).lower()
        self.depth: int = parent.depth + 1 if parent else 0
        self.allowance: Allowance = parent.allowance if parent else Allowance(self.size or 0)
        self.sha256: str | None = None
        self._source = stream

    @cached_property
    def head(self) -> bytes:
        head = b""
        while len(head) < HEAD_BYTES and (more := self._read(HEAD_BYTES - len(head))):
            head += more
        return head

    @cached_property
    def content(self) -> bytes:
        limits.check_size(self.size or 0, MAX_FILE_BYTES)
        content = bytearray()
        stream = self.stream()
        while more := stream.read(2**20):
            content += more
            limits.check_size(len(content), MAX_FILE_BYTES)
        self.sha256 = hashlib.sha256(content).hexdigest()
        return bytes(content)

    def digest(self) -> str:
        if self.sha256 is None:
            self.sha256 = hashlib.file_digest(self.stream(), "sha256").hexdigest()
        return self.sha256

    def stream(self) -> io.BufferedReader:
        return io.BufferedReader(_Stream(self._read, self.head), HEAD_BYTES)

    def seekable(self) -> Path | io.BytesIO:
        return self.path or io.BytesIO(self.content)

    def _read(self, size: int) -> bytes:
        chunk = self._source.read(size)
        if self.size is None and self.depth:
            self.allowance.unpack(len(chunk))
        elif self.size is None:
            self.allowance.packed += len(chunk)
        return chunk


class _Stream(io.RawIOBase):
    def __init__(self, read: Callable[[int], bytes], head: bytes) -> None:
        self._head = io.BytesIO(head)
        self._rest = read if len(head) == HEAD_BYTES else self._head.read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._head.read(len(buffer)) or self._rest(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)
