"""Chromium against a real server with the real text model."""

from pathlib import Path

import pytest
import serving
from browsing import browser, page  # noqa: F401


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving.serve(tmp_path_factory.mktemp("page")) as server:
        yield server


@pytest.fixture
def visit(page, server):
    """Opens a screen with an empty history, and fails if anything comes from another origin."""
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    assert page.request.delete(f"{server.url}/v1/history").ok

    def open_screen(path):
        page.goto(server.url + path)
        return page

    yield open_screen
    assert [url for url in addresses if not url.startswith((server.url, "data:", "blob:"))] == []


@pytest.fixture(scope="session")
def essay_path():
    return Path(__file__).parents[2] / "examples" / "essays" / "school-essay.txt"
