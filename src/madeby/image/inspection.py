"""Everything that is learned from a picture without a model. It runs in a worker process."""

from typing import NamedTuple

from PIL import Image

from madeby.image.appearance import shown_size
from madeby.image.decode import decode
from madeby.image.marks import check_marks
from madeby.image.metadata import read_metadata
from madeby.image.writing import is_mostly_text
from madeby.provenance.credentials import check_credentials
from madeby.provenance.declarations import check_metadata
from madeby.report import Evidence

MIN_SIDE = 128
_FLAT_LEVELS = 5
_FLAT_SHARE = 0.995


class Inspection(NamedTuple):
    evidence: list[Evidence]
    size: tuple[int, int]
    rgb: bytes
    jpeg_tables: dict[int, list[int]] | None
    unfit: str | None
    """Why the pixels cannot be judged."""

    def image(self) -> Image.Image:
        return Image.frombytes("RGB", self.size, self.rgb)


def inspect(content: bytes, anchors: str | None) -> Inspection:
    decoded = decode(content)
    unchecked = [
        "Watermarks that need their maker's key, such as Google's SynthID, were not checked, "
        "nor was any text in the picture."
    ]
    if decoded.more_frames:
        unchecked.append("Of its frames or pages, only the first was looked at.")
    evidence = [
        *check_credentials(content, f"image/{decoded.format.lower()}", anchors),
        *check_metadata(read_metadata(decoded.stored)),
        *check_marks(decoded.stored),
        Evidence(
            signal="not_checked",
            kind="note",
            summary=" ".join(unchecked),
            details={"format": decoded.format, "size": "{} × {}".format(*shown_size(decoded.stored))},
        ),
    ]
    rgb = decoded.rgb
    return Inspection(evidence, rgb.size, rgb.tobytes(), decoded.jpeg_tables, _unfit(rgb))


def _unfit(image: Image.Image) -> str | None:
    if min(image.size) < MIN_SIDE:
        return f"The picture is too small to judge by its pixels: a side is under {MIN_SIDE} px."
    grey = image.convert("L")
    if is_mostly_text(grey):
        return (
            "This looks like a screenshot or scan of text. The text in it was not checked, and its "
            "pixels cannot show who wrote it: scan the text itself."
        )
    if _is_flat(grey):
        return "The picture is too flat to judge by its pixels: it is nearly all one tone."
    return None


def _is_flat(grey: Image.Image) -> bool:
    counts = grey.resize((256, 256), Image.Resampling.NEAREST).histogram()
    most = max(sum(counts[level : level + _FLAT_LEVELS]) for level in range(256))
    return most >= _FLAT_SHARE * sum(counts)
