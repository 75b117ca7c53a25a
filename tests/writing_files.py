"""One text in each of the formats that people save it in."""

import html
import io
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
from fpdf import FPDF

_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def paragraphs(text):
    return [part.strip() for part in text.split("\n\n") if part.strip()]


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def as_docx(text, edit=lambda document: None):
    document = docx.Document()
    for paragraph in paragraphs(text):
        document.add_paragraph(paragraph)
    edit(document)
    document.save(content := io.BytesIO())
    return content.getvalue()


def as_odt(text, before=""):
    body = before + "".join(f"<text:p>{html.escape(p)}</text:p>" for p in paragraphs(text))
    content = (
        f'<office:document-content xmlns:office="{_ODF}:office:1.0" xmlns:text="{_ODF}:text:1.0">'
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return zipped({"content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def as_rtf(text):
    escaped = "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in text)
    body = "\\par\n".join(paragraphs(escaped))
    return f"{{\\rtf1\\ansi{{\\fonttbl{{\\f0 Times;}}}}\\f0 {body}}}".encode()


def as_html(text):
    body = "".join(f"<p>{html.escape(p)}</p>" for p in paragraphs(text))
    page = f"<nav>Home About</nav><main>{body}</main><script>track()</script><footer>Legal</footer>"
    return f"<!doctype html><title>Site</title>{page}".encode()


def as_eml(text, quoted="> An earlier message."):
    message = EmailMessage()
    message["From"], message["Subject"] = "writer@example.org", "Essay"
    message.set_content(f"{text}\n\nOn 3 May 2021, reader@example.org wrote:\n{quoted}\n")
    return bytes(message)


def as_pdf(text, *, columns=1, size=11, password=None):
    class Headed(FPDF):
        def header(self):
            self.set_font("Times", size=9)
            self.text(20, 10, f"Coursework 2021, page {self.page_no()}")
            self.set_y(25)

    pdf = Headed()
    pdf.core_fonts_encoding = "cp1252"
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    pdf.add_page()
    pdf.set_font("Times", size=size)
    with pdf.text_columns(ncols=columns, balance=columns > 1) as flow:
        for paragraph in paragraphs(text):
            with flow.paragraph(bottom_margin=size / 2) as written:
                written.write(paragraph)
    return bytes(pdf.output())


def as_xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


FORMS = {
    "essay.docx": as_docx,
    "essay.odt": as_odt,
    "essay.rtf": as_rtf,
    "essay.html": as_html,
    "essay.eml": as_eml,
    "essay.pdf": as_pdf,
    "columns.pdf": lambda text: as_pdf(text, columns=2),
    "pages.pdf": lambda text: as_pdf(text, size=26),
    "ESSAY.TXT": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "notepad.txt": lambda text: text.encode("utf-16"),
    "marked.md": lambda text: text.encode("utf-8-sig"),
}
