"""The two parts of a picture that are measured. Both are square, to hide its shape."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

GRID = 13
VIEW_SIDE = 14 * GRID
_DETAIL_SIDE = 256
_JPEG_BLOCK = 8


class Sample(NamedTuple):
    view: NDArray[np.uint8]
    """The largest square in the middle, shrunk for the classifier."""
    detail: NDArray[np.uint8]
    """The very middle in grey, pixel for pixel, on JPEG's grid of blocks."""

    @classmethod
    def of(cls, image: Image.Image) -> "Sample":
        size, bicubic = (VIEW_SIDE, VIEW_SIDE), Image.Resampling.BICUBIC
        view = image.resize(size, bicubic, middle_square(image), reducing_gap=2)
        side = min(_DETAIL_SIDE, min(image.size) // 32 * 32)
        left, top = ((whole - side) // 2 // _JPEG_BLOCK * _JPEG_BLOCK for whole in image.size)
        detail = image.crop((left, top, left + side, top + side)).convert("L")
        return cls(np.asarray(view), np.asarray(detail))


def middle_square(image: Image.Image) -> tuple[int, int, int, int]:
    side = min(image.size)
    left, top = (image.width - side) // 2, (image.height - side) // 2
    return left, top, left + side, top + side
