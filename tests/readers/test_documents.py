import io

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from samples import AI_ESSAY, photograph
from writing_files import FORMS, as_docx, as_eml, as_odt, as_pdf

from madeby.document import Document
from madeby.readers import read

TEXT = AI_ESSAY + "\nThe café’s “naïve” owner — a résumé writer — paid €5 for crème brûlée.\n"


def only(content, name):
    (item,) = read(content, name=name)
    return item


@pytest.mark.parametrize("name", FORMS)
def test_every_format_gives_the_same_words(name):
    assert only(FORMS[name](TEXT), name).text.split() == TEXT.split()


@pytest.mark.parametrize("name", ["essay.docx", "essay.odt", "essay.pdf", "essay.rtf", "essay.eml"])
def test_the_format_is_told_without_a_name(name):
    assert only(FORMS[name](TEXT), "upload").text.split() == TEXT.split()


def test_tracked_insertions_are_in_and_deletions_out():
    def track(document):
        paragraph, w = document.paragraphs[0]._p, nsdecls("w")
        paragraph.append(parse_xml(f"<w:del {w}><w:r><w:delText>gone</w:delText></w:r></w:del>"))
        paragraph.append(parse_xml(f"<w:ins {w}><w:r><w:t>, added</w:t></w:r></w:ins>"))

    assert only(as_docx("Kept", track), "a.docx").text == "Kept, added"
    changes = "<text:tracked-changes><text:p>gone</text:p></text:tracked-changes>"
    assert only(as_odt("Kept", changes), "a.odt").text == "Kept"
    assert only(rb"{\rtf1 Kept{\deleted gone}{\v hidden}}", "a.rtf").text == "Kept"


def test_a_long_paragraph_in_quote_style_is_skipped():
    quoted = "These borrowed words run on. " * 10
    item = only(as_docx(TEXT, lambda d: d.add_paragraph(quoted, style="Quote")), "a.docx")
    assert [item.text[start:end] for start, end in item.skips] == [quoted.strip()]


def test_pdf_hyphens_at_line_ends_are_mended():
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Times", size=12)
    lines = ["The committee wrote a very long and thor-", "ough report about the famous and well-"]
    for number, line in enumerate([*lines, "known problem of rising prices in town."]):
        pdf.text(20, 60 + 5 * number, line)
    text = only(bytes(pdf.output()), "a.pdf").text
    assert "thorough report" in text
    assert "well-known problem" in text


def image_only_pdf():
    photograph().save(content := io.BytesIO(), "PDF")
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", lambda: b"", "empty"),
        ("a.txt", lambda: b" \n\n", "no text"),
        ("a.pdf", lambda: as_pdf(TEXT, password="secret"), "encrypted"),
        ("a.pdf", lambda: as_pdf(TEXT)[:400], "damaged"),
        ("a.pdf", image_only_pdf, "no text layer"),
        ("a.docx", lambda: as_docx(TEXT)[:3000], "damaged"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "encrypted"),
        ("a.rtf", lambda: b"{\\rtf1 " + b"{" * 5000, "nested"),
        ("a.eml", lambda: as_eml(""), "no text by its sender"),
        ("a.bin", lambda: bytes(range(256)) * 9, "binary"),
        ("a.txt", lambda: b"word " * 500_000, "limit"),
        ("a.m3u8", lambda: b"#EXTM3U\nhttp://localhost/a.ts", "playlist"),
    ],
)
def test_an_unreadable_file_names_its_cause(name, make, cause):
    assert cause in only(make(), name).error


def test_a_missing_file_is_an_item_too(tmp_path):
    assert "No such file" in only(tmp_path / "gone.txt", None).error


def test_a_folder_is_read_in_order_without_clutter(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ["b/é.txt", "a.txt", ".DS_Store", "~$a.docx"]:
        (tmp_path / name).write_text("Some words.")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    items = list(read(tmp_path))
    assert [item.name for item in items] == [f"{tmp_path}/a.txt", f"{tmp_path}/b/é.txt"]
    assert all(isinstance(item, Document) for item in items)
