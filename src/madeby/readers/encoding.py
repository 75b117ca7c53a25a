"""Bytes to text."""

import codecs
import re

_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")

# A streamed table can turn out to be Windows text long after its first, all-ASCII, rows.
STRAY_BYTES = "madeby.windows"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.end]
    return stray.decode("cp1252", "replace") if error.encoding == "utf-8" else "\ufffd", error.end


codecs.register_error(STRAY_BYTES, _as_windows)


def encoding_of(sample: bytes) -> str:
    for boms, encoding in _BOMS:
        if sample.startswith(boms):
            return encoding
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    invalid = as_utf8.count("\ufffd")
    valid = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - invalid
    if invalid <= valid and not is_binary(as_utf8):
        return "utf-8"
    import chardet

    return chardet.detect(sample, prefer_superset=True)["encoding"] or "utf-8"


def decode(content: bytes) -> str:
    return content.decode(encoding_of(content), STRAY_BYTES)


def is_binary(text: str) -> bool:
    sample = text[:4096]
    return len(_CONTROL.findall(sample)) > 0.04 * len(sample) + 1


def join_surrogates(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
