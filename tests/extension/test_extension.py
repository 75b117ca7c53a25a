"""The extension, loaded in Chromium, against a real server and a site of this test's own."""

import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
import serving
from browsing import chromium_path
from PIL.PngImagePlugin import PngInfo
from playwright.sync_api import expect, sync_playwright
from samples import AI_ESSAY, human_text, photograph
from writing_files import paragraphs

SOURCE = Path(__file__).parents[2] / "extension"
SITE = "http://localhost/*"
HIGHLIGHTED = "[...(CSS.highlights.get('madeby-ai') ?? [])].join(' ')"


def marked_up(text):
    return "".join(f"<p>{part.replace('<', '&lt;')}</p>" for part in paragraphs(text))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    human, ai = marked_up("😀😀 " + human_text(4)), marked_up(AI_ESSAY)
    pages = {
        "article.html": f'<nav>Menu</nav><article>{human}<div id="ai">{ai}</div></article>',
        "feed.html": f'<article>{ai}</article><hr style="margin:999em"><article>{human}</article>',
    }
    for name, body in pages.items():
        (folder / name).write_text(f'<!doctype html><meta charset="utf-8">{body}', encoding="utf-8")
    settings = PngInfo()
    settings.add_text("parameters", "a pagoda\nSteps: 20, Sampler: Euler a, CFG scale: 7, Seed: 1")
    photograph().save(folder / "picture.png", pnginfo=settings)
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://localhost:{host.server_port}"
        host.shutdown()


@pytest.fixture(scope="module")
def paired(tmp_path_factory):
    # No test can click the browser's own menus and prompts, so this copy is given the site.
    copy = shutil.copytree(SOURCE, tmp_path_factory.mktemp("loaded") / "extension")
    manifest = json.loads((SOURCE / "manifest.json").read_text()) | {"host_permissions": [SITE]}
    (copy / "manifest.json").write_text(json.dumps(manifest))
    with (
        serving.serve(tmp_path_factory.mktemp("server")) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=chromium_path(),
            args=[f"--load-extension={copy}", "--disable-gpu"],
            ignore_default_args=["--disable-extensions"],
        )
        worker = (browser.service_workers or [browser.wait_for_event("serviceworker")])[0]
        options = browser.new_page()
        options.goto(worker.url.replace("background.js", "options.html"))
        options.get_by_label("Server").fill(server.url)
        code = httpx2.post(f"{server.url}/v1/pairings", trust_env=False).json()["code"]
        for typed, answer in (("wrong", "wrong, used or too old"), (code, "Paired with")):
            options.get_by_label("Code").fill(typed)
            options.get_by_role("button", name="Pair").click()
            expect(options.get_by_role("status")).to_contain_text(answer)
        yield SimpleNamespace(browser=browser, worker=worker, server=server)
        browser.close()


def choose_menu(paired, page, **click):
    paired.worker.evaluate(
        "async (click) => onMenu(click, (await chrome.tabs.query({url: click.pageUrl})).at(-1))",
        {"pageUrl": page.url, **click},
    )
    return page.locator("madeby-panel")


@pytest.fixture
def page(paired, site):
    with paired.browser.new_page() as page:
        page.goto(f"{site}/article.html")
        yield page


def test_it_asks_for_no_site_up_front():
    manifest = json.loads((SOURCE / "manifest.json").read_text())
    assert manifest["permissions"] == ["activeTab", "contextMenus", "scripting", "storage"]
    assert not {"host_permissions", "content_scripts"} & manifest.keys()


def test_an_article_is_highlighted_in_place_and_not_stored(paired, page):
    expect(choose_menu(paired, page, menuItemId="page")).to_contain_text("Partly AI")
    assert "Moreover, libraries are far more than" in page.evaluate(HIGHLIGHTED)
    assert human_text(1, 1) not in page.evaluate(HIGHLIGHTED)
    assert page.evaluate(HIGHLIGHTED).strip().endswith("and thrive.")
    assert httpx2.get(f"{paired.server.url}/v1/scans", trust_env=False).json()["total"] == 0
    page.get_by_role("button", name="Close").click()
    assert page.evaluate(HIGHLIGHTED) == ""


def test_a_selection(paired, page):
    page.locator("#ai").select_text()
    expect(choose_menu(paired, page, menuItemId="selection")).to_contain_text("Likely AI")


def test_a_picture_arrives_with_its_metadata(paired, page, site):
    panel = choose_menu(paired, page, menuItemId="image", srcUrl=f"{site}/picture.png")
    expect(panel).to_contain_text("The file says that AI generated it")


def test_posts_are_marked_as_they_scroll_into_view_once_opted_in(paired, page, site):
    def watched():
        return paired.worker.evaluate("chrome.scripting.getRegisteredContentScripts()")

    assert watched() == []
    paired.worker.evaluate("(site) => chrome.storage.local.set({sites: [site]})", SITE)
    serving.eventually(watched)
    page.goto(f"{site}/feed.html")
    expect(page.locator("madeby-badge")).to_have_text(["madeby: Likely AI"])
    page.locator("article").last.scroll_into_view_if_needed()
    expect(page.locator("madeby-badge")).to_have_count(2)
    paired.worker.evaluate("chrome.storage.local.set({sites: []})")
    serving.eventually(lambda: watched() == [])
