"""Reports as HTTP bodies, in each format."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePosixPath
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import HTMLResponse, StreamingResponse

from madeby.render.csv import csv_lines
from madeby.render.html import render_html, report_fragment
from madeby.report import Report
from madeby.server.schemas import Batch, Bundle, ExportFormat, ReportFormat

_CHUNK_CHARACTERS = 2**16
_EXPORT_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl", "html": "text/html"}

REPORT_CONTENT: dict[str, object] = {"model": Report | Bundle, "content": {"text/html": {}}}
EXPORT_CONTENT: dict[str, object] = {
    "content": {media_type: {} for media_type in _EXPORT_TYPES.values()}
}


def report_response(report: Report, format: ReportFormat) -> Response:
    if format == "json":
        return Response(report.model_dump_json(), media_type="application/json")
    if format == "fragment":
        return HTMLResponse(report_fragment(report), headers={"Content-Security-Policy": "sandbox"})
    page = "".join(render_html([report]))
    if format == "html":
        return HTMLResponse(page, headers=_download(report.name, "html"))
    bundle = Bundle(report=report, fragment=report_fragment(report), html=page)
    return Response(bundle.model_dump_json(), media_type="application/json")


def export_response(batch: Batch, reports: Iterable[Report], format: ExportFormat) -> Response:
    pieces: Iterable[str]
    if format == "csv":
        pieces = chain("\ufeff", csv_lines(reports))  # Without the mark, Excel misreads UTF-8.
    elif format == "html":
        pieces = render_html(reports, notes=batch.notes)
    else:
        pieces = (f"{report.model_dump_json()}\n" for report in reports)
    return StreamingResponse(
        _gathered(pieces), media_type=_EXPORT_TYPES[format], headers=_download(batch.name, format)
    )


def _gathered(pieces: Iterable[str]) -> Iterator[str]:
    """Each piece sent costs a trip to a thread and back."""
    chunk = ""
    for piece in pieces:
        chunk += piece
        if len(chunk) >= _CHUNK_CHARACTERS:
            yield chunk
            chunk = ""
    yield chunk


def _download(name: str, extension: str) -> dict[str, str]:
    stem = re.sub(r"[^\w ()-]", "_", PurePosixPath(name).stem)[:80].strip() or "report"
    whole = f"{stem}.madeby.{extension}"
    plain = re.sub(r"[^ -~]", "_", whole)
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(whole)}"
    }
