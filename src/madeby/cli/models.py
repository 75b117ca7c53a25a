"""`madeby models`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from madeby.errors import ModelError

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    """Show the models, or download what they need."""
    if context.invoked_subcommand:
        return
    from madeby.models.catalog import list_models
    from madeby.models.trained import SHIPPED
    from madeby.provenance import trust_list

    for model in list_models():
        state = "ready" if model.ready else "downloads on first use"
        print(f"{model.name:<7} {model.version:<4} {state:<23} {SHIPPED[model.media] / 'card.md'}")
    print(f"C2PA trust list: {trust_list.installed() or 'none; `madeby models download` gets it'}")


@app.command()
def download(
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Fill a folder to name in MADEBY_MODELS when offline."),
    ] = None,
) -> None:
    """Fetch the public models and the C2PA trust list."""
    from madeby.models import catalog
    from madeby.provenance import trust_list

    if to:
        for path in catalog.copy_to(to):
            print(path)
    else:
        catalog.download()
        print("The models are ready.")
    try:
        print(trust_list.download(to))
    except ModelError as error:
        print(f"madeby: {error}\nWithout a list, no signer counts as trusted.", file=sys.stderr)
