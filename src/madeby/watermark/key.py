"""The key file: a secret, and everything else that must match for its mark to be seen."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Final, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from madeby.errors import UsageError
from madeby.limits import MAX_FILE_BYTES

PUBLISHED_HASHING_KEY = 15485863
_FORMAT: Final = "madeby-watermark-key"

Seed = Annotated[int, Field(ge=-(2**63), lt=2**64)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class GreenListSettings(_Strict):
    """Names and defaults are those of transformers' `WatermarkingConfig`."""

    scheme: Literal["lefthash", "selfhash"]
    hashing_key: Seed = Field(repr=False)
    greenlist_ratio: float = Field(default=0.25, ge=0.01, lt=1)
    bias: float = Field(default=2.0, gt=0, allow_inf_nan=False)
    context_width: int = Field(default=1, ge=1, le=64)


class SynthIDSettings(_Strict):
    """Names and defaults are those of transformers' `SynthIDTextWatermarkingConfig`."""

    scheme: Literal["synthid"]
    keys: tuple[Seed, ...] = Field(min_length=1, max_length=128, repr=False)
    # With 1 there is no context, so every token after the first counts as a repeat.
    ngram_len: int = Field(ge=2, le=64)
    sampling_table_seed: Seed = Field(default=0, repr=False)
    sampling_table_size: int = Field(default=2**16, ge=256, le=2**24)
    context_history_size: int = Field(default=1024, ge=0)


class Key(_Strict):
    format: Literal["madeby-watermark-key"] = _FORMAT
    version: Literal[1] = 1
    watermark: GreenListSettings | SynthIDSettings = Field(discriminator="scheme")
    device: Literal["cpu", "cuda"]
    vocab_size: int = Field(ge=100, le=1_000_000)
    tokenizer: str
    tokenizer_json: str = Field(repr=False)
    """The whole tokenizer, so that the key works offline and outlives changes to the model."""

    @property
    def is_published(self) -> bool:
        return getattr(self.watermark, "hashing_key", None) == PUBLISHED_HASHING_KEY

    @classmethod
    def load(cls, path: Path) -> "Key":
        content = read_secret_file(path)
        if _FORMAT not in content:
            raise UsageError(f"{path} is not a watermark key. `madeby watermark keygen` makes one.")
        with explained(f"The key {path} is damaged, or from a newer madeby"):
            return cls.model_validate_json(content)

    def save(self, path: Path) -> None:
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            raise UsageError(
                f"{path} exists. Replacing a key would lose every mark made with it."
            ) from None
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(self.model_dump_json(indent=2) + "\n")


def read_secret_file(path: Path) -> str:
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UsageError(f"{path} is too large to hold watermark settings.")
    return path.read_text(encoding="utf-8-sig", errors="replace")


@contextmanager
def explained(what: str) -> Iterator[None]:
    """Report the first invalid setting by name, never by value: it may be the secret."""
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        names = [part for part in problem["loc"] if isinstance(part, str)]
        raise UsageError(": ".join([what, *names[-1:], problem["msg"]]) + ".") from None
