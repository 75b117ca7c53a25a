"""Turn a picture in any mode and orientation into what a viewer shows."""

import io
import math
from contextlib import suppress

import numpy as np
from PIL import ExifTags, Image, ImageCms

MAX_SHOWN_PIXELS = 2**24

# `ImageOps.exif_transpose` also rewrites the EXIF data, and fails if any of that is damaged.
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def as_shown(image: Image.Image) -> Image.Image:
    """Upright 8-bit RGB on white, shrunk by a whole factor to about `MAX_SHOWN_PIXELS`."""
    shown = _in_rgb(image)
    factor = math.ceil(math.sqrt(image.width * image.height / MAX_SHOWN_PIXELS))
    if factor > 1:
        shown = shown.reduce(factor)
    turn = _UPRIGHT.get(_orientation(image))
    return shown if turn is None else shown.transpose(turn)


def shown_size(image: Image.Image) -> tuple[int, int]:
    """Before any shrinking."""
    return (image.height, image.width) if _orientation(image) in (5, 6, 7, 8) else image.size


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Pillow's errors here are of no one type.
        return 1


def _in_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _in_eight_bits(image).convert("RGB")
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        with suppress(ImageCms.PyCMSError):  # Viewers ignore a bad profile too.
            screen = ImageCms.createProfile("sRGB")
            printed = ImageCms.profileToProfile(
                image, io.BytesIO(profile), screen, outputMode="RGB"
            )
            return printed or image
    if image.has_transparency_data:
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        paper = Image.new("RGB", image.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    return image if image.mode == "RGB" else image.convert("RGB")


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow would clip all values over 255 to white."""
    levels = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0)
    white = 65535.0 if image.mode.startswith("I;16") else 1.0
    levels *= 255 / max(white, levels.max())
    return Image.fromarray(levels.clip(0, 255, out=levels).round(out=levels).astype(np.uint8))
