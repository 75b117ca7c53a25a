"""The `madeby` command. Commands import the library when they run, to start quickly."""

import os
import sys
from typing import Annotated

import typer

from madeby.cli import archive, evaluate, models, scan, serve, train, watermark
from madeby.errors import MadebyError, UsageError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(scan.scan)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(train.train)
app.command()(train.calibrate)
app.command("eval")(evaluate.evaluate)
app.command()(train.retrain)
app.add_typer(archive.app, name="archive")
app.add_typer(watermark.app, name="watermark")
app.add_typer(models.app, name="models")
app.add_typer(serve.keys, name="keys")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"madeby {version('madeby')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Tell whether a person or AI made it, and see the evidence."""


def main() -> None:
    # The work is spread over windows and files; BLAS threads would only spin beside it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        # A name or text must not end the run because the terminal lacks one of its letters.
        getattr(stream, "reconfigure", lambda **_: None)(errors="backslashreplace")
    try:
        app(prog_name="madeby")
    except (MadebyError, OSError) as error:
        from madeby.render.inert import inert

        print(f"madeby: {inert(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
