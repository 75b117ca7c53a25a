"""The pictures that the HTML report shows."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from madeby.embedding import Views, data_uri
from madeby.image.artifacts import power_spectrum
from madeby.image.sample import GRID, middle_square
from madeby.models.head import Floats

_PREVIEW_SIDE = 720
_TOWARDS_AI = (255, 96, 0)
_SPECTRUM_DECIBELS = (-25, 55)


def preview(image: Image.Image) -> Image.Image:
    """A new picture, so it carries none of the file's metadata."""
    small = image.copy()
    small.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
    small.info.clear()
    return small


def of_picture(small: Image.Image) -> Views:
    return {"picture": _jpeg(small)}


def of_score(small: Image.Image, shares: Floats, detail: NDArray[np.uint8]) -> Views:
    """`shares` says how much each patch pushed the score towards AI."""
    square = small.crop(middle_square(small)).convert("L").convert("RGB")
    strength = shares.clip(min=0) / max(float(np.quantile(shares, 0.98)), 1e-6)
    cover = Image.fromarray((200 * strength.clip(max=1)).astype(np.uint8).reshape(GRID, GRID))
    square.paste(_TOWARDS_AI, mask=cover.resize(square.size, Image.Resampling.BICUBIC))
    spectrum = np.interp(power_spectrum(detail), _SPECTRUM_DECIBELS, (0, 255)).astype(np.uint8)
    return {"heat_map": _jpeg(square), "spectrum": _jpeg(Image.fromarray(spectrum))}


def _jpeg(image: Image.Image) -> str:
    image.save(encoded := io.BytesIO(), "JPEG", quality=82)
    return data_uri("image/jpeg", encoded.getvalue())
