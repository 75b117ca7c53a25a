"""`MADEBY_*` environment variables."""

from pathlib import Path
from typing import Self

import platformdirs
from pydantic import Field, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from madeby.errors import UsageError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MADEBY_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("madeby"))
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("madeby"))
    models: Path | None = None
    threads: PositiveInt | None = None
    wayback_url: str = "https://web.archive.org"

    @classmethod
    def load(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            problem = error.errors()[0]
            raise UsageError(f"MADEBY_{str(problem['loc'][0]).upper()}: {problem['msg']}") from None
