"""Tell a file's format: by its signature, else its extension, else the look of its text."""

import re
from typing import Literal

from madeby.errors import InputError
from madeby.readers.encoding import decode, is_binary
from madeby.readers.file import File
from madeby.readers.tables import delimited, json_lines

Format = Literal[
    "picture", "recording", "zip", "gzip", "xz", "csv", "jsonl", "json", "xlsx",
    "plain", "markdown", "html", "mail", "rtf", "pdf", "docx", "odt",
]  # fmt: skip

SAVE_AS = "Save it as DOCX, PDF or plain text."
_SAVE_TABLE = "This spreadsheet format cannot be read. Save it as xlsx or CSV."
_UNPACK = "Only zip archives can be read. Unpack this one first."
_PLAYLIST = "This is a playlist. Scan the recordings themselves."

# Each is long enough that no sentence starts with it.
_SIGNATURES: dict[Format, bytes] = {
    "picture": rb"\xff\xd8\xff|\x89PNG\r\n|GIF8[79]a..[^ -~]|GIF8[79]a.{0,8}\0|II[*+]\0|MM\0[*+]"
    rb"|RIFF....WEBP|BM....\0\0\0\0|\0...ftyp(?:avi[fs]|he[iv][cxms]|m[is]f1)",
    "recording": rb"(?:RIFF|RIFX|RF64)....(?:WAVE|AVI )|FORM....AIF[FC]|ID3[\x02-\x04]|fLaC[\0\x80]"
    rb"|OggS\0|#!AMR|\x1a\x45\xdf\xa3|\0...(?:ftyp|moov|mdat|wide|free)|caff\0|FLV\x01|\0\0\x01\xba"
    rb"|\x30\x26\xb2\x75|\xff[\xe2\xe3\xf0-\xf3\xf8-\xfd]",
    "zip": rb"PK(?:\x03\x04|\x05\x06|\x07\x08)",
    "gzip": rb"\x1f\x8b",
    "xz": rb"\xfd7zXZ\0",
    "pdf": rb"(?:\xef\xbb\xbf)?\s*%PDF-\d",
    "rtf": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
}
_REFUSED_SIGNATURES = {
    rb"\x7fELF|MZ.{0,62}\0|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe": (
        "This is a program, not a document, picture or recording."
    ),
    rb"Rar!\x1a|7z\xbc\xaf|BZh\d1AY|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]+0*\0": _UNPACK,
    rb"(?:\xef\xbb\xbf)?(?:#EXTM3U|\[playlist\]\s+\w+=|ffconcat version)": _PLAYLIST,
}
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_TEXT_SUFFIXES: dict[Format, str] = {
    "plain": ".txt .text",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml",
    "mail": ".eml .mht .mhtml",
    "csv": ".csv .tsv .tab",
    "jsonl": ".jsonl .ndjson",
    "json": ".json",
}
_REFUSED_SUFFIXES = {
    ".pages": "Pages files cannot be read. Export it as DOCX or PDF.",
    ".gdoc": "This is only a link to Google Docs. Download the document as DOCX or PDF.",
    ".msg": "Outlook .msg files cannot be read. Save the message as .eml or plain text.",
    ".xls .xlsb .ods .numbers .parquet": _SAVE_TABLE,
    ".ppt .pptx .odp": "Slides cannot be read. Export them as PDF.",
    ".svg": "SVG drawings cannot be checked: they have no pixels.",
    ".m3u .m3u8 .pls .xspf .mpd": _PLAYLIST,
}
_SIGNED_SUFFIXES = (
    ".pdf .docx .odt .xlsx .zip "
    ".jpg .jpeg .png .webp .avif .heic .heif .tif .tiff .gif .bmp "
    ".wav .mp3 .m4a .aac .flac .ogg .opus .amr .webm .mp4 .mov .mkv .avi"
)
_HTML_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*){0,5}+<(?:!doctype\s+html|html[\s>])", re.I | re.S
)
_HTML_FRAGMENT = re.compile(r"\s*<(?:head|body|meta|div|p|h1|article|main|section)[\s>]", re.I)
_MAIL_HEADERS = re.compile(r"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+){2,}+\r?\n")
_MAIL_ONLY = re.compile(r"^(?:mime-version|message-id|received|content-type):", re.I | re.M)


def identify(file: File, text_column: str) -> Format:
    if not file.head:
        raise InputError("The file is empty.")
    for format_, signature in _SIGNATURES.items():
        if re.match(signature, file.head, re.S):
            return format_
    for signature, message in _REFUSED_SIGNATURES.items():
        if re.match(signature, file.head, re.S):
            raise InputError(message)
    if file.suffix == ".pdf" and b"%PDF-" in file.head[:1024]:
        return "pdf"
    # Some recorders pad the start of an MP3 with zeros.
    if file.suffix == ".mp3" and file.head.startswith(b"\0"):
        return "recording"
    refuse_by_suffix(file)
    if file.head.startswith(_OLE):
        raise InputError(_explain_office_file(file))
    if file.suffix in _SIGNED_SUFFIXES.split():
        raise InputError(f"The file is damaged, or is not really a {file.suffix} file.")
    text = decode(file.head)
    if is_binary(text):
        raise InputError(f"The file is in a binary format that cannot be read. {SAVE_AS}")
    return _text_format(file.suffix, text, text_column)


def refuse_by_suffix(file: File) -> None:
    for suffixes, message in _REFUSED_SUFFIXES.items():
        if file.suffix in suffixes.split():
            raise InputError(message)


def _explain_office_file(file: File) -> str:
    if file.suffix in (".docx", ".xlsx") or "EncryptedPackage".encode("utf-16-le") in file.head:
        return (
            "The file is encrypted with a password, or is an old Office file renamed. "
            "Save a copy without a password, as DOCX or xlsx."
        )
    return f"Old Office files such as .doc cannot be read. {SAVE_AS}"


def _text_format(suffix: str, text: str, text_column: str) -> Format:
    if _HTML_PAGE.match(text):
        return "html"
    if suffix in _TEXT_SUFFIXES["jsonl"].split() and text.lstrip().startswith("["):
        return "json"
    for format_, suffixes in _TEXT_SUFFIXES.items():
        if suffix in suffixes.split():
            return format_
    if _HTML_FRAGMENT.match(text):
        return "html"
    if (headers := _MAIL_HEADERS.match(text)) and _MAIL_ONLY.search(headers[0]):
        return "mail"
    if json_lines.looks_like(text):
        return "jsonl"
    return "csv" if delimited.looks_like(text, text_column) else "plain"
