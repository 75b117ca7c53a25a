"""`madeby archive`: keep the texts that `scan --archive` compares with."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from madeby.errors import InputError, UsageError

if TYPE_CHECKING:
    from madeby.archive.store import Archive

app = typer.Typer(
    help="Keep the texts that `scan --archive` compares with.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Folder = Annotated[
    Path | None,
    typer.Option(
        "--archive", metavar="DIR", help="The archive's folder.  [default: MADEBY_HOME/archive]"
    ),
]


@app.command()
def add(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Files, folders, zips, tables; - for stdin."),
    ],
    folder: Folder = None,
    date: Annotated[
        str | None,
        typer.Option(
            metavar="YYYY[-MM[-DD]]",
            help="When they were written. Passages from before November 2022 never count as AI.",
        ),
    ] = None,
    url: Annotated[str | None, typer.Option(help="Where they can be found.")] = None,
    text_column: Annotated[str, typer.Option(help="A table's column of texts.")] = "text",
    id_column: Annotated[str, typer.Option(help="A table's column of names.")] = "id",
    date_column: Annotated[
        str | None, typer.Option(help="A table's column of dates.  [default: date]")
    ] = None,
    url_column: Annotated[
        str | None, typer.Option(help="A table's column of addresses.  [default: url]")
    ] = None,
) -> None:
    """Index texts. Adding one again only updates its date and address."""
    from madeby.archive.dates import parse_date
    from madeby.archive.entries import Labeller
    from madeby.archive.fingerprints import MIN_PASSAGE_WORDS
    from madeby.archive.store import Entry
    from madeby.cli.inputs import read_paths
    from madeby.document import Document, Unreadable

    try:
        date = None if date is None else parse_date(date)
    except InputError as error:
        raise UsageError(f"--date: {error}") from None
    labeller = Labeller(date, url, date_column or "date", url_column or "url")
    archive = _open(folder, create=True)
    counts: Counter[str] = Counter()

    def fail(name: str, error: object) -> None:
        counts["failed"] += 1
        _say(f"{name}: {error}", err=True)

    def entries() -> Iterator[Entry]:
        for item in read_paths(paths, text_column, id_column, stdin_name="stdin"):
            if isinstance(item, Document):
                try:
                    yield labeller.entry(item)
                except InputError as error:
                    fail(item.name, error)
            elif isinstance(item, Unreadable):
                fail(item.name, item.error)
            else:
                counts["not text"] += 1

    for name, outcome in archive.add(entries()):
        counts[outcome] += 1
        if outcome == "too short":
            _say(f"{name}: left out, since a match takes {MIN_PASSAGE_WORDS} words.", err=True)
        elif outcome != "unchanged":
            _say(f"{outcome} {name}")
    tally = {"added": 0} | counts
    _say(f"{archive.folder}: {', '.join(f'{n:,} {what}' for what, n in tally.items())}.")
    missing = {date_column, url_column} - {None, *labeller.columns_found}
    for column in missing:
        _say(f"No table has a column {column!r}. Add them again with the right name.", err=True)
    if counts["failed"] or missing:
        raise typer.Exit(1)


@app.command("list")
def list_sources(
    folder: Folder = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """Show each source's date, words, name and address."""
    for source in _open(folder, create=folder is None).sources():
        if as_json:
            print(json.dumps({k: v for k, v in source._asdict().items() if k != "id"}))
        else:
            address = f"  {source.url}" if source.url else ""
            _say(f"{source.date or 'no date':<10} {source.words:>9,} words  {source.name}{address}")


@app.command()
def remove(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="A listed name, or a folder, zip or table."),
    ],
    folder: Folder = None,
) -> None:
    """Erase sources from the archive. The original files are not touched."""
    archive = _open(folder)
    counts = archive.remove(names)
    for name, count in counts.items():
        if count:
            _say(f"removed {name} ({count:,} {'source' if count == 1 else 'sources'})")
        else:
            _say(f"{name}: not in {archive.folder}. See: madeby archive list", err=True)
    if not all(counts.values()):
        raise typer.Exit(1)


def _open(folder: Path | None, *, create: bool = False) -> "Archive":
    from madeby.archive import default_folder
    from madeby.archive.store import Archive

    return Archive(folder or default_folder(), create=create)


def _say(line: str, *, err: bool = False) -> None:
    from madeby.render.inert import inert_line

    print(inert_line(line), file=sys.stderr if err else sys.stdout, flush=True)
