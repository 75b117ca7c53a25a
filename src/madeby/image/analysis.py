"""From a picture to its report."""

from pathlib import Path

from madeby.document import Picture
from madeby.provenance import trust_list as trust_lists
from madeby.report import Report
from madeby.verdict import decide

_NOT_JUDGED = (
    "The picture's pixels were not judged, and the lack of a mark shows nothing. "
    "Any text in it was not checked."
)


class PictureAnalyser:
    """Safe to share between threads. Without `trust_list`, the installed one is used, if any."""

    def __init__(self, trust_list: Path | None = None) -> None:
        self._anchors = trust_lists.load(trust_list) if trust_list else None

    def analyse(self, picture: Picture) -> Report:
        # Imported here so that a scan of text does not load the decoders.
        from madeby.image.decode import decode, media_type
        from madeby.image.generators import check_generators
        from madeby.image.labels import check_labels
        from madeby.image.metadata import read_metadata
        from madeby.image.pixels import check_pixels
        from madeby.provenance.credentials import check_credentials

        image = decode(picture.content)
        metadata = read_metadata(image)
        evidence = [
            *check_credentials(picture.content, media_type(image), self._trusted()),
            *check_generators(metadata),
            *check_labels(metadata),
            *check_pixels(image, sideways=metadata.sideways),
        ]
        verdict, reason, _ = decide(evidence)
        return Report(
            name=picture.name,
            sha256=picture.sha256,
            media="image",
            verdict=verdict,
            reason=f"{reason} {_NOT_JUDGED}" if verdict == "inconclusive" else reason,
            evidence=evidence,
        )

    def _trusted(self) -> str | None:
        if self._anchors is None and (path := trust_lists.installed()):
            self._anchors = trust_lists.load(path)
        return self._anchors
