"""Both services are played by one server on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from madeby.archive import services
from madeby.archive.web import WebCheck, choose_phrases
from madeby.errors import UsageError

PAGE = "https://example.org/post?a=1&b=2"
CAPTURES = [["urlkey", "timestamp"], ["org,example)/post", "20150607080910"]]


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        self.server.requests.append((address.path, query))
        answer = self.server.cdx if address.path == "/cdx/search/cdx" else self.server.search
        status, body, *headers = answer(query)
        if status is None:
            return
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


def results(*hits, silent=()):
    listed = [{"url": url, "title": "A post", "content": content} for url, content in hits]
    return 200, {"results": listed, "unresponsive_engines": silent}


@pytest.fixture
def web(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.slept = [], []
        server.search, server.cdx = lambda _: results(), lambda _: (200, CAPTURES)
        monkeypatch.setenv("MADEBY_WAYBACK_URL", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        clock = SimpleNamespace(
            sleep=server.slept.append, monotonic=lambda: time.monotonic() + sum(server.slept)
        )
        monkeypatch.setattr(services, "time", clock)
        server.check = WebCheck(server.url, server.url).check
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def text(prose):
    return prose(1, 60)


def test_a_hit_on_the_second_page_is_confirmed_and_dated(web, text, prose):
    pages = {"1": results(("https://example.org/other", prose(2))), "2": results((PAGE, text))}
    web.search = lambda query: pages.get(query["pageno"], results())
    match, status = web.check(text)
    assert (match.details["url"], match.details["date"]) == (PAGE, "2015-06-07")
    assert match.locations == [(0, len(text))]
    assert match.leans is None, "an old address may hold new words"
    assert status.details["status"] == "complete"
    *searches, (_, lookup) = web.requests
    assert [query["pageno"] for _, query in searches] == ["1", "2", "3"]
    sent = {(path, query["q"], query["format"]) for path, query in searches}
    assert sent == {("/search", f'"{status.details["phrases"][0]}"', "json")}
    assert (lookup["url"], lookup["limit"]) == (PAGE, "1")


def test_no_match_is_a_complete_search(web, text):
    (status,) = web.check(text)
    assert status.details["status"] == "complete"
    assert len(web.requests) == 1


def test_requests_are_paced(web, prose):
    started = services.time.monotonic()
    web.check(prose(1, 400))
    assert len(web.requests) == 5
    assert services.time.monotonic() - started >= 4 * 1.4


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((403, b""), "search.formats"),
        ((429, b""), "limiter"),
        ((502, b""), "HTTP 502"),
        ((302, b"", ("Location", "/elsewhere")), "redirects are not followed"),
        ((200, b"<html>"), "JSON"),
        ((200, {"error": "no"}), "JSON"),
        ((200, b" " * (5 * 2**20 + 1)), "too long"),
        ((None, b""), "did not answer"),
        (results(silent=[["google", "CAPTCHA"]]), "google: CAPTCHA"),
    ],
)
def test_a_failed_search_is_reported_as_failed(web, text, answer, cause):
    web.search = lambda _: answer
    (status,) = web.check(text)
    assert status.details["status"] == "failed"
    assert cause in status.summary
    assert {path for path, _ in web.requests} == {"/search"}


def test_a_search_that_breaks_off_keeps_what_it_found(web, text):
    web.search = lambda query: results((PAGE, text)) if query["pageno"] == "1" else (500, b"")
    match, status = web.check(text)
    assert (match.details["url"], status.details["status"]) == (PAGE, "incomplete")


def test_a_short_retry_after_is_waited_out(web, text):
    answers = iter([(429, b"", ("Retry-After", "7")), results()])
    web.search = lambda _: next(answers)
    assert web.check(text)[0].details["status"] == "complete"
    assert 7 in web.slept


def test_a_service_that_says_stop_is_left_alone_until_its_time_is_up(web, text):
    web.search = lambda _: (429, b"", ("Retry-After", "3600"))
    assert [web.check(text)[0].details["status"] for _ in range(3)] == ["failed"] * 3
    assert len(web.requests) == 1
    web.slept.append(3600)
    web.search = lambda _: results()
    assert web.check(text)[0].details["status"] == "complete"


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((200, []), "has not saved"),
        ((403, b""), "date failed"),
        ((503, b""), "date failed"),
        ((200, [["timestamp"], ["soon"]]), "date failed"),
    ],
)
def test_a_match_stands_without_its_date(web, text, answer, said):
    web.search, web.cdx = lambda _: results((PAGE, text)), lambda _: answer
    match, _ = web.check(text)
    assert match.details["date"] is None
    assert said in match.summary


def test_only_web_addresses_are_shown(web, text):
    web.search = lambda _: results(("javascript:alert(1)", text), (None, text), (PAGE, None))
    assert [item.signal for item in web.check(text)] == ["web_search"]


@pytest.mark.parametrize("ending", ["/searx", "/searx/", "/searx/search?q=test"])
def test_the_address_may_be_pasted_from_a_browser(web, text, ending):
    WebCheck(web.url + ending, web.url).check(text)
    assert web.requests[0][0] == "/searx/search"


@pytest.mark.parametrize("address", ["", "searx", "http://"])
def test_a_bad_address_is_a_usage_error(web, address):
    with pytest.raises(UsageError, match="SearXNG"):
        WebCheck(address, web.url)


def test_a_text_without_phrases_sends_nothing(web):
    assert web.check("Too short to search.")[0].details["status"] == "skipped"
    assert web.requests == []


def test_phrases_hold_no_numbers_addresses_or_search_commands(prose):
    private = ["5550100", "me@example.org", "!!g", ":fr", "<3", "-not", "site:x"]
    text = " ".join(f"{prose(i, 14)} {word}" for i, word in enumerate(private * 5))
    phrases = choose_phrases(text)
    assert len(phrases) == 5
    assert all(word.isalpha() for phrase in phrases for word in phrase.split())
