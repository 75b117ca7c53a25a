"""A trained model's folder: weights, thresholds and card."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from madeby.errors import ModelError, UsageError
from madeby.models.calibration import Calibration
from madeby.report import Media

SHIPPED: dict[Media, Path] = {
    media: Path(__file__).with_name(f"{media}-v1") for media in ("text", "image", "speech")
}
Weights = Mapping[str, NDArray[Any]]
_Loaded = TypeVar("_Loaded")
_Stored = TypeVar("_Stored", bound=BaseModel)


class _Manifest(BaseModel):
    format: Literal[1] = 1
    media: Media
    version: str
    weights_sha256: str


class Model:
    """Reads each file on first use. `calibration` names a file to use in place of the folder's."""

    def __init__(self, folder: Path, calibration: Path | None = None) -> None:
        self.folder = folder
        self._own_calibration = calibration
        self._loaded: dict[object, object] = {}

    def loaded(self, load: Callable[[Weights], _Loaded]) -> _Loaded:
        """`load(weights)`, done once."""
        if load not in self._loaded:
            self._loaded[load] = load(self.weights)
        return cast(_Loaded, self._loaded[load])

    @staticmethod
    @cache
    def shipped(media: Media) -> "Model":
        return Model(SHIPPED[media])

    @property
    def media(self) -> Media:
        return self._manifest.media

    @property
    def version(self) -> str:
        own = self._own_calibration
        return self._manifest.version + (f" calibrated by {own.name}" if own else "")

    @property
    def weights_sha256(self) -> str:
        return self._manifest.weights_sha256

    @property
    def card(self) -> str:
        return _read(self.folder / "card.md").decode()

    @cached_property
    def weights(self) -> dict[str, NDArray[Any]]:
        content = _read(self.folder / "weights.safetensors")
        if hashlib.sha256(content).hexdigest() != self.weights_sha256:
            raise ModelError(f"The weights in {self.folder} are damaged: their SHA-256 is wrong.")
        return safetensors.numpy.load(content)

    @cached_property
    def calibration(self) -> Calibration:
        calibration = read_calibration(self._own_calibration or self.folder / "calibration.json")
        if calibration.weights_sha256 != self.weights_sha256:
            raise ModelError(f"The calibration in {self.folder} was made for another model.")
        return calibration

    @cached_property
    def _manifest(self) -> _Manifest:
        return _parse(self.folder / "model.json", _Manifest, "description of a madeby model")

    @staticmethod
    def save(
        folder: Path,
        *,
        media: Media,
        version: str,
        weights: Weights,
        calibration: Calibration,
        card: str,
    ) -> "Model":
        content = safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in weights.items()})
        digest = hashlib.sha256(content).hexdigest()
        signed = calibration.model_copy(update={"weights_sha256": digest})
        manifest = _Manifest(media=media, version=version, weights_sha256=digest)
        files = {
            "weights.safetensors": content,
            "calibration.json": signed.model_dump_json().encode() + b"\n",
            "card.md": card.encode(),
            "model.json": manifest.model_dump_json(indent=2).encode() + b"\n",
        }
        folder.mkdir(parents=True, exist_ok=True)
        # A full disk must not cost the model that is already there.
        for name, file_content in files.items():
            (folder / f"{name}.partial").write_bytes(file_content)
        for name in files:
            (folder / f"{name}.partial").replace(folder / name)
        return Model(folder)


def choose_models(folders: Sequence[Path], calibrations: Sequence[Path]) -> dict[Media, Model]:
    """A model for each medium: the shipped one unless a folder or calibration replaces it."""
    models = {media: Model.shipped(media) for media in SHIPPED}
    try:
        models |= {model.media: model for model in map(Model, folders)}
        for path in calibrations:
            digest = read_calibration(path).weights_sha256
            fitting = next((m for m in models.values() if m.weights_sha256 == digest), None)
            if fitting is None:
                raise UsageError(
                    f"{path} was made for another model. Run `madeby calibrate` with this one."
                )
            models[fitting.media] = Model(fitting.folder, path)
    except ModelError as error:
        raise UsageError(str(error)) from None
    return models


def read_calibration(path: Path) -> Calibration:
    return _parse(path, Calibration, "calibration")


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"Could not read {path}: {error.strerror}.") from error


def _parse(path: Path, kind: type[_Stored], what: str) -> _Stored:
    try:
        return kind.model_validate_json(_read(path))
    except ValidationError:
        raise ModelError(f"{path} is not a {what} that this version can read.") from None
