"""Models, health and metrics."""

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest

from madeby.server.auth import Caller, Owner
from madeby.server.schemas import Health, Models
from madeby.server.services import Server
from madeby.server.store import queue

router = APIRouter(tags=["Status"])


@router.get("/v1/models")
def list_models(server: Server, _: Caller) -> Models:
    return server.downloads.status()


@router.post("/v1/models/download", status_code=202)
def download_models(server: Server, _: Owner) -> Models:
    """Start to fetch the models that are missing."""
    if server.downloads.status().state != "ready":
        server.downloads.start()
    return server.downloads.status()


@router.get("/healthz")
async def health() -> Health:
    """Whether the process is alive. It touches neither the database nor the workers."""
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(server: Server, _: Owner) -> Response:
    server.metrics.scans.set(server.scan_places.taken)
    server.metrics.jobs.set(queue.count(server.database))
    exposition = generate_latest(server.metrics.registry)
    return Response(exposition, media_type="text/plain; version=0.0.4")
