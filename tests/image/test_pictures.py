import math
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo
from samples import AI_ESSAY, photograph, saved
from signing import Authority

import madeby
from madeby.image.decode import decode
from madeby.render.html import render_html

PHOTO = photograph()


def sideways():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(PHOTO.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif, quality=95)


VARIANTS = {
    "jpeg": lambda: saved(PHOTO, "JPEG", quality=95),
    "webp": lambda: saved(PHOTO, "WEBP", quality=95),
    "avif": lambda: saved(PHOTO, "AVIF", quality=90, speed=10),
    "tiff": lambda: saved(PHOTO, "TIFF"),
    "cmyk": lambda: saved(PHOTO.convert("CMYK"), "JPEG", quality=95),
    "palette": lambda: saved(PHOTO.quantize()),
    "alpha": lambda: saved(PHOTO.convert("RGBA")),
    "16-bit": lambda: saved(Image.fromarray(np.asarray(PHOTO.convert("L"), np.uint16) * 257)),
    "animated": lambda: saved(PHOTO, "GIF", save_all=True, append_images=[PHOTO.rotate(90)]),
    "rotated": sideways,
}


def signals(report):
    return {item.signal: item for item in report.evidence}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_photograph_reads_alike_and_is_not_accused(variant):
    content = VARIANTS[variant]()
    ours, original = (np.asarray(i.convert("L"), float) for i in (decode(content).rgb, PHOTO))
    assert np.abs(ours - original).mean() < 5
    report = madeby.scan(content)
    assert (report.media, report.accuses) == ("image", False)
    assert 0 < report.probability < 1


def test_contributions_add_up_and_views_change_nothing():
    plain, shown = (madeby.scan(saved(PHOTO), include_text=flag) for flag in (False, True))
    total = sum(item.contribution or 0 for item in plain.evidence)
    assert total == pytest.approx(math.log(plain.probability / (1 - plain.probability)), abs=1e-3)
    assert shown.model_copy(update={"views": None}) == plain
    assert "".join(render_html([shown])).count('<img src="data:image/jpeg') == 3


def screenshot():
    page = Image.new("RGB", (900, 600), "white")
    for row in range(24):
        line = " ".join(AI_ESSAY.split())[row * 40 :][:100]
        ImageDraw.Draw(page).text((20, 12 + 24 * row), line, "black", ImageFont.load_default(16))
    return page


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        (PHOTO.resize((90, 60)), "too small"),
        (Image.new("RGB", (500, 500), "teal"), "too flat"),
        (screenshot(), "text in it was not checked"),
    ],
)
def test_pixels_that_cannot_be_judged(image, reason):
    report = madeby.scan(saved(image))
    assert (report.verdict, report.probability) == ("inconclusive", None)
    assert reason in report.reason


def test_generator_settings_count_even_in_a_tiny_picture():
    info = PngInfo()
    info.add_text("parameters", "a <b>pagoda</b>\nSteps: 20, Sampler: Euler, CFG scale: 7, Seed: 1")
    report = madeby.scan(saved(PHOTO.resize((16, 16)), pnginfo=info))
    assert (report.verdict, report.false_alarm_rate) == ("ai", None)
    assert "a &lt;b&gt;pagoda" in "".join(render_html([report]))


def test_camera_exif_is_shown_without_its_position_and_decides_nothing():
    exif = Image.Exif()
    exif.update({ExifTags.Base.Make: "Maker", ExifTags.Base.Model: "M1", 305: "GIMP 2.10"})
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 28.0, 38.125)
    report = madeby.scan(saved(PHOTO.resize((64, 64)), "JPEG", exif=exif))
    assert report.verdict == "inconclusive"
    assert "Maker" in report.model_dump_json()
    assert "38.125" not in report.model_dump_json()


def test_a_trusted_signature_decides(tmp_path):
    authority = Authority()
    (trusted := tmp_path / "list.pem").write_text(authority.pem)
    content = authority.sign(saved(PHOTO, "JPEG"), "image/jpeg", "trainedAlgorithmicMedia")
    report = madeby.scan(content, trust_list=trusted)
    assert (report.verdict, signals(report)["c2pa"].kind) == ("ai", "verified")
    assert signals(madeby.scan(content))["c2pa"].kind == "declared"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF", "TIFF"])
def test_a_truncated_file_is_an_error(kind):
    content = saved(PHOTO, kind)
    assert "cut short" in madeby.scan(content[: len(content) // 2]).error


def test_too_many_pixels_are_refused_before_decoding():
    content = bytearray(saved(Image.new("L", (1, 1))))
    content[16:24] = struct.pack(">II", 12_000, 12_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    assert "limit" in madeby.scan(bytes(content)).error


@settings(max_examples=30)
@given(st.sampled_from(["JPEG", "PNG", "WEBP", "GIF", "TIFF"]), st.integers(12, 300), st.binary())
def test_damage_gives_a_report(kind, place, junk):
    content = saved(PHOTO.resize((48, 32)), kind)
    report = madeby.scan(content[:place] + junk + content[place + len(junk) :])
    assert report.error or report.verdict == "inconclusive"


@pytest.mark.parametrize(
    ("generator", "kind", "payload"),
    [
        ("Stable Diffusion 1", "bytes", b"StableDiffusionV1"),
        ("Stable Diffusion 2", "bytes", b"SDV2"),
        ("Stable Diffusion XL", "bits", [int(bit) for bit in f"{0xB3EC907BB19E:b}"]),
        ("FLUX", "bits", [int(bit) for bit in f"{0x2AFE879CF52E:b}"]),
    ],
)
def test_marks_of_the_invisible_watermark_package(generator, kind, payload):
    encoder = pytest.importorskip("imwatermark").WatermarkEncoder()
    encoder.set_watermark(kind, payload)
    picture = photograph("flower.jpg").resize((768, 512))
    marked = encoder.encode(np.asarray(picture)[..., ::-1].copy(), "dwtDct")[..., ::-1]
    report = madeby.scan(saved(Image.fromarray(marked)))
    assert (report.verdict, signals(report)["invisible_mark"].details["generator"]) == (
        "ai",
        generator,
    )
    assert "invisible_mark" not in signals(madeby.scan(saved(picture)))
