"""Who is calling."""

from typing import Annotated, NamedTuple, cast

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from madeby.server.schemas import Via
from madeby.server.services import Server
from madeby.server.store import credentials

COOKIE = "madeby_session"
_bearer = HTTPBearer(auto_error=False, description="Not needed by local programs on loopback.")


class Identity(NamedTuple):
    via: Via
    owner: str


def unauthorised(detail: str) -> HTTPException:
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


async def _identify(
    request: Request,
    server: Server,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> Identity:
    found = None
    if "authorization" in request.headers:
        key = bearer.credentials if bearer else ""
        found = await run_in_threadpool(credentials.find, server.database, key, "key", "extension")
        if found is None:
            raise unauthorised("This key is not valid. Send `Authorization: Bearer KEY`.")
    elif cookie := request.cookies.get(COOKIE):
        found = await run_in_threadpool(credentials.find, server.database, cookie, "cookie")
    if found:
        return Identity(cast(Via, found.kind), found.owner)
    if request.state.local:
        return Identity("local", credentials.LOCAL_OWNER)
    raise unauthorised("A key is needed. `madeby keys add NAME` makes one.")


Caller = Annotated[Identity, Depends(_identify)]
"""Anyone with access, extensions included."""


async def require_owner(caller: Caller) -> str:
    if caller.via == "extension":
        raise HTTPException(403, "An extension's key may only scan.")
    return caller.owner


Owner = Annotated[str, Depends(require_owner)]
"""Whose history the caller may use."""
