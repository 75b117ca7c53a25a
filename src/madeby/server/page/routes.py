"""The page's screens and files. They hold no user data: scripts fetch that from the API."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from madeby.models.catalog import list_models
from madeby.render import wording
from madeby.render.html import assets
from madeby.server.page.cards import card_sections

router = APIRouter(include_in_schema=False)

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self' data:; media-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
}
# Not from `mimetypes`: on Windows it reads the registry, which often calls .js plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_templates = Environment(
    loader=PackageLoader("madeby.server.page"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@router.get("/")
def new_scan() -> HTMLResponse:
    return _screen("scan", stored=False)


@router.get("/scans/{scan_id}")
def stored_scan() -> HTMLResponse:
    return _screen("scan", stored=True)


@router.get("/batches/{batch_id}")
def batch() -> HTMLResponse:
    return _screen("batch")


@router.get("/history")
def history() -> HTMLResponse:
    return _screen("history")


@router.get("/settings")
def settings() -> HTMLResponse:
    return _screen("settings")


@router.get("/how-it-works")
def how_it_works() -> HTMLResponse:
    cards = [(model, card_sections(model.card)) for model in list_models() if model.card]
    return _screen("how-it-works", cards=cards)


@router.get("/static/{name}")
def static(name: str) -> Response:
    if name not in _files():
        raise HTTPException(404, "There is no such file.")
    return Response(_files()[name], headers=_HEADERS, media_type=_MEDIA_TYPES[Path(name).suffix])


def _screen(screen: str, **context: object) -> HTMLResponse:
    template = _templates.get_template(f"{screen}.html")
    return HTMLResponse(template.render(context, screen=screen, wording=wording), headers=_HEADERS)


@cache
def _files() -> dict[str, str]:
    own = (f for f in Path(__file__).with_name("static").iterdir() if f.suffix in _MEDIA_TYPES)
    shared = {"report.css": assets("css"), "report.js": assets("js")}
    return {file.name: file.read_text(encoding="utf-8") for file in own} | shared
