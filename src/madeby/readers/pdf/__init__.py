"""PDF: from placed characters back to paragraphs. In a worker: PDFium is not thread-safe."""

from collections.abc import Iterator

from madeby.errors import InputError
from madeby.readers.blocks import Block
from madeby.readers.pdf.furniture import main_text
from madeby.readers.pdf.hyphens import mend
from madeby.readers.pdf.lines import read_pages
from madeby.readers.pdf.paragraphs import paragraphs

_MAX_UNMAPPED_SHARE = 0.2


def blocks(content: bytes) -> Iterator[Block]:
    found = list(paragraphs(main_text(read_pages(content))))
    text = "".join(block.text for block in found)
    if not text:
        raise InputError(
            "The PDF has no text layer: it is empty, or holds only images such as scans. "
            "Run text recognition (OCR) on it, or scan the original document."
        )
    if text.count("\ufffd") > _MAX_UNMAPPED_SHARE * len(text):
        raise InputError(
            "The PDF's fonts do not say which letters they draw. "
            "Run text recognition (OCR) on it, or scan the original document."
        )
    return mend(found)
