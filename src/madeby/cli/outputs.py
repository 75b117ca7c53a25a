"""Write a run's reports in the form that was asked for."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from madeby.cli.batch import Batch
from madeby.errors import UsageError
from madeby.render.csv import csv_lines
from madeby.render.inert import inert_line
from madeby.report import Report

_REPORT_MARK = "· madeby report</title>".encode()


def print_for_programs(reports: Iterable[Report], batch: Batch, *, as_csv: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    for line in csv_lines(reports) if as_csv else (f"{r.model_dump_json()}\n" for r in reports):
        print(line, end="", flush=True)
    for note in batch.notes:
        print(inert_line(note), file=sys.stderr)


def print_for_people(reports: Iterable[Report], batch: Batch, *, in_full: bool) -> None:
    for _ in _shown(reports, batch, in_full=in_full):
        pass


def check_target(target: Path, inputs: Sequence[str]) -> None:
    """`scan --html *.docx` must not cost the first essay."""
    if target.is_dir() or not target.absolute().parent.is_dir():
        raise UsageError(f"--html: {target} is not a file name in a folder that exists.")
    if not target.is_file() or not target.stat().st_size:
        return
    with target.open("rb") as file:
        is_report = _REPORT_MARK in file.read(2**14)
    if not is_report or target.resolve() in (Path(path).resolve() for path in inputs):
        raise UsageError(f"--html would overwrite {target}, which is not an earlier report.")


def write_html(target: Path, reports: Iterable[Report], batch: Batch) -> None:
    from madeby.render.html import render_html

    # An interrupted run leaves the earlier report whole. A device or pipe cannot be replaced.
    direct = target.exists() and not target.is_file()
    draft = target if direct else target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(render_html(_shown(reports, batch, in_full=False), notes=batch.notes))
        if not direct:
            draft.replace(target)
    finally:
        if not direct:
            draft.unlink(missing_ok=True)
    print(f"Wrote {inert_line(str(target))}", file=sys.stderr)


def _shown(reports: Iterable[Report], batch: Batch, *, in_full: bool) -> Iterator[Report]:
    from rich.console import Console
    from rich.text import Text

    from madeby.render import terminal

    console, tally = Console(highlight=False), terminal.Tally()
    for report in reports:
        (terminal.print_report if in_full else terminal.print_line)(console, report)
        tally.add(report)
        yield report
    if not batch.is_single:
        tally.print(console)
    for note in batch.notes:
        console.print(Text(inert_line(note)))
