"""Bytes to pixels, within the limits."""

import io
from dataclasses import dataclass

import pi_heif
from PIL import Image, ImageSequence, PngImagePlugin, UnidentifiedImageError

from madeby.errors import InputError
from madeby.image.appearance import as_shown

MAX_PIXELS = 120_000_000
_TOO_LARGE = f"The picture is over the limit of {MAX_PIXELS // 10**6} million pixels."
_FRAMES_CHECKED = 1000
# Pillow knows more formats, some of which start other programs.
_FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF"]

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow refuses the whole picture over 1 MB, which editors' XMP and ComfyUI's graphs can pass.
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, 16 * 2**20)


@dataclass(frozen=True)
class Decoded:
    stored: Image.Image
    """The first frame, in the file's own mode and orientation, with its metadata."""
    rgb: Image.Image
    """As a viewer shows it."""
    more_frames: bool

    @property
    def format(self) -> str:
        # A multi-picture JPEG holds previews or a gain map after the photograph.
        return "JPEG" if self.stored.format == "MPO" else str(self.stored.format)


def decode(content: bytes) -> Decoded:
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise InputError(_TOO_LARGE)
        more_frames = image.format != "MPO" and getattr(image, "is_animated", False)
        image.load()
        if more_frames and image.format in ("GIF", "PNG"):
            _check_later_frames(content)
        return Decoded(image, as_shown(image), more_frames)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise InputError("The picture is damaged or cut short: its header is unreadable.") from None
    except Exception as error:  # Each decoder has its own error types.
        cause = " ".join(str(error).split()).rstrip(".")
        raise InputError(f"The picture is damaged or cut short: {cause:.200}.") from error


def _check_later_frames(content: bytes) -> None:
    """An animation that is cut short still has a sound first frame."""
    pixels = 0
    for number, frame in enumerate(ImageSequence.Iterator(Image.open(io.BytesIO(content)))):
        pixels += frame.width * frame.height
        if pixels > MAX_PIXELS or number == _FRAMES_CHECKED:
            return
        frame.load()
