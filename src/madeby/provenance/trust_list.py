"""The certificates whose C2PA signatures count as trusted."""

import tempfile
from functools import lru_cache
from pathlib import Path

from madeby.errors import ModelError, UsageError
from madeby.settings import Settings

FILENAME = "C2PA-TRUST-LIST.pem"
URL = f"https://raw.githubusercontent.com/c2pa-org/conformance-public/main/trust-list/{FILENAME}"
_MAX_BYTES = 4 * 2**20


def installed() -> Path | None:
    path = _folder() / FILENAME
    return path if path.is_file() else None


def download(folder: Path | None = None) -> Path:
    """Fetch the official list. A failure leaves the earlier copy in place."""
    from http.client import HTTPException
    from urllib.request import urlopen

    folder = folder or _folder()
    try:
        with urlopen(URL, timeout=30) as response:
            content = response.read(_MAX_BYTES)
            if response.length or response.read(1):
                raise ValueError("it is cut short or too long")
        anchors = _certificates(content)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch, FILENAME)
            draft.write_text(anchors)
            return draft.replace(folder / FILENAME)
    except (OSError, HTTPException, ValueError) as error:
        raise ModelError(f"Could not download the C2PA trust list from {URL}: {error}") from error


def load(path: Path | None = None) -> str | None:
    """The PEM text of the list at `path`, or else of the installed one, if there is one."""
    path = path or installed()
    if path is None:
        return None
    try:
        with path.open("rb") as file:
            return _certificates(file.read(_MAX_BYTES))
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise UsageError(f"Cannot use {path} as a trust list: {cause}.") from error


@lru_cache(maxsize=4)
def _certificates(content: bytes) -> str:
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import Encoding

    try:
        # PEM is ASCII, so dropping zero bytes also reads the UTF-16 that PowerShell writes.
        certificates = x509.load_pem_x509_certificates(content.replace(b"\0", b""))
    except ValueError:
        raise ValueError("it is not a list of PEM certificates") from None
    return "".join(each.public_bytes(Encoding.PEM).decode() for each in certificates)


def _folder() -> Path:
    settings = Settings.load()
    return settings.models or settings.cache
