"""Request bodies: limited while they stream, and read only once the caller is admitted."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from madeby.errors import UsageError
from madeby.server import limits

Model = TypeVar("Model", bound=BaseModel)

_UPLOAD_LIMITS = {"/v1/scans": limits.MAX_SCAN_BYTES, "/v1/batches": limits.MAX_BATCH_BYTES}
_FORM = "multipart/form-data"
_JSON = "application/json"


class Limited:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        limit = _UPLOAD_LIMITS.get(scope["path"], limits.MAX_OTHER_BODY_BYTES)
        if _media_type(headers) != _FORM:
            limit = min(limit, limits.MAX_JSON_BYTES)
        declared, received, more = int(headers.get("content-length", 0)), 0, True

        async def limited_receive() -> Message:
            nonlocal received, more
            if declared <= limit:
                try:
                    async with asyncio.timeout(limits.STALLED_SECONDS if more else None):
                        message = await receive()
                except TimeoutError:
                    raise HTTPException(
                        408, "The upload stalled.", {"Connection": "close"}
                    ) from None
                received += len(message.get("body", b""))
                more = message.get("more_body", False)
                if received <= limit:
                    return message
            size = f"{limit >> 20} MB" if limit >> 20 else f"{limit} bytes"
            raise HTTPException(413, f"This request may hold at most {size}.")

        await self._app(scope, limited_receive, send)


class _FormParser(MultiPartParser):
    ended = False

    def on_end(self) -> None:
        self.ended = True


@asynccontextmanager
async def submission(
    request: Request, query: Model, as_json: type[Model]
) -> AsyncIterator[tuple[Model, list[UploadFile]]]:
    """A JSON body and no files, or a form's options and files. The body overrides the query."""
    options = query.model_dump()
    media_type = _media_type(request.headers)
    if media_type == _JSON:
        content = b"".join([chunk async for chunk in request.stream()])
        body = await run_in_threadpool(_parse_json, content, options, as_json)
        del content
        yield body, []
        return
    if media_type != _FORM:
        raise HTTPException(415, f"Send {_JSON}, or {_FORM} with a `file`.")
    parser = _FormParser(
        request.headers, request.stream(), max_files=limits.MAX_BATCH_PARTS, max_fields=32
    )
    try:
        form = await parser.parse()
    except MultiPartException as error:
        raise HTTPException(400, error.message) from None
    try:
        if not parser.ended:
            raise HTTPException(400, "The form is cut off.")
        parts = form.multi_items()
        files = [part for key, part in parts if key == "file" and isinstance(part, UploadFile)]
        if not files or len(files) < len(form.getlist("file")):
            raise UsageError("file: Send an upload with a file name here. Plain text goes as JSON.")
        fields = {key: part for key, part in parts if key != "file" and part != ""}
        yield _validate(type(query), options | fields, strict=False), files
    finally:
        await form.close()


def file_name(file: UploadFile) -> str:
    # The end is kept, since it may tell the format.
    return (file.filename or "upload")[-limits.MAX_NAME_LENGTH :]


def documented(options: type[BaseModel], as_json: type[BaseModel], *, many: bool) -> dict[str, Any]:
    """The OpenAPI `requestBody` for what `submission` takes."""
    file = {"type": "string", "format": "binary"}
    form = options.model_json_schema()
    upload = {"type": "array", "items": file, "minItems": 1} if many else file
    form |= {"properties": {"file": upload, **form["properties"]}, "required": ["file"]}
    body = as_json.model_json_schema()
    for item in body.pop("$defs", {}).values():
        body["properties"]["items"]["items"] = item
    content = {_JSON: {"schema": body}, _FORM: {"schema": form}}
    return {"requestBody": {"required": True, "content": content}}


def _media_type(headers: Headers) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


def _parse_json(content: bytes, options: dict[str, Any], model: type[Model]) -> Model:
    try:
        # Unlike pydantic's parser, this takes UTF-16, a BOM, and an emoji that was cut in half.
        body = json.loads(content)
    except UnicodeDecodeError:
        raise UsageError("The body is not in UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"The body is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise UsageError("The body must be a JSON object.")
    return _validate(model, options | body, strict=True)


def _validate(model: type[Model], values: dict[str, Any], *, strict: bool) -> Model:
    try:
        return model.model_validate(values, strict=strict)
    except ValidationError as error:
        raise RequestValidationError(error.errors(include_input=False)) from None
