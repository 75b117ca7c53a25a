"""One module, so that one browser serves all of these."""

import csv
import io
import itertools
import json
import re
import zipfile

import pytest
import serving
from browsing import PHONE, accessibility_findings, scrolls_sideways
from PIL import Image, PngImagePlugin
from playwright.sync_api import expect

from madeby.models.catalog import list_models
from madeby.render import wording
from madeby.render.html import render_html
from madeby.report import Report

MARKUP = "<img src=x onerror=alert(1)>"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def confirm(page, name="Delete"):
    button(page.get_by_role("dialog"), name).click()


def scan_text(page, text):
    page.get_by_label("Text to scan").fill(text)
    page.keyboard.press("Control+Enter")


def scan_file(page, name, content):
    page.locator("#picker").set_input_files({"name": name, "mimeType": "", "buffer": content})
    button(page, "Scan").click()


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_text(encoding="utf-8-sig")


def stored(page, server, what="scans"):
    return page.request.get(f"{server.url}/v1/{what}").json()["total"]


def assert_usable(page):
    """As it is, and then in the dark on a phone."""
    desktop = page.viewport_size
    assert accessibility_findings(page) == []
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    assert accessibility_findings(page) == []
    assert not scrolls_sideways(page)
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(desktop)


def test_a_pasted_text_from_scan_to_deletion(visit, server, essay_path):
    page, text = visit("/"), essay_path.read_text(encoding="utf-8")
    expect(page.get_by_text("Keep in history")).to_contain_text("until deleted")
    assert_usable(page)
    scan_text(page, text)
    expect(page.get_by_role("heading", name="Report", exact=True)).to_be_focused()

    report = Report.model_validate_json(downloaded(page, button(page, "JSON")))
    expect(page.locator(".verdict")).to_have_text(
        re.compile(wording.OUTCOME_WORDS[report.verdict], re.IGNORECASE)
    )
    expect(page.locator(".figures")).to_contain_text(wording.frequency(report.false_alarm_rate))
    assert page.locator(".prose").text_content() == text
    page.locator(".sentence").last.hover()
    expect(page.locator(".why")).to_contain_text("Score here")
    assert downloaded(page, button(page, "Download report")) == "".join(render_html([report]))
    assert_usable(page)

    page.emulate_media(media="print")
    expect(button(page, "Print")).to_be_hidden()
    page.emulate_media(media="screen")
    page.go_back()
    expect(page.get_by_label("Text to scan")).to_have_value(text)
    page.go_forward()
    page.reload()
    button(page, "Delete").click()
    confirm(page)
    expect(page.get_by_text("No single scans yet")).to_be_visible()
    assert stored(page, server) == 0


def test_a_scan_can_stay_out_of_the_history(visit, server):
    page = visit("/")
    page.get_by_label("Keep in history").uncheck()
    page.reload()
    scan_text(page, MARKUP)
    expect(page.get_by_text("This scan is not in your history")).to_be_visible()
    expect(page.locator(".report .name")).to_have_text(MARKUP)

    page.get_by_role("link", name="New scan").click()
    scan_file(page, "rows.csv", b"id,text\na,One note.\nb,Another note.\n")
    expect(page.locator("#problem")).to_contain_text("a batch is always stored")
    assert stored(page, server) == stored(page, server, "batches") == 0

    page.get_by_label("Keep in history").check()
    button(page, "Scan").click()
    expect(page.locator("#scans tbody th")).to_have_text(["a", "b"])


def test_a_dropped_picture_is_shown(visit):
    details = PngImagePlugin.PngInfo()
    details.add_text("parameters", f"{MARKUP}\nSteps: 20, Sampler: Euler, CFG scale: 7, Seed: 1")
    content = io.BytesIO()
    Image.linear_gradient("L").resize((48, 48)).save(content, "PNG", pnginfo=details)
    page = visit("/")
    transfer = page.evaluate_handle(
        """bytes => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], "made.png"));
          return transfer;
        }""",
        list(content.getvalue()),
    )
    page.dispatch_event("body", "drop", {"dataTransfer": transfer})
    expect(button(page, "Scan")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_have_text("Likely AI")
    expect(page.locator(".report")).to_contain_text(MARKUP)
    assert page.locator(".report img").first.evaluate("img => img.decode().then(() => true)")


def test_a_class_zip_and_its_history(visit, server, essay_path):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.write(essay_path, "essay.txt")
        archive.writestr("broken.pdf", b"%PDF-1.7 and no more")
        for number in range(51):
            archive.writestr(f"note-{number:02}.txt", f"A short note about walrus{number}.")
    page = visit("/")
    scan_file(page, "class.zip", content.getvalue())
    expect(page.locator("#state")).to_contain_text("53 documents")
    expect(page.locator('[data-outcome="failed"] b')).to_have_text("1")
    rows = page.locator("#scans tbody tr")
    expect(rows).to_have_count(50)
    button(page, "Next").click()
    expect(rows).to_have_count(3)
    assert_usable(page)

    export = downloaded(page, page.get_by_role("link", name="Export CSV"))
    assert len(list(csv.DictReader(io.StringIO(export)))) == 53

    button(page, "Words").click()
    expect(rows.first).to_contain_text("essay.txt")
    button(page, "Document").click()
    button(page, "Document").click()
    expect(rows.first).to_contain_text("note-50")
    rows.first.get_by_role("link").click()
    page.get_by_role("link", name="Batch", exact=True).click()
    expect(rows.first).to_contain_text("note-50")

    page.request.post(f"{server.url}/v1/scans", data={"text": "A line.", "name": MARKUP})
    page.get_by_role("navigation", name="Main").get_by_text("History").click()
    expect(rows.locator("th")).to_have_text([MARKUP])
    expect(page.locator("#batches tbody th")).to_have_text(["class.zip"])
    assert_usable(page)
    page.get_by_label("Search").fill("WALRUS42")
    expect(rows).to_contain_text(["note-42"])
    rows.get_by_role("button").click()
    assert accessibility_findings(page) == []
    page.keyboard.press("Escape")
    assert stored(page, server) == 54
    rows.get_by_role("button").click()
    confirm(page)
    expect(page.get_by_text("No scan matches")).to_be_visible()
    button(page, "Delete all").click()
    confirm(page)
    expect(page.locator("#announcer")).to_have_text("Deleted your whole history.")
    assert stored(page, server) == 0


def test_a_running_batch_outlasts_a_silent_server_and_can_be_stopped(visit, page):
    batch = {"name": "class.zip", "created": "2027-01-05T09:30:00Z", "state": "running"}
    batch |= {"total": 4, "done": 1, "failed": 0, "waiting": "No model.", "verdicts": {"ai": 1}}
    page.route("**/v1/scans?*", lambda route: route.fulfill(json={"items": [], "total": 0}))
    page.route("**/v1/batches/b", lambda route: route.fulfill(json=batch))
    visit("/batches/b")
    expect(page.locator("#held")).to_contain_text("No model.")
    expect(page.get_by_role("progressbar")).to_have_js_property("value", 0.25)

    page.route("**/v1/batches/b", lambda route: route.abort(), times=1)
    expect(page.locator("#held")).to_contain_text("keeps trying")
    batch |= {"done": 3, "waiting": None, "notes": [MARKUP]}
    expect(page.locator("#state")).to_contain_text("3 of 4 scanned")
    expect(page.locator("#held")).to_be_hidden()
    expect(page.locator("#notes li")).to_have_text(MARKUP)

    def cancel(route):
        batch["state"] = "cancelled"
        route.fulfill(json=batch)

    page.route("**/v1/batches/b/cancel", cancel)
    button(page, "Stop").click()
    confirm(page, "Stop the batch")
    expect(page.locator("#state")).to_contain_text("Stopped after 3 documents")


def test_errors_name_their_cause_and_keep_the_input(visit):
    page = visit("/")
    problem = page.locator("#problem")
    button(page, "Scan").click()
    expect(problem).to_have_text("Paste a text or choose a file first.")

    busy = {"status": 503, "json": {"detail": "Busy."}, "headers": {"Retry-After": "5"}}
    page.route("**/v1/scans?*", lambda route: route.fulfill(**busy), times=1)
    scan_text(page, "My words.")
    expect(problem).to_have_text("Busy. You can try again in 5 s.")

    page.route("**/v1/scans?*", lambda route: route.abort(), times=1)
    button(page, "Scan").click()
    expect(problem).to_contain_text("The server did not answer")

    scan_file(page, "broken.pdf", b"%PDF-1.7 and no more")
    expect(problem).to_contain_text("broken.pdf was not scanned.")
    assert accessibility_findings(page) == []
    button(page, "Remove broken.pdf").click()

    held = []
    page.route("**/v1/scans?*", lambda route: held.append(route))
    button(page, "Scan").click()
    expect(page.get_by_text("Scanning…")).to_be_visible()
    assert accessibility_findings(page) == []
    button(page, "Cancel").click()
    expect(page.get_by_label("Text to scan")).to_be_editable()
    expect(page.get_by_label("Text to scan")).to_have_value("My words.")

    for path in ("/scans/gone", "/batches/gone"):
        visit(path)
        expect(problem).to_be_visible()
        expect(page.locator("#loading")).to_be_hidden()


def test_the_first_download(visit, page):
    model = {"media": "text", "version": "v1", "ready": False}
    status = {"state": "missing", "error": None, "models": [model]}
    page.route("**/v1/models**", lambda route: route.fulfill(json=status))
    page.route("**/v1/models/download", lambda route: route.fulfill(json=status))
    notice = visit("/").locator("#models")
    expect(notice).to_contain_text("The first scan of text fetches a model")
    status |= {"state": "failed", "error": "No connection."}
    button(page, "Download now").click()
    expect(notice).to_contain_text("The download failed. No connection.")
    status["state"] = "downloading"
    button(page, "Try again").click()
    expect(notice.get_by_role("progressbar")).to_be_visible()
    status["state"], model["ready"] = "ready", True
    expect(notice).to_contain_text("The models are ready.")


def test_how_it_works_gives_every_model_s_accuracy_and_limits(visit):
    page = visit("/how-it-works")
    cards = page.locator(".model-card")
    expect(cards).to_have_count(sum(bool(model.card) for model in list_models()))
    for card in cards.all():
        shown = " ".join(card.locator("details[open] summary").all_inner_texts()).lower()
        assert "limit" in shown
        assert re.search("accuracy|measured|result", shown)
    assert_usable(page)


def test_signing_in_pairing_and_signing_out(page, tmp_path):
    def sign_in(key):
        page.get_by_label("Key", exact=True).fill(key)
        page.keyboard.press("Enter")

    with serving.serve(tmp_path, keys_required=True, MADEBY_RETENTION_DAYS="30") as server:
        desk, school = server.add_key("desk"), server.add_key("school")
        headers = {"Authorization": f"Bearer {desk}"}
        page.request.post(f"{server.url}/v1/scans", data={"text": "Ours."}, headers=headers)

        page.goto(f"{server.url}/history")
        sign_in("wrong")
        expect(page.locator("#sign-in-problem")).to_be_visible()
        assert accessibility_findings(page) == []
        sign_in(f" {desk} ")
        expect(page.locator("#scans tbody tr")).to_have_count(1)
        expect(page.get_by_text("kept on this server")).to_contain_text("for 30 days")

        page.get_by_role("link", name="Settings").click()
        button(page, "Pair an extension").click()
        expect(page.locator("#code")).to_be_focused()
        assert_usable(page)
        code = page.locator("#code").inner_text()
        assert page.request.post(f"{server.url}/v1/pairings/redeem", data={"code": code}).ok
        expect(page.locator("#paired")).to_have_text("1 extension paired.")
        expect(page.locator("#code")).to_be_hidden()
        button(page, "Unpair all").click()
        confirm(page, "Unpair")
        expect(page.locator("#paired")).to_have_text("No extension is paired.")

        button(page, "Sign out").click()
        sign_in(school)
        page.get_by_role("link", name="History").click()
        expect(page.get_by_text("No single scans yet")).to_be_visible()


def test_tables_word_a_scan_as_its_report_does(visit):
    reports = [
        Report(name="", reason="", verdict=verdict, probability=p, ai_share=p, reliable_share=least)
        for verdict, p, least in itertools.product(
            ("ai", "mixed", "human", "inconclusive"),
            (None, 0, 0.004, 0.125, 0.5, 0.985, 0.995),
            (None, 0.2),
        )
    ]
    worded = visit("/how-it-works").evaluate(
        """async scans => {
          const { chance, share } = await import("/static/wording.js");
          return scans.map(scan => [chance(scan), share(scan)]);
        }""",
        [json.loads(report.model_dump_json()) for report in reports],
    )
    assert worded == [[wording.chance(report), wording.share(report)] for report in reports]


@pytest.mark.parametrize("name", ["missing.js", "..%2Froutes.py"])
def test_only_the_page_s_own_files_are_served(page, server, name):
    assert page.request.get(f"{server.url}/static/{name}").status == 404
