"""The shipped models, and the public files that each needs."""

import shutil
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from madeby.models.trained import SHIPPED, Model
from madeby.report import Media


class ModelInfo(NamedTuple):
    name: str
    version: str
    media: Media
    ready: bool
    card: str


def list_models() -> list[ModelInfo]:
    shipped = {media: Model.shipped(media) for media in SHIPPED}
    return [
        ModelInfo(media, model.version, media, _backbone(media).ready(), model.card)
        for media, model in shipped.items()
    ]


def download() -> None:
    """Fetch and convert whatever is missing."""
    for media in SHIPPED:
        _backbone(media).prepare()


def copy_to(folder: Path) -> Iterator[Path]:
    """Fill a folder for `MADEBY_MODELS`."""
    for media in SHIPPED:
        for source in _backbone(media).SOURCES:
            for filename in source.sha256:
                fetched, target = source.fetch(filename), folder / source.name / filename
                target.parent.mkdir(parents=True, exist_ok=True)
                if not (target.exists() and target.samefile(fetched)):
                    shutil.copyfile(fetched, target)
                yield target


def _backbone(media: Media) -> ModuleType:
    return import_module(f"madeby.{media}.backbone")
