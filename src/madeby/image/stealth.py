"""Generator settings hidden in the lowest bit of the alpha channel, column by column."""

import zlib

import numpy as np
from PIL import Image

_PLAIN, _GZIPPED = b"stealth_pnginfo", b"stealth_pngcomp"
_HEADER_BYTES = len(_PLAIN) + 4
_MAX_BYTES = 2**20


def read_hidden_text(image: Image.Image) -> str:
    if image.mode != "RGBA":
        return ""
    header = _low_bits(image, _HEADER_BYTES)
    magic, length = header[:-4], int.from_bytes(header[-4:]) // 8
    if magic not in (_PLAIN, _GZIPPED):
        return ""
    payload = _low_bits(image, _HEADER_BYTES + min(length, _MAX_BYTES))[_HEADER_BYTES:]
    if magic == _GZIPPED:
        try:
            payload = zlib.decompressobj(wbits=31).decompress(payload, _MAX_BYTES)
        except zlib.error:
            return ""
    return payload.decode(errors="replace")


def _low_bits(image: Image.Image, byte_count: int) -> bytes:
    columns = min(image.width, byte_count * 8 // image.height + 1)
    alpha = np.asarray(image.crop((0, 0, columns, image.height)).getchannel("A"))
    return np.packbits(alpha.T.ravel()[: byte_count * 8] & 1).tobytes()
