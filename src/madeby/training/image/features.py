"""Features of training pictures, after the wear that pictures meet on their way to a scan."""

import io
import json
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from madeby.errors import InputError
from madeby.image import backbone
from madeby.image.classifier import WIDTH, features_of
from madeby.image.decode import decode
from madeby.image.inspection import MIN_SIDE, why_unfit
from madeby.image.sample import Sample
from madeby.models.head import Floats
from madeby.training.feature_store import FeatureStore

_LONG_SIDES = [320, 400, 512, 512, 640, 800, 1024, 1024, 1024]


@dataclass(frozen=True)
class Shot:
    """One version of a picture."""

    id: str
    content: Path | bytes
    wear: int = 1
    """0 leaves the picture as it is; any other number seeds its wear."""
    cell: tuple[int, int, int, int] | None = None
    """The part of a contact sheet that is the picture."""


def picture_store() -> FeatureStore[Shot]:
    """It gives no row for a picture whose pixels a scan would not judge."""
    return FeatureStore(backbone.GRAPH_NAME, WIDTH, _identify, _features)


def worn(image: Image.Image, rng: random.Random) -> Image.Image:
    """Cropped, resized, perhaps screenshotted, and recompressed, whatever its class."""
    if rng.random() < 0.3:
        margins = [round(rng.uniform(0, 0.15) * side) for side in image.size * 2]
        image = ImageOps.crop(image, (margins[0], margins[1], margins[2], margins[3]))
    # Small pictures are also enlarged at times, or softness would be a sign of their class.
    scale = min(rng.choice(_LONG_SIDES) / max(image.size), rng.choice([1, 1, 0.9, 1.25]))
    scale = max(scale, MIN_SIDE / min(image.size))
    resampling = rng.choice(["LANCZOS", "BICUBIC", "BILINEAR"])
    size = round(image.width * scale), round(image.height * scale)
    image = image.resize(size, Image.Resampling[resampling], reducing_gap=2)
    if rng.random() < 0.08:
        frame = rng.randint(2, max(size) // 16), rng.randint(2, max(size) // 16)
        image = ImageOps.expand(image, frame, rng.choice(["white", "black", "#eee"]))
    if (kind := rng.choices(["JPEG", "WEBP", None], [8, 1, 1])[0]) is None:
        return image
    image.save(encoded := io.BytesIO(), kind, quality=rng.randint(45, 95), method=0)
    return Image.open(encoded).convert("RGB")


def _identify(shot: Shot) -> bytes:
    return json.dumps([shot.id, shot.wear, shot.cell]).encode()


def _features(shot: Shot) -> Floats:
    content = shot.content.read_bytes() if isinstance(shot.content, Path) else shot.content
    try:
        image = decode(content).rgb
    except InputError:
        return np.empty((0, WIDTH), np.float32)
    image = image.crop(shot.cell) if shot.cell else image
    if shot.wear and min(image.size) >= MIN_SIDE:
        image = worn(image, random.Random(_identify(shot)))
    if why_unfit(image):
        return np.empty((0, WIDTH), np.float32)
    sample = Sample.of(image)
    return features_of(sample, backbone.patch_states(sample.view))[None]
