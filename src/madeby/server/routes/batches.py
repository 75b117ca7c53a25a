"""Batches."""

from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from madeby.document import Document
from madeby.server import bodies
from madeby.server.auth import Owner
from madeby.server.responses import EXPORT_CONTENT, export_response
from madeby.server.routes.offers import offered
from madeby.server.schemas import (
    Batch,
    BatchOptions,
    BatchResult,
    ExportFormat,
    Page,
    Paging,
    Search,
    TextBatch,
)
from madeby.server.services import Server
from madeby.server.store import batches, history
from madeby.server.store.inputs import Input, packed

router = APIRouter(prefix="/v1/batches", tags=["Batches"])


@router.post(
    "", status_code=202, openapi_extra=bodies.documented(BatchOptions, TextBatch, many=True)
)
async def submit_batch(
    request: Request,
    response: Response,
    afterwards: BackgroundTasks,
    server: Server,
    owner: Owner,
    query: Annotated[BatchOptions, Query()],
) -> Batch:
    """Accept texts, files, zips or tables. They are in the database before this answers."""
    with server.batch_places.take():
        async with bodies.submission(request, query, TextBatch) as (asked, files):
            options = offered(asked, server.settings)
            inputs = await run_in_threadpool(_inputs, asked, files)
            name = asked.name or _name(inputs)
            batch = await run_in_threadpool(
                batches.add, server.database, owner, name, options, inputs
            )
    afterwards.add_task(server.wake)
    response.headers["Location"] = f"/v1/batches/{batch.id}"
    return batch


@router.get("")
def list_batches(server: Server, owner: Owner, asked: Annotated[Search, Query()]) -> Page[Batch]:
    return batches.search(server.database, owner, asked)


@router.get("/{id}")
def get_batch(server: Server, owner: Owner, id: str) -> Batch:
    return batches.get(server.database, owner, id)


@router.get("/{id}/results")
def batch_results(
    server: Server, owner: Owner, id: str, paging: Annotated[Paging, Query()]
) -> Page[BatchResult]:
    """The results so far, in input order. Pages are stable once the batch has ended."""
    return history.results(server.database, batches.get(server.database, owner, id).id, paging)


@router.get("/{id}/export", response_class=Response, responses={200: EXPORT_CONTENT})
def export_batch(server: Server, owner: Owner, id: str, format: ExportFormat = "csv") -> Response:
    batch = batches.get(server.database, owner, id)
    return export_response(batch, history.reports(server.database, batch.id), format)


@router.post("/{id}/cancel")
def cancel_batch(server: Server, owner: Owner, id: str) -> Batch:
    """Keep the results so far and drop the rest."""
    return batches.cancel(server.database, owner, id)


@router.delete("/{id}", status_code=204)
def delete_batch(server: Server, owner: Owner, id: str) -> None:
    batches.erase(server.database, owner, id)


def _inputs(asked: BatchOptions, files: list[UploadFile]) -> list[Input]:
    if isinstance(asked, TextBatch):
        return [
            packed(Document.from_text(item.text, item.name or f"text {number}"))
            for number, item in enumerate(asked.items, 1)
        ]
    return [Input("file", bodies.file_name(file), file.file) for file in files]


def _name(inputs: list[Input]) -> str:
    # Naming one of several files here would keep its name after its scan is deleted.
    if len(inputs) == 1:
        return inputs[0].name
    return f"{len(inputs):,} {'files' if inputs[0].kind == 'file' else 'texts'}"
