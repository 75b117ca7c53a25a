from html.parser import HTMLParser

from hypothesis import example, given
from hypothesis import strategies as st

from madeby.render.html import render_html, report_fragment


def structure(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, [*dict(attributes)]))
    parser.feed(html)
    return found


@given(st.text("<>\"'&{}%/=a \n\x00"))
@example("</title></style><script>alert(1)</script><img src=x onerror=alert(1)>")
def test_users_text_adds_no_markup(filled_with, text):
    def page(text):
        return "".join(render_html([filled_with(text)] * 2, notes=[text]))

    assert structure(page(f"a{text}")) == structure(page("a"))


def test_an_undecodable_file_name_can_be_written(essay):
    report = essay.model_copy(update={"name": "caf\udce9.txt"})
    assert "caf\ufffd.txt".encode() in "".join(render_html([report])).encode()


def test_a_report_records_what_was_scanned_and_how(essay):
    html = report_fragment(essay)
    for part in (essay.sha256, "text-v1", "Human range 13 to 48", "Reading this fairly"):
        assert part in html


def test_the_saved_page_holds_the_fragment(essay):
    assert report_fragment(essay) in "".join(render_html([essay]))


def test_without_the_text_the_chart_remains(essay):
    html = report_fragment(essay.model_copy(update={"text": None, "sentences": None}))
    assert "Score along the document" in html
    assert "Moreover" not in html


def test_notes_may_be_added_while_scanning(essay):
    notes = []

    def reports():
        yield from (essay, essay)
        notes.append("Two near-copies.")

    assert "<li>Two near-copies.</li>" in "".join(render_html(reports(), notes=notes))


def test_an_empty_batch_says_so():
    assert "0 documents</h2>" in "".join(render_html([]))
