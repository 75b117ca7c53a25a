"""The saved report, opened from disk in Chromium."""

import pytest
from browsing import PHONE, accessibility_findings, scrolls_sideways
from playwright.sync_api import expect

from madeby.render.html import render_html


@pytest.fixture
def opened(page, tmp_path):
    def open_with(*reports):
        path = tmp_path / "report.html"
        path.write_text("".join(render_html(reports)), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    return open_with


def test_the_text_is_shown_as_written_and_explains_itself(page, opened, essay):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    opened(essay)
    assert requests == [page.url]
    assert page.locator(".prose").text_content() == essay.text

    why = page.locator(".why p")
    page.locator("mark").first.hover()
    expect(why).to_contain_text("resembles AI writing")
    expect(why).to_contain_text("Score here: 98%. Stock phrases: “a vital role”")

    page.locator(".sentence").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(why).to_contain_text("also stands in last-year.docx")

    page.get_by_role("button", name="Next highlight").press("Enter")
    expect(page.locator(".current")).to_contain_text("Moreover")
    page.get_by_role("button", name="Next highlight").press("Enter")
    expect(why).to_contain_text("not counted as AI")

    page.emulate_media(media="print", color_scheme="dark")
    expect(why).to_be_hidden()
    expect(page.locator(".report")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_batch_opens_with_a_sortable_summary(opened, essay, unclear, failed, picture):
    page = opened(unclear, failed, essay, picture)
    names = page.locator("tbody th")

    def sorted_by(heading):
        page.get_by_role("button", name=heading).click()
        return [name.removeprefix("essays/") for name in names.all_inner_texts()]

    assert sorted_by("Document") == ["9.pdf", "10.txt", "libraries.docx", "lighthouse.png"]
    assert sorted_by("Result") == ["lighthouse.png", "libraries.docx", "10.txt", "9.pdf"]
    assert sorted_by("Result") == ["9.pdf", "10.txt", "libraries.docx", "lighthouse.png"]
    assert sorted_by("Chance of AI")[0] == "libraries.docx"
    names.first.get_by_role("link").click()
    expect(page.locator(":target .name")).to_have_text(essay.name)

    assert accessibility_findings(page) == []
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    assert accessibility_findings(page) == []
    assert not scrolls_sideways(page)
