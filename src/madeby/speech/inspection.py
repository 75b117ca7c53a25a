"""Everything that is learned from a recording without the classifier. It runs in a worker."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from madeby.embedding import Views
from madeby.report import Evidence
from madeby.speech import voice
from madeby.speech.sound import RATE, Samples

MIN_SECONDS = 1.0


class Inspection(NamedTuple):
    evidence: list[Evidence]
    speech: Samples
    """Without the pauses. Empty if there is too little to judge."""
    frames: NDArray[np.intp]
    """Where in the recording each frame of `speech` lies."""
    views: Views | None


def inspect(content: bytes | Path, anchors: str | None, with_views: bool) -> Inspection:
    # Only the worker needs these, and they take a while to load.
    from madeby.provenance.credentials import check_credentials
    from madeby.provenance.declarations import check_metadata
    from madeby.provenance.metadata import Metadata
    from madeby.speech.decode import decode
    from madeby.speech.views import of_sound

    decoded = decode(content)
    unchecked = ["Watermarks that need their maker's key, such as SynthID, were not checked."]
    if decoded.has_video:
        unchecked.insert(
            0, "Only this video's sound and provenance were checked, not its pictures."
        )
    if decoded.tracks > 1:
        unchecked.append(f"Of its {decoded.tracks} sound tracks, only the first was checked.")
    details = {"video": True} if decoded.has_video else {}
    evidence = [
        *check_credentials(content, None, anchors),
        *check_metadata(Metadata.from_tags(decoded.tags)),
        Evidence(
            signal="not_checked", kind="note", summary=" ".join(unchecked), details={**details}
        ),
    ]
    samples = decoded.samples
    frames, voiced = voice.speech_frames(samples)
    frames = frames if voiced >= MIN_SECONDS else frames[:0]
    views = of_sound(samples) if with_views and len(samples) > RATE / 10 else None
    return Inspection(evidence, voice.only(samples, frames), frames, views)
