"""Signing a browser in, and pairing the extension."""

from fastapi import APIRouter, Request, Response

from madeby.limits import MAX_FILE_BYTES
from madeby.server.auth import COOKIE, Caller, Owner, unauthorised
from madeby.server.limits import MAX_BATCH_BYTES
from madeby.server.schemas import Code, Key, Pairing, Session
from madeby.server.services import Server
from madeby.server.store import credentials

router = APIRouter(prefix="/v1", tags=["Access"])


@router.get("/session")
def get_session(server: Server, caller: Caller) -> Session:
    """Who the caller is, and what this server offers."""
    return Session(
        name=caller.owner or None,
        via=caller.via,
        retention_days=server.settings.retention_days,
        watermarks=bool(server.settings.watermark_keys),
        archive=bool(server.settings.archive),
        paired_extensions=credentials.count_extensions(server.database, caller.owner),
        max_file_bytes=MAX_FILE_BYTES,
        max_batch_bytes=MAX_BATCH_BYTES,
    )


@router.post("/session", status_code=204)
def sign_in(request: Request, response: Response, server: Server, body: Key) -> None:
    cookie = credentials.sign_in(server.database, body.key)
    if cookie is None:
        raise unauthorised("This key is not valid.")
    response.set_cookie(
        COOKIE,
        cookie,
        max_age=credentials.COOKIE_SECONDS,
        httponly=True,
        samesite="strict",
        secure=request.headers.get("origin", request.url.scheme).startswith("https"),
    )


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response, server: Server) -> None:
    credentials.sign_out(server.database, request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")


@router.post("/pairings")
def start_pairing(server: Server, owner: Owner) -> Pairing:
    code = credentials.start_pairing(server.database, owner)
    return Pairing(code=code, expires_in=credentials.PAIRING_SECONDS)


@router.post("/pairings/redeem")
def redeem_pairing(server: Server, body: Code) -> Key:
    key = credentials.redeem_pairing(server.database, body.code)
    if key is None:
        raise unauthorised("This code is wrong, used or too old. Get a new one from the page.")
    return Key(key=key)


@router.delete("/pairings", status_code=204)
def unpair(server: Server, owner: Owner) -> None:
    credentials.unpair(server.database, owner)
