"""Single scans and history."""

import asyncio
from concurrent.futures import Future
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from madeby.errors import UsageError
from madeby.report import Report
from madeby.server import bodies
from madeby.server.auth import Caller, Owner
from madeby.server.responses import REPORT_CONTENT, report_response
from madeby.server.routes.offers import offered
from madeby.server.schemas import Page, ReportFormat, ScanOptions, ScanSearch, ScanSummary, TextScan
from madeby.server.services import Server
from madeby.server.store import history

router = APIRouter(prefix="/v1", tags=["Scans"])


@router.post(
    "/scans",
    responses={200: REPORT_CONTENT},
    openapi_extra=bodies.documented(ScanOptions, TextScan, many=False),
)
async def scan(
    request: Request, server: Server, caller: Caller, query: Annotated[ScanOptions, Query()]
) -> Response:
    """Scan one text or file. A file that cannot be read gives a report with `error` set."""
    with server.scan_places.take():
        async with bodies.submission(request, query, TextScan) as (asked, files):
            if len(files) > 1:
                raise UsageError("file: Send one file here, or several as a batch.")
            options = offered(asked, server.settings)

            def run() -> Report:
                if isinstance(asked, TextScan):
                    return server.runner.scan(options, asked.name or "text", asked.text)
                found = server.runner.scan(
                    options, bodies.file_name(files[0]), files[0].file.read()
                )
                return found.model_copy(update={"name": asked.name or found.name})

            report = await _unless_client_leaves(request, server.workers.submit(run))

    def answer() -> Response:
        response = report_response(report, asked.format)
        if asked.store and caller.via != "extension" and report.error is None:
            stored = history.add(server.database, caller.owner, report)
            response.headers["Location"] = f"/v1/scans/{stored}"
        return response

    return await run_in_threadpool(answer)


@router.get("/scans")
def list_scans(
    server: Server, owner: Owner, asked: Annotated[ScanSearch, Query()]
) -> Page[ScanSummary]:
    """Search history. `q` is part of a name or of the stored text."""
    return history.search(server.database, owner, asked)


@router.get("/scans/{id}", responses={200: REPORT_CONTENT})
def get_scan(server: Server, owner: Owner, id: str, format: ReportFormat = "json") -> Response:
    return report_response(history.get(server.database, owner, id), format)


@router.delete("/scans/{id}", status_code=204)
def delete_scan(server: Server, owner: Owner, id: str) -> None:
    history.erase(server.database, owner, id)


@router.delete("/history", status_code=204)
def delete_history(server: Server, owner: Owner) -> None:
    """Delete all of the caller's scans and batches."""
    history.erase_all(server.database, owner)


async def _unless_client_leaves(request: Request, scanning: Future[Report]) -> Report:
    """A scan that nobody waits for gives up its turn."""
    result = asyncio.wrap_future(scanning)
    leaving: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([result, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not result.done():
            raise ClientDisconnect
        return result.result()
    finally:
        result.cancel()
        leaving.cancel()
