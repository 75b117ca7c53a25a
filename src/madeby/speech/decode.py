"""A sound or video file to samples, within the limits."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from madeby.errors import InputError
from madeby.speech.sound import RATE, Samples

MAX_HOURS = 2
_TOO_LONG = f"The recording is over the limit of {MAX_HOURS} hours. Split it."
_CUT_SHORT = "The recording is damaged or cut short"
# Other demuxers, such as hls and concat, open whatever files and addresses their input names.
_CONTAINED = {
    "format_whitelist": "wav,w64,aiff,caf,mp3,aac,flac,ogg,amr,mov,matroska,avi,asf,flv,mpeg",
    "protocol_whitelist": "none",
}
_STATE_THEIR_LENGTH = ("flac", "mov")
_STREAMED_WAV_BYTES = 2**31 - 2**16


@dataclass(frozen=True)
class Decoded:
    samples: Samples
    tags: dict[str, str]
    has_video: bool
    tracks: int


def decode(content: bytes | Path) -> Decoded:
    with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
        _check_wav_length(file)
        try:
            with av.open(file, "r", options=_CONTAINED, metadata_errors="replace") as container:
                return _read(container)
        except av.FFmpegError as error:
            raise InputError(f"{_CUT_SHORT}: {error.strerror}.") from None


def encode(samples: Samples, container: str, codec: str, rate: int, bit_rate: int) -> bytes:
    with av.open(encoded := io.BytesIO(), "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = bit_rate
        for start in range(0, len(samples), 10 * RATE):
            piece = samples[None, start : start + 10 * RATE]
            frame = av.AudioFrame.from_ndarray(piece, format="s16", layout="mono")
            frame.sample_rate = RATE
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return encoded.getvalue()


def _read(container: InputContainer) -> Decoded:
    tracks = container.streams.audio
    has_video = any(not s.disposition & Disposition.attached_pic for s in container.streams.video)
    if not (tracks or has_video):
        raise InputError(f"{_CUT_SHORT}: it holds no sound.")
    sound = bytearray()
    tags = dict(container.metadata)
    for track in tracks[:1]:
        tags |= track.metadata
        stated = float((track.duration or 0) * (track.time_base or 0))
        is_exact = container.format.name.startswith(_STATE_THEIR_LENGTH)
        if stated > MAX_HOURS * 3600 * (1 if is_exact or container.format.name == "wav" else 8):
            raise InputError(_TOO_LONG)
        for frame in _resampled(container.decode(track)):
            sound += frame.to_ndarray().tobytes()
            if len(sound) > 2 * RATE * MAX_HOURS * 3600:
                raise InputError(_TOO_LONG)
        if not sound or (is_exact and len(sound) / (2 * RATE) < 0.9 * stated - 0.5):
            raise InputError(f"{_CUT_SHORT}: its sound is missing or ends early.")
    return Decoded(np.frombuffer(sound, np.int16), tags, has_video, len(tracks))


def _resampled(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Files that were joined change their rate midway, and a resampler takes only one."""
    for _, alike in groupby(frames, lambda f: (f.sample_rate, f.layout.name, f.format.name)):
        resampler = av.AudioResampler("s16", "mono", RATE)
        for frame in alike:
            frame.pts = None
            yield from resampler.resample(frame)
        yield from resampler.resample(None)


def _check_wav_length(file: BinaryIO) -> None:
    """FFmpeg reads a WAV file that was cut short as if it ended there."""
    head, size = file.read(12), file.seek(0, io.SEEK_END)
    file.seek(0)
    stated = int.from_bytes(head[4:8], "little")
    if head[:4] + head[8:] == b"RIFFWAVE" and size < 0.9 * stated and stated < _STREAMED_WAV_BYTES:
        raise InputError(f"{_CUT_SHORT}: it ends early.")
