"""`madeby scan`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from madeby.cli import options
from madeby.errors import UsageError

_FAILED, _MATCHED = 1, 3


def scan(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Files, folders, zips, tables; - for stdin."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="One report a line.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="One row a report.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a self-contained report.")
    ] = None,
    false_alarm_rate: options.FalseAlarmRate = None,
    explain: Annotated[
        bool | None,
        typer.Option(
            help="Add the costly statistics.  [default: on for one document, "
            "unless with --json or --csv]",
            show_default=False,
        ),
    ] = None,
    include_text: Annotated[
        bool, typer.Option("--include-text", help="Add the text as read to --json.")
    ] = False,
    fail_on: Annotated[
        Literal["ai", "mixed"] | None,
        typer.Option(help="Exit with 3 on this verdict; mixed includes ai.", case_sensitive=False),
    ] = None,
    key: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A watermark key to test with.")
    ] = None,
    archive: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An archive to find passages in.")
    ] = None,
    web: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Send phrases to this SearXNG instance, and its hits to the Wayback Machine.",
        ),
    ] = None,
    trust_list: Annotated[
        Path | None, typer.Option(metavar="PEM", help="Signers to trust for Content Credentials.")
    ] = None,
    model: options.Models = None,
    calibration: options.Calibrations = None,
    text_column: options.TextColumn = "text",
    id_column: Annotated[
        str, typer.Option(metavar="NAME", help="A table's column of names.")
    ] = "id",
) -> None:
    """Scan texts, pictures and speech.

    Exit status: 0 all scanned, 1 some input failed, 2 wrong usage, 3 --fail-on matched.
    """
    if as_json + as_csv + bool(html) > 1:
        raise UsageError("Choose one of --json, --csv and --html.")
    from madeby.cli import outputs
    from madeby.cli.batch import Batch
    from madeby.scanner import Scanner

    if html:
        outputs.check_target(html, paths)
    batch = Batch(paths, text_column, id_column, ignored=html)
    for_people = not (as_json or as_csv)
    scanner = Scanner(
        false_alarm_rate=false_alarm_rate,
        explain=for_people and batch.is_single if explain is None else explain,
        include_text=include_text or bool(html) or (for_people and batch.is_single),
        model=model,
        calibration=calibration,
        keys=key,
        archive=archive,
        web=web,
        trust_list=trust_list,
    )
    reports = batch.reports(scanner)
    if html:
        outputs.write_html(html, reports, batch)
    elif for_people:
        outputs.print_for_people(reports, batch, in_full=batch.is_single or bool(explain))
    else:
        outputs.print_for_programs(reports, batch, as_csv=as_csv)
    if fail_on and batch.outcomes & {"ai", fail_on}:
        raise typer.Exit(_MATCHED)
    if "failed" in batch.outcomes:
        raise typer.Exit(_FAILED)
