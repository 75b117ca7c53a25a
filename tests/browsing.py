"""Chromium for tests. Import `browser` and `page` into a conftest to use them as fixtures."""

import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
PHONE = {"width": 360, "height": 740}

expect.set_options(timeout=PATIENCE_MS)


def chromium_path():
    return shutil.which("chromium") or pytest.skip("chromium is not on PATH")


@contextmanager
def launched():
    path = chromium_path()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


# Playwright runs an event loop in this thread while it is open, which would break later tests
# that start their own.
@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails the test on an uncaught script error or a breach of the page's CSP."""
    faults = []
    with browser.new_context(locale="en-GB", reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on(
            "console",
            lambda line: "Content Security Policy" in line.text and faults.append(line.text),
        )
        yield context.new_page()
    assert faults == []


def accessibility_findings(page):
    """What axe-core finds, of any impact."""
    options = {"resultTypes": ["violations"], "preload": False}
    return [
        (found["impact"], found["id"], [node["html"][:160] for node in found["nodes"][:3]])
        for found in Axe().run(page, options=options).response["violations"]
    ]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
