"""Clients for SearXNG's search API and the Wayback Machine's CDX API."""

import threading
import time
from datetime import datetime
from typing import NamedTuple, TypeVar

import httpx2
from pydantic import BaseModel, TypeAdapter, ValidationError

from madeby.errors import MadebyError, UsageError

Answer = TypeVar("Answer")

_TIMEOUT_SECONDS = 30
_MAX_ANSWER_BYTES = 5 * 2**20
_MAX_RETRY_WAIT_SECONDS = 30
_REST_SECONDS = 60


class ServiceError(MadebyError):
    """A web service gave no usable answer."""


class _Service:
    """One request at a time and at a set pace; a service that is down or says stop gets a rest."""

    name: str
    seconds_between_requests: float
    advice: dict[int, str]

    def __init__(self, address: str) -> None:
        try:
            self._base = httpx2.URL(address)
        except httpx2.InvalidURL:
            self._base = httpx2.URL()
        if self._base.scheme not in ("http", "https") or not self._base.host:
            raise UsageError(f"The address of {self.name} must be an http:// or https:// URL.")
        self._client = httpx2.Client(headers={"User-Agent": "madeby"}, timeout=_TIMEOUT_SECONDS)
        self._lock = threading.Lock()
        self._next_request = self._resting_until = 0.0
        self._failure = ""

    def _get(self, path: str, query: dict[str, str], shape: TypeAdapter[Answer]) -> Answer:
        root = self._base.path.rstrip("/").removesuffix(path)
        with self._lock:
            if time.monotonic() < self._resting_until:
                raise ServiceError(self._failure)
            try:
                body = self._request(self._base.copy_with(path=root + path, params=query))
            except httpx2.HTTPError as error:
                failure = f"{self.name} did not answer ({type(error).__name__})."
                raise self._rest(failure, _REST_SECONDS) from error
        try:
            return shape.validate_json(body)
        except ValidationError:
            raise ServiceError(f"{self.name} did not answer in its JSON format.") from None

    def _request(self, url: httpx2.URL, *, retry: bool = True) -> bytes:
        time.sleep(max(self._next_request - time.monotonic(), 0))
        self._next_request = time.monotonic() + self.seconds_between_requests
        # Redirects are not followed: phrases go to the address that the user named and no other.
        with self._client.stream("GET", url) as response:
            if response.is_success:
                return self._read(response)
        status = response.status_code
        advice = ": redirects are not followed" if response.is_redirect else self.advice.get(status)
        failure = f"{self.name} answered HTTP {status}{advice or ''}."
        if status != 429 and status < 500:
            raise ServiceError(failure)
        asked = response.headers.get("Retry-After", "")
        wait = float(asked) if asked.isdecimal() else _REST_SECONDS if status == 429 else 0
        if not retry or wait > _MAX_RETRY_WAIT_SECONDS:
            raise self._rest(failure, max(wait, _REST_SECONDS))
        time.sleep(wait)
        return self._request(url, retry=False)

    def _read(self, response: httpx2.Response) -> bytes:
        body = bytearray()
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > _MAX_ANSWER_BYTES or time.monotonic() > deadline:
                raise ServiceError(f"{self.name} gave an answer that was too long.")
        return bytes(body)

    def _rest(self, failure: str, seconds: float) -> ServiceError:
        self._failure, self._resting_until = failure, time.monotonic() + seconds
        return ServiceError(failure)


class Hit(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class ResultPage(BaseModel):
    results: list[Hit]
    unresponsive_engines: list[tuple[str, str]] = []


class Searxng(_Service):
    name = "SearXNG"
    # Its limiter allows 15 requests in 20 seconds, and the engines behind it block bursts.
    seconds_between_requests = 1.4
    advice = {  # noqa: RUF012
        403: ": add json to search.formats in its settings.yml",
        429: ": its limiter allows programs only a few searches an hour",
    }
    _PAGE = TypeAdapter(ResultPage)

    def search(self, phrase: str, page: int) -> ResultPage:
        query = {"q": f'"{phrase}"', "format": "json", "pageno": str(page), "language": "all"}
        return self._get("/search", query, self._PAGE)


class Capture(NamedTuple):
    date: str
    url: str


class Wayback(_Service):
    name = "the Wayback Machine"
    # The CDX server allows 24 requests a minute, and blocks clients that ignore a 429.
    seconds_between_requests = 2.5
    advice = {403: ": the site may be excluded from it"}  # noqa: RUF012
    _ROWS = TypeAdapter(list[list[str]])

    def first_capture(self, url: str) -> Capture | None:
        query = {
            "url": url,
            "matchType": "exact",
            "filter": "statuscode:200",
            "limit": "1",
            "output": "json",
        }
        # Captures come oldest first, below a row of field names.
        rows = self._get("/cdx/search/cdx", query, self._ROWS)
        if len(rows) < 2:
            return None
        try:
            stamp = rows[1][rows[0].index("timestamp")]
            day = datetime.strptime(stamp, "%Y%m%d%H%M%S").date()
        except (ValueError, IndexError):
            raise ServiceError(f"{self.name} gave no valid timestamp.") from None
        root = str(self._base.copy_with(userinfo=b"")).rstrip("/")
        return Capture(day.isoformat(), f"{root}/web/{stamp}/{url}")
