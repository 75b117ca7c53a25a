"""Standard metadata fields that state a file's origin."""

from madeby.provenance.claims import declaration, details, shown, source_type_origin
from madeby.provenance.metadata import Metadata, json_object
from madeby.provenance.xmp import IPTC, PHOTOSHOP, TC260
from madeby.report import Evidence

_AIGC_DOUBTS = {"2": "possibly", "3": "suspected to be"}


def check_labels(metadata: Metadata) -> list[Evidence]:
    return [found for each in (_iptc, _aigc, _camera, _damage) if (found := each(metadata))]


def _iptc(metadata: Metadata) -> Evidence | None:
    source_type = metadata.xmp.get(f"{IPTC}DigitalSourceType", "")
    origin = source_type_origin(source_type)
    return origin and declaration(
        "iptc_source_type",
        origin,
        "its IPTC digital source type",
        source_type=source_type.rpartition("/")[2],
        credit=metadata.xmp.get(f"{PHOTOSHOP}Credit"),
    )


def _aigc(metadata: Metadata) -> Evidence | None:
    """China's GB 45438-2025. Only label 1 states that AI made the content."""
    fields = json_object(metadata.xmp.get(f"{TC260}AIGC") or metadata.text.get("AIGC"))
    label, producer = str(fields.get("Label")), fields.get("ContentProducer")
    if label == "1":
        return declaration("aigc_label", "ai", "China's AIGC label", producer=producer)
    if label in _AIGC_DOUBTS:
        return Evidence(
            signal="aigc_label",
            kind="note",
            summary=f"China's AIGC label says only that this is {_AIGC_DOUBTS[label]} AI-made.",
            supports="inconclusive",
            details=details(producer=producer),
        )
    return None


def _camera(metadata: Metadata) -> Evidence | None:
    exif = metadata.exif
    make, model = shown(exif.get("Make")), shown(exif.get("Model"))
    if not (make and model) or exif.get("Software", "").startswith("AI generated"):
        return None
    camera = model if make.split()[0].lower() in model.lower() else f"{make} {model}"
    return Evidence(
        signal="camera_exif",
        kind="declared",
        summary=f"The file names a camera, {camera}. That is weak: anyone can write EXIF data.",
        leans="human",
        details=details(
            camera=camera, taken=exif.get("DateTimeOriginal"), software=exif.get("Software")
        ),
    )


def _damage(metadata: Metadata) -> Evidence | None:
    if not metadata.damaged:
        return None
    summary = f"The {' and '.join(metadata.damaged)} metadata is damaged and was not read."
    return Evidence(signal="damaged_metadata", kind="note", summary=summary)
