import io
import json
import tarfile
import wave

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import spoken, tone
from signing import Authority

import madeby
from madeby.errors import InputError
from madeby.render.html import render_html
from madeby.speech import decode as decoding
from madeby.speech.decode import decode, encode

FORMATS = {
    "wav 24-bit": ("wav", "pcm_s24le", 44_100, 0),
    "wav float": ("wav", "pcm_f32le", 48_000, 0),
    "wav 8-bit": ("wav", "pcm_u8", 11_025, 0),
    "mp3": ("mp3", "libmp3lame", 44_100, 64_000),
    "m4a": ("ipod", "aac", 44_100, 64_000),
    "flac": ("flac", "flac", 16_000, 0),
    "opus": ("ogg", "libopus", 48_000, 32_000),
    "webm": ("webm", "libopus", 48_000, 32_000),
}


@pytest.fixture(scope="module")
def speech():
    return decode(spoken()).samples


def as_wav(samples, channels=1):
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((channels, 2, 16_000, 0, "NONE", ""))
        file.writeframes(np.repeat(samples, channels).astype("<i2").tobytes())
    return content.getvalue()


@pytest.mark.parametrize("name", FORMATS)
def test_speech_is_found_in_every_format(speech, name):
    report = madeby.scan(encode(speech, *FORMATS[name]))
    assert (report.media, report.error) == ("speech", None)
    assert report.spans[-1].end == pytest.approx(len(speech) / 16_000, abs=0.7)


def test_amr_is_read():
    frame = bytes([0x3C]) + bytes(31)  # 20 ms at 12.2 kbit/s
    assert len(decode(b"#!AMR\n" + frame * 100).samples) == pytest.approx(32_000, abs=200)


def test_channels_and_views_change_nothing(speech):
    mono, stereo = madeby.scan(as_wav(speech)), madeby.scan(as_wav(speech, 2), include_text=True)
    assert stereo.probability == pytest.approx(mono.probability, abs=0.01)
    assert '<audio controls preload="metadata" src="data:audio/mpeg' in "".join(
        render_html([stereo])
    )


def test_spans_are_in_seconds_and_leave_out_silence(speech):
    silence = np.zeros(5 * 16_000, np.int16)
    report = madeby.scan(as_wav(np.concatenate([silence, speech, silence])))
    assert report.spans[0].start == pytest.approx(5, abs=0.3)
    assert report.spans[-1].end == pytest.approx(5 + len(speech) / 16_000, abs=0.7)


@pytest.mark.parametrize("sound", ["silence", "noise", "music", "one word"])
def test_what_is_not_speech_is_inconclusive(speech, sound):
    samples = {
        "silence": np.zeros(64_000),
        "noise": np.random.default_rng(0).normal(0, 3000, 64_000),
        "music": np.concatenate([tone(1, hz) + tone(1, hz * 1.5) for hz in (220, 262, 294, 330)]),
        "one word": speech[:11_000],
    }[sound]
    report = madeby.scan(as_wav(samples))
    assert (report.verdict, report.probability, report.error) == ("inconclusive", None, None)


@pytest.mark.parametrize("with_sound", [True, False])
def test_a_video_says_what_was_checked(speech, with_sound):
    with av.open(content := io.BytesIO(), "w", format="mp4") as video:
        pictures = video.add_stream("mpeg4", rate=1, width=64, height=64)
        if with_sound:
            sound = video.add_stream("aac", rate=16_000, layout="mono")
            frame = av.AudioFrame.from_ndarray(speech[None], format="s16", layout="mono")
            frame.sample_rate = 16_000
            video.mux([*sound.encode(frame), *sound.encode(None)])
        video.mux([*pictures.encode(av.VideoFrame(64, 64)), *pictures.encode(None)])
    report = madeby.scan(content.getvalue())
    assert "Only the video's sound and provenance" in report.reason
    assert (report.probability is not None) == with_sound


def test_content_credentials_in_sound_decide():
    content = Authority().sign(as_wav(tone(1)), "audio/wav", "trainedAlgorithmicMedia")
    assert madeby.scan(content).verdict == "ai"


@pytest.mark.parametrize("name", ["wav 24-bit", "m4a", "flac"])
def test_a_truncated_file_is_an_error(speech, name):
    content = encode(speech, *FORMATS[name])
    assert "cut short" in madeby.scan(content[: len(content) // 2]).error


def test_a_list_of_other_files_is_never_followed(tmp_path, monkeypatch, speech):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.wav").write_bytes(as_wav(speech))
    with pytest.raises(InputError):
        decode(b"ffconcat version 1.0\nfile other.wav\n")


def test_the_length_limit(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_HOURS", 2 / 3600)
    assert len(decode(encode(tone(1), *FORMATS["mp3"])).samples)
    with pytest.raises(InputError, match="over the limit"):
        decode(encode(tone(3), *FORMATS["mp3"]))


@settings(max_examples=30)
@given(st.sampled_from(list(FORMATS)), st.integers(12, 400), st.binary())
def test_damage_gives_a_report(name, place, junk):
    content = encode(tone(1), *FORMATS[name])
    report = madeby.scan(content[:place] + junk + content[place + len(junk) :])
    assert report.error or report.verdict == "inconclusive"


def test_a_synthetic_stretch_in_a_real_recording_is_mixed(shared):
    rows = list(map(json.loads, (shared / "data/speech/train.jsonl").read_text().splitlines()))
    with tarfile.open(shared / "data/speech/train.tar") as clips:

        def joined(source, count):
            chosen = [row for row in rows if row["source"] == source][:count]
            files = (clips.extractfile(f"{row['label']}/{row['id']}.ogg") for row in chosen)
            return np.concatenate([decode(file.read()).samples for file in files])

        real, synthetic = joined("picovoice", 8), joined("zipvoice", 4)
    assert not madeby.scan(as_wav(real)).accuses
    report = madeby.scan(as_wav(np.concatenate([real, synthetic, real])))
    marked = [span for span in report.spans if span.label == "ai"]
    assert report.verdict == "mixed"
    assert marked[0].start == pytest.approx(len(real) / 16_000, abs=3)
    assert marked[-1].end == pytest.approx((len(real) + len(synthetic)) / 16_000, abs=3)
