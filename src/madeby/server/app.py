"""Put the application together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from madeby.server import page, problems
from madeby.server.bodies import Limited
from madeby.server.guard import Guard
from madeby.server.metrics import Measured
from madeby.server.routes import batches, scans, session, status
from madeby.server.services import Services


def create_app(services: Services, *, keys_required: bool) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with services.running():
            yield

    app = FastAPIOffline(
        title="madeby",
        summary="Tell whether a person or AI made it, and see the evidence.",
        version=version("madeby"),
        lifespan=lifespan,
        redoc_url=None,
        redirect_slashes=False,
        # The validator badge would send the schema's address to swagger.io.
        swagger_ui_parameters={"validatorUrl": None},
        # Spans and error logs would carry queries and messages to any collector that is set up.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.services = services
    problems.answer_errors(app)
    for routes in (scans, batches, session, status):
        app.include_router(routes.router, responses=problems.documented())
    app.include_router(page.router, include_in_schema=False)
    app.add_middleware(Limited)
    app.add_middleware(
        Guard, allowed_hosts=services.settings.allowed_hosts, keys_required=keys_required
    )
    app.add_middleware(Measured, metrics=services.metrics)
    return app
