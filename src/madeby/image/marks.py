"""The public invisible marks of Stable Diffusion and FLUX (invisible-watermark's `dwtDct`).

The marker halves the U channel with a Haar step, cuts it into 4 x 4 blocks, and moves the largest
value of each to 9 (bit 0) or 27 (bit 1) modulo 36. The payload repeats along the rows of blocks.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from madeby.provenance.claims import declaration
from madeby.report import Evidence

MAX_CHANCE = 1e-7
_MIN_PIXELS = 256 * 256  # The marker refuses smaller pictures.
_PIXELS_READ = 2**20
_BLOCK = 8
_U_WEIGHTS = (-0.147, -0.289, 0.436)
# A Haar step doubles the mean of the four pixels that it joins.
_VOTE_BY_LEVEL = -np.sin(2 * np.arange(256) * 2 * np.pi / 36)

PAYLOADS = {
    "Stable Diffusion 1": "".join(f"{byte:08b}" for byte in b"StableDiffusionV1"),
    "Stable Diffusion 2": "".join(f"{byte:08b}" for byte in b"SDV2"),
    "Stable Diffusion XL": f"{0xB3EC907BB19E:b}",
    "FLUX": f"{0x2AFE879CF52E:b}",  # 46 bits: its own code drops the two leading zeros.
}


class Match(NamedTuple):
    generator: str
    matched: int
    bits: int

    @property
    def chance(self) -> float:
        """How often coin flips match at least as many bits."""
        ways = sum(comb(self.bits, count) for count in range(self.matched, self.bits + 1))
        return ways / (1 << self.bits)


def check_marks(image: Image.Image) -> list[Evidence]:
    """`image` is as stored: the mark does not turn with the EXIF orientation."""
    match = best_match(image)
    if match is None or match.chance > MAX_CHANCE:
        return []
    return [
        declaration(
            "invisible_mark",
            "ai",
            f"its pixels hold the public mark of {match.generator}",
            generator=match.generator,
            matched=f"{match.matched} of {match.bits} bits",
        )
    ]


def best_match(image: Image.Image) -> Match | None:
    """None for a picture that cannot hold a mark."""
    small = image.width * image.height < _MIN_PIXELS or min(image.size) < _BLOCK
    if small or image.mode not in ("RGB", "RGBA", "P"):
        return None
    rows = min(image.height, max(_BLOCK, _PIXELS_READ // image.width))
    box = (0, 0, image.width // _BLOCK * _BLOCK, rows // _BLOCK * _BLOCK)
    top = image if image.mode == "RGB" else image.crop(box).convert("RGB")
    halved = top.reduce(2, box)
    # Some callers hand the marker RGB where it expects BGR, which puts the mark in another plane.
    planes = [halved.convert("L", (*weights, 128)) for weights in (_U_WEIGHTS, _U_WEIGHTS[::-1])]
    matches = (_match(votes, *each) for votes in map(_votes, planes) for each in PAYLOADS.items())
    return min(matches, key=lambda match: match.chance)


def _votes(chroma: Image.Image) -> NDArray[np.float64]:
    """For each block, from -1 for a clear 0 to 1 for a clear 1."""
    levels = np.array(chroma)
    levels[::4, ::4] = 0  # The marker never moves a block's first value.
    tallest = levels.reshape(-1, 4, chroma.width).max(axis=1).reshape(-1, 4)
    votes: NDArray[np.float64] = _VOTE_BY_LEVEL[np.maximum.reduce(tallest.T.copy())]
    return votes


def _match(votes: NDArray[np.float64], generator: str, payload: str) -> Match:
    bits = len(payload)
    means = votes[: len(votes) // bits * bits].reshape(-1, bits).mean(axis=0)
    # A picture's main colour pulls all bits one way, so each is read against their average.
    read = means > means.mean()
    return Match(generator, int(np.sum(read == [bit == "1" for bit in payload])), bits)
