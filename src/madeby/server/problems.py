"""Every error as application/problem+json (RFC 9457)."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import OperationalError, TimeoutError
from starlette.exceptions import HTTPException as StarletteHTTPException
from starlette.requests import ClientDisconnect

from madeby.errors import MadebyError, UsageError
from madeby.server.schemas import ProblemDetails
from madeby.server.store.columns import NotFoundError, storable

MEDIA_TYPE = "application/problem+json"
_RETRY_AFTER = {"Retry-After": "5"}
_CLIENT_LEFT = HTTPStatus.BAD_REQUEST


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    body = ProblemDetails(title=HTTPStatus(status).phrase, status=status, detail=storable(detail))
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def unavailable(detail: str) -> HTTPException:
    return HTTPException(503, detail, _RETRY_AFTER)


def documented() -> dict[int | str, dict[str, Any]]:
    content = {MEDIA_TYPE: {"schema": ProblemDetails.model_json_schema()}}
    return {
        "4XX": {"description": "The request is at fault; `detail` says how.", "content": content},
        503: {"description": "Busy or unavailable; see `Retry-After`.", "content": content},
    }


def answer_errors(app: FastAPI) -> None:
    kinds = (StarletteHTTPException, RequestValidationError, MadebyError, ClientDisconnect)
    for kind in (*kinds, OperationalError, TimeoutError, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(_request: Request, error: Exception) -> Response:
    match error:
        case StarletteHTTPException():
            return problem(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return problem(422, "; ".join(map(_complaint, error.errors()[:5])))
        case NotFoundError():
            return problem(404, str(error))
        case UsageError():
            return problem(422, str(error))
        case MadebyError():
            return problem(503, str(error), _RETRY_AFTER)
        case OperationalError() | TimeoutError():
            return problem(503, "The database is unavailable or full.", _RETRY_AFTER)
        case ClientDisconnect():
            return problem(_CLIENT_LEFT, "The client left before the answer.")
    return problem(500, "madeby failed; the server's log shows where.")


def _complaint(error: Mapping[str, Any]) -> str:
    place = ".".join(str(part)[:80] for part in error["loc"] if part not in ("body", "query"))
    message = "There is no such option" if error["type"] == "extra_forbidden" else error["msg"]
    return f"{place}: {message}" if place else message
