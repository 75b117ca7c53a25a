"""The pictures that the HTML report shows."""

import base64
import io

from PIL import Image

_PREVIEW_SIDE = 800


def preview(image: Image.Image) -> Image.Image:
    """A new picture, so it carries none of the file's metadata."""
    small = image.copy()
    small.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
    small.info.clear()
    return small


def data_uri(image: Image.Image, image_format: str = "PNG") -> str:
    encoded = io.BytesIO()
    image.save(encoded, image_format, quality=82)
    return f"data:image/{image_format.lower()};base64,{base64.b64encode(encoded.getvalue()).decode()}"
