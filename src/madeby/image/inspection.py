"""Everything that is learned from a picture without a model. It runs in a worker process."""

from typing import NamedTuple

from PIL import Image

from madeby.image.appearance import shown_size
from madeby.image.marks import check_marks
from madeby.image.metadata import read_metadata
from madeby.image.sample import Sample
from madeby.image.views import preview
from madeby.image.writing import is_mostly_text
from madeby.report import Evidence

MIN_SIDE = 128
_FLAT_LEVELS = 5
_FLAT_SHARE = 0.995


class Inspection(NamedTuple):
    evidence: list[Evidence]
    sample: Sample | None
    unfit: str
    """Why there is no sample."""
    preview: Image.Image | None


def inspect(content: bytes, anchors: str | None, with_preview: bool) -> Inspection:
    # Only the worker needs these, and they take a while to load.
    from madeby.image.decode import decode
    from madeby.provenance.credentials import check_credentials
    from madeby.provenance.declarations import check_metadata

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
            details={
                "format": decoded.format,
                "size": "{} × {}".format(*shown_size(decoded.stored)),
            },
        ),
    ]
    rgb, unfit = decoded.rgb, why_unfit(decoded.rgb)
    sample = None if unfit else Sample.of(rgb)
    return Inspection(evidence, sample, unfit, preview(rgb) if with_preview else None)


def why_unfit(image: Image.Image) -> str:
    """Empty if the pixels can be judged."""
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
    return ""


def _is_flat(grey: Image.Image) -> bool:
    counts = grey.resize((256, 256), Image.Resampling.NEAREST).histogram()
    most = max(sum(counts[level : level + _FLAT_LEVELS]) for level in range(256))
    return most >= _FLAT_SHARE * sum(counts)
