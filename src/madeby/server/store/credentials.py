"""API keys, browser sessions, pairing codes and extension keys. Only their hashes are kept."""

import hashlib
import re
import secrets
import time
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from madeby.errors import UsageError
from madeby.server.store import history
from madeby.server.store.database import Database
from madeby.server.store.tables import credentials

Kind = Literal["key", "cookie", "extension", "pairing"]

LOCAL_OWNER = ""
"""Owns what is scanned without a key. Any other owner is a key's name."""
COOKIE_SECONDS = 30 * 86_400
PAIRING_SECONDS = 300
_CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_KEY_NAME = re.compile(r"\w[\w.@ -]{0,63}")


class Credential(NamedTuple):
    kind: Kind
    owner: str


def add_key(database: Database, name: str) -> str:
    if not _KEY_NAME.fullmatch(name):
        raise UsageError("A key's name is up to 64 letters, digits, spaces and . @ _ -")
    with database.writing() as connection:
        if connection.scalar(select(func.count()).where(_held("key", name))):
            raise UsageError(f"A key named {name} exists. `madeby keys rotate` replaces it.")
        return _issue(connection, "key", name)


def rotate_key(database: Database, name: str) -> str:
    with database.writing() as connection:
        _revoke(connection, name)
        return _issue(connection, "key", name)


def remove_key(database: Database, name: str) -> None:
    with database.writing() as connection:
        _revoke(connection, name)
        history.delete_owned(connection, name)
    database.scrub()


def list_keys(database: Database) -> dict[str, float]:
    """When each key was made, by name."""
    query = select(credentials.c.owner, credentials.c.created).where(credentials.c.kind == "key")
    with database.reading() as connection:
        return {row.owner: row.created for row in connection.execute(query.order_by("owner"))}


def find(database: Database, secret: str, *kinds: Kind) -> Credential | None:
    query = select(credentials.c.kind, credentials.c.owner).where(_matches(secret, *kinds))
    with database.reading() as connection:
        row = connection.execute(query).first()
    return Credential(*row) if row else None


def sign_in(database: Database, key: str) -> str | None:
    """A cookie's value, if the key is right."""
    with database.writing() as connection:
        owner = connection.scalar(select(credentials.c.owner).where(_matches(key, "key")))
        return None if owner is None else _issue(connection, "cookie", owner, COOKIE_SECONDS)


def sign_out(database: Database, cookie: str) -> None:
    with database.writing() as connection:
        connection.execute(delete(credentials).where(_matches(cookie, "cookie")))


def start_pairing(database: Database, owner: str) -> str:
    code = "".join(secrets.choice(_CODE_ALPHABET) for _ in range(10))
    with database.writing() as connection:
        _issue(connection, "pairing", owner, PAIRING_SECONDS, code)
    return f"{code[:5]}-{code[5:]}"


def redeem_pairing(database: Database, code: str) -> str | None:
    """An extension's key, if the code is right."""
    spend = delete(credentials).where(_matches(re.sub(r"\W", "", code).upper(), "pairing"))
    with database.writing() as connection:
        owner = connection.scalar(spend.returning(credentials.c.owner))
        return None if owner is None else _issue(connection, "extension", owner)


def count_extensions(database: Database, owner: str) -> int:
    with database.reading() as connection:
        return connection.scalar(select(func.count()).where(_held("extension", owner))) or 0


def unpair(database: Database, owner: str) -> None:
    with database.writing() as connection:
        paired = _held("extension", owner) | _held("pairing", owner)
        connection.execute(delete(credentials).where(paired))


def _issue(
    connection: Connection, kind: Kind, owner: str, seconds: int | None = None, secret: str = ""
) -> str:
    secret = secret or f"madeby_{secrets.token_hex(24)}"
    now = time.time()
    connection.execute(delete(credentials).where(credentials.c.expires < now))
    connection.execute(
        insert(credentials).values(
            digest=_digest(secret),
            kind=kind,
            owner=owner,
            created=now,
            expires=now + seconds if seconds else None,
        )
    )
    return secret


def _revoke(connection: Connection, name: str) -> None:
    if not connection.scalar(select(func.count()).where(_held("key", name))):
        raise UsageError(f"There is no key named {name}.")
    connection.execute(delete(credentials).where(credentials.c.owner == name))


def _held(kind: Kind, owner: str) -> ColumnElement[bool]:
    return (credentials.c.kind == kind) & (credentials.c.owner == owner)


def _matches(secret: str, *kinds: Kind) -> ColumnElement[bool]:
    alive = credentials.c.expires.is_(None) | (credentials.c.expires > time.time())
    return (credentials.c.digest == _digest(secret)) & credentials.c.kind.in_(kinds) & alive


def _digest(secret: str) -> str:
    # The secrets are random, so a slow password hash would add nothing.
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()
