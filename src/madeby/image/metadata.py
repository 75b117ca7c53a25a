"""Gather a picture's metadata from wherever its format keeps it."""

from contextlib import suppress

from PIL import ExifTags, Image

from madeby.image.stealth import read_hidden_text
from madeby.provenance.metadata import Metadata

# The GPS directory is never opened.
_EXIF_TAGS = [
    "Artist",
    "DateTimeOriginal",
    "ImageDescription",
    "Make",
    "Model",
    "Software",
    "UserComment",
]


def read_metadata(image: Image.Image) -> Metadata:
    texts = {str(name): str(text) for name, text in image.info.items() if isinstance(text, str)}
    metadata = Metadata(texts)
    try:
        metadata.exif = _read_exif(image)
    except Exception:  # Pillow's errors here are of no one type.
        metadata.damaged.append("EXIF")
    packet = image.info.get("xmp") or b""
    metadata.add_xmp(packet if isinstance(packet, bytes) else str(packet).encode())

    # In WebP, ComfyUI writes "prompt:{…}" and "workflow:{…}" over the camera's tags.
    for tag, value in list(metadata.exif.items()):
        name, _, graph = value.partition(":")
        if name.lower() in ("prompt", "workflow") and graph.lstrip().startswith("{"):
            metadata.text[name.lower()] = graph
            del metadata.exif[tag]
    metadata.add_comment(read_hidden_text(image))
    metadata.add_comment(metadata.exif.get("UserComment", ""))
    metadata.add_comment(_text(image.info.get("comment")))
    return metadata


def _read_exif(image: Image.Image) -> dict[str, str]:
    exif = image.getexif()
    tags = dict(exif) | exif.get_ifd(ExifTags.IFD.Exif)
    return {name: text for name in _EXIF_TAGS if (text := _text(tags.get(ExifTags.Base[name])))}


def _text(value: object) -> str:
    if isinstance(value, str):
        with suppress(UnicodeError):  # Pillow reads as Latin-1 what most writers mean as UTF-8.
            value = value.encode("latin-1").decode()
    elif isinstance(value, bytes) and value.startswith(b"UNICODE\0"):
        value = _utf16(value[8:])
    elif isinstance(value, bytes):
        value = value.removeprefix(b"ASCII\0\0\0").decode(errors="replace")
    return value.strip("\0\ufeff ") if isinstance(value, str) else ""


def _utf16(content: bytes) -> str:
    """EXIF leaves the byte order to the writer."""
    big_endian = content[::2].count(0) > content[1::2].count(0)
    return content.decode("utf-16-be" if big_endian else "utf-16-le", "replace")
