"""Sizes past which a reader refuses its input. docs/inputs.md lists them."""

from madeby.errors import InputError
from madeby.limits import MAX_CHARACTERS

MAX_RECORDING_BYTES = 4 * 2**30
MAX_ROW_CHARACTERS = 4 * MAX_CHARACTERS
MAX_XML_BYTES = 64 * 2**20
MAX_JSON_BYTES = 32 * 2**20
MAX_PDF_PAGES = 2_000
MAX_ZIP_ENTRIES = 10_000
MAX_DEPTH = 3
MAX_EXPANSION = 100
FREE_EXPANSION_BYTES = 256 * 2**20


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"The file is over the limit of {limit >> 20:,} MB.")
