"""`madeby serve`, `madeby worker` and `madeby keys`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from madeby.server.settings import ServerSettings
    from madeby.server.store.database import Database

keys = typer.Typer(help="Manage the server's API keys.", no_args_is_help=True)

WatermarkKeys = Annotated[
    list[Path] | None,
    typer.Option("--key", metavar="FILE", help="A watermark key that requests may ask for."),
]
Archive = Annotated[
    Path | None, typer.Option(metavar="DIR", help="An archive that requests may ask for.")
]
TrustList = Annotated[
    Path | None, typer.Option(metavar="PEM", help="Signers to trust for Content Credentials.")
]
KeyName = Annotated[str, typer.Argument(help="Whose key it is.")]


def serve(
    host: Annotated[str, typer.Option(help="Any but loopback needs an API key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    key: WatermarkKeys = None,
    archive: Archive = None,
    trust_list: TrustList = None,
) -> None:
    """Start the web page and the HTTP API."""
    from madeby.server import run

    run.serve(_settings(watermark_keys=key, archive=archive, trust_list=trust_list), host, port)


def worker(
    key: WatermarkKeys = None, archive: Archive = None, trust_list: TrustList = None
) -> None:
    """Scan another server's batches, through PostgreSQL and Redis."""
    from madeby.server import run

    run.work(_settings(watermark_keys=key, archive=archive, trust_list=trust_list))


@keys.command("add")
def add_key(name: KeyName) -> None:
    """Make a key and print it. It cannot be shown again."""
    from madeby.server.store import credentials

    print(credentials.add_key(_database(), name))


@keys.command("list")
def list_keys() -> None:
    """Show each key's date and name."""
    from madeby.server.store import credentials

    for name, created in credentials.list_keys(_database()).items():
        print(f"{datetime.fromtimestamp(created):%Y-%m-%d}  {name}")


@keys.command("rotate")
def rotate_key(name: KeyName) -> None:
    """Replace a key and keep its history. Its browsers and extensions are signed out."""
    from madeby.server.store import credentials

    print(credentials.rotate_key(_database(), name))


@keys.command("remove")
def remove_key(
    name: KeyName, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False
) -> None:
    """Revoke a key and delete its history."""
    from madeby.server.store import credentials

    if not yes:
        typer.confirm(f"Delete the key {name} and all of its scans?", abort=True)
    credentials.remove_key(_database(), name)


def _settings(**flags: object) -> "ServerSettings":
    from madeby.server.settings import ServerSettings

    given = {name: value for name, value in flags.items() if value}
    return ServerSettings.load().model_copy(update=given)


def _database() -> "Database":
    from madeby.server.store.database import Database

    return Database.open(_settings())
