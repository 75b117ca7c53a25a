"""Keep other websites out, before any route or any of the body is reached."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from madeby.server.problems import problem

_EXTENSION_SCHEMES = ("chrome-extension://", "moz-extension://")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")
_PRIVATE_PATHS = ("/v1/", "/metrics")
_ALWAYS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
}
_FOR_EXTENSIONS = {
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Expose-Headers": "Retry-After",
    "Access-Control-Max-Age": "600",
    "Vary": "Origin",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """Sets `request.state.local`: whether the request may do without a key."""

    def __init__(self, app: ASGIApp, allowed_hosts: list[str], keys_required: bool) -> None:
        self._app = app
        self._allowed_hosts = {_host_name(host) for host in allowed_hosts} - {""}
        self._keys_required = keys_required

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        added = dict(_ALWAYS)
        if scope["path"].startswith(_PRIVATE_PATHS):
            added["Cache-Control"] = "no-store"
        if headers.get("origin", "").startswith(_EXTENSION_SCHEMES):
            added |= {**_FOR_EXTENSIONS, "Access-Control-Allow-Origin": headers["origin"]}

        async def add_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added)
            await send(message)

        scope.setdefault("state", {})["local"] = not (
            self._keys_required or _from_extension(headers) or _through_proxy(headers)
        )
        await (self._early_answer(scope, headers) or self._app)(scope, receive, add_headers)

    def _early_answer(self, scope: Scope, headers: Headers) -> Response | None:
        host = _host_name(headers.get("host", ""))
        # Another site's name can be made to resolve to this machine. Only a key defeats that.
        any_host = self._keys_required and not self._allowed_hosts
        if not (any_host or is_loopback(host) or host in self._allowed_hosts):
            return problem(400, "This is not one of the server's names: see MADEBY_ALLOWED_HOSTS.")
        if _from_extension(headers):
            return Response(status_code=204) if scope["method"] == "OPTIONS" else None
        followed_link = (
            scope["method"] == "GET"
            and headers.get("sec-fetch-mode") == "navigate"
            and not scope["path"].startswith(_PRIVATE_PATHS)
        )
        if _from_other_site(headers) and not followed_link:
            return problem(403, "Other websites may not use this server.")
        return None


def _host_name(host: str) -> str:
    if "@" in host:
        return ""
    try:
        return urlsplit(host if "://" in host else f"//{host}").hostname or ""
    except ValueError:
        return ""


def _from_extension(headers: Headers) -> bool:
    # Chromium sends no Origin with an extension's GET to a host that it has permission for.
    unattributed = (headers.get("sec-fetch-site"), headers.get("sec-fetch-mode")) == (
        "none",
        "cors",
    )
    return unattributed or headers.get("origin", "").startswith(_EXTENSION_SCHEMES)


def _origin_differs(headers: Headers) -> bool:
    host = headers.get("host", "").lower()
    return headers.get("origin", f"http://{host}").lower() not in (
        f"http://{host}",
        f"https://{host}",
    )


def _from_other_site(headers: Headers) -> bool:
    site = headers.get("sec-fetch-site")
    return site in ("cross-site", "same-site") or (
        site != "same-origin" and _origin_differs(headers)
    )


def _through_proxy(headers: Headers) -> bool:
    return _origin_differs(headers) or any(name in headers for name in _PROXY_HEADERS)
