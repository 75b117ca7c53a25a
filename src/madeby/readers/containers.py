"""Zip, gzip and xz. Nothing is unpacked to disk."""

import gzip
import lzma
import struct
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePath
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from madeby.document import Unreadable
from madeby.errors import InputError
from madeby.readers import limits
from madeby.readers.encoding import encoding_of
from madeby.readers.file import READ_ERRORS, File, failure
from madeby.readers.folder import is_clutter
from madeby.readers.formats import SAVE_AS, Format, identify, refuse_by_suffix

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_MAX_BYTES_PER_LISTING = 500
_TOO_MANY = f"The zip holds over the limit of {limits.MAX_ZIP_ENTRIES:,} files. Unpack it first."


def unwrap(file: File, text_column: str) -> tuple[File, Format]:
    """The file without any compression, and its format, with office files told from zips."""
    while (format_ := identify(file, text_column)) in ("gzip", "xz"):
        _check_depth(file)
        stream = file.stream()
        unpacked = gzip.GzipFile(fileobj=stream) if format_ == "gzip" else lzma.LZMAFile(stream)  # noqa: SIM115
        outer, file = file, File(file.name, unpacked, parent=file)
        if outer.suffix in (".gz", ".xz"):
            file.suffix = PurePath(PurePath(file.name).stem).suffix.lower()
    return file, _zip_format(file) if format_ == "zip" else format_


def members(file: File) -> Iterator[File | Unreadable]:
    _check_depth(file)
    with _open(file) as archive:
        entries = _named_entries(archive)
        if not entries:
            raise InputError("The zip holds no files.")
        if file.allowance.entries + len(entries) > limits.MAX_ZIP_ENTRIES:
            raise InputError(_TOO_MANY)
        file.allowance.entries += len(entries)
        for inner_name, entry in entries:
            name = f"{file.name}/{inner_name}"
            try:
                check_entry(entry)
                file.allowance.unpack(entry.file_size)
                stream = archive.open(entry)
            except READ_ERRORS as error:
                yield Unreadable(name, failure(error))
                continue
            with stream:
                yield File(name, stream, parent=file, size=entry.file_size)


def check_entry(entry: ZipInfo) -> None:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError("The file is encrypted with a password. Unpack the zip first.")
    # zipfile cannot bound what its other methods expand to.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("The zip uses an unusual compression method. Unpack it first.")


def _check_depth(file: File) -> None:
    if file.depth >= limits.MAX_DEPTH:
        raise InputError(f"Archives are nested past the limit of {limits.MAX_DEPTH} deep.")


def _open(file: File) -> ZipFile:
    with file.path.open("rb") if file.path else BytesIO(file.content) as raw:
        raw.seek(max(0, raw.seek(0, 2) - 2**16 - 22))
        tail = raw.read()
    # zipfile loads the whole listing, so its size is taken from the end record first.
    _, found, record = tail.rpartition(b"PK\5\6")
    if not found or len(record) < 18:
        raise InputError("The file is damaged or cut short: its end is missing.")
    if struct.unpack_from("<I", record, 8)[0] > limits.MAX_ZIP_ENTRIES * _MAX_BYTES_PER_LISTING:
        raise InputError(_TOO_MANY)
    return ZipFile(file.seekable())


def _zip_format(file: File) -> Format:
    with _open(file) as archive:
        names = set(archive.namelist())
    folders = {name.partition("/")[0] for name in names}
    if "[Content_Types].xml" in names and "word" in folders:
        return "docx"
    if "[Content_Types].xml" in names and "xl/workbook.xml" in names:
        return "xlsx"
    refuse_by_suffix(file)
    if "content.xml" in names and "META-INF" in folders:
        return "odt"
    if {"[Content_Types].xml", "Index/Document.iwa", "META-INF/container.xml"} & names:
        raise InputError(f"This kind of document cannot be read. {SAVE_AS}")
    if file.suffix in (".docx", ".xlsx", ".odt"):
        raise InputError(f"The file is damaged, or is a zip and not really a {file.suffix} file.")
    return "zip"


def _named_entries(archive: ZipFile) -> list[tuple[str, ZipInfo]]:
    entries = archive.infolist()
    # Without the flag, a name is in whatever encoding its maker's system used.
    raw = {
        entry: entry.orig_filename.encode("cp437")
        for entry in entries
        if not entry.flag_bits & _UTF8_NAME
    }
    encoding = encoding_of(b"\n".join(raw.values()) + b"\n")
    named = []
    for entry in entries:
        name = raw[entry].decode(encoding, "replace") if entry in raw else entry.filename
        parts = name.replace("\\", "/").split("/")
        if parts[-1] and not any(is_clutter(part) for part in parts if part.strip(".")):
            named.append((parts, entry))
    return [("/".join(parts), entry) for parts, entry in sorted(named, key=lambda pair: pair[0])]
