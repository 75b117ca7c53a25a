"""`MADEBY_*` variables that only the server and its workers read."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveInt, SecretStr, field_validator
from pydantic_settings import NoDecode

from madeby.parallel import thread_count
from madeby.settings import Settings

# Each worker process holds its own copy of the models.
_MOST_WORKERS_BY_DEFAULT = 8


class ServerSettings(Settings):
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    allowed_hosts: Annotated[list[str], NoDecode] = Field(default_factory=list)
    retention_days: float | None = Field(default=None, gt=0, le=36_500)
    workers: PositiveInt = Field(
        default_factory=lambda: min(thread_count(), _MOST_WORKERS_BY_DEFAULT)
    )
    queue: PositiveInt = 128
    scan_seconds: float = Field(default=1800, gt=0, le=86_400)
    watermark_keys: Annotated[list[Path], NoDecode] = Field(default_factory=list)
    archive: Path | None = None
    trust_list: Path | None = None
    custom_model: Path | None = None
    calibration: Path | None = None

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _split_hosts(cls, value: object) -> object:
        return value.lower().replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("watermark_keys", mode="before")
    @classmethod
    def _split_paths(cls, value: object) -> object:
        return list(filter(None, value.split(os.pathsep))) if isinstance(value, str) else value
