"""Options that depend on how the server was started."""

from fastapi import HTTPException

from madeby.server.schemas import ScannerOptions
from madeby.server.settings import ServerSettings


def offered(asked: ScannerOptions, settings: ServerSettings) -> ScannerOptions:
    """The options alone, without whatever else came in the request."""
    if asked.watermarks and not settings.watermark_keys:
        raise HTTPException(409, "This server has no watermark keys: start it with --key.")
    if asked.archive and not settings.archive:
        raise HTTPException(409, "This server has no archive: start it with --archive.")
    return ScannerOptions(**{name: getattr(asked, name) for name in ScannerOptions.model_fields})
