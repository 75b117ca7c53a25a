"""The `madeby` command. Commands import the library when they run, to keep `--help` quick."""

import os
import sys

import typer

from madeby.cli import scan
from madeby.errors import MadebyError, UsageError

app = typer.Typer(
    help="Tell whether a person or AI made it, and see the evidence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(scan.scan)


def main() -> None:
    # The work is spread over windows of text; BLAS threads would only spin beside it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app()
    except (MadebyError, OSError) as error:
        print(f"madeby: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
