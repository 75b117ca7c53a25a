"""One row a report, with the unrounded values of the JSON."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from madeby.render.inert import inert_line
from madeby.report import Report

COLUMNS = (
    "name",
    "verdict",
    "probability",
    "false_alarm_rate",
    "ai_share",
    "reliable_share",
    "words",
    "reason",
    "error",
    "media",
    "sha256",
    "models",
)
# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@－＝＋＠])')


def csv_lines(reports: Iterable[Report]) -> Iterator[str]:
    """The header, then a line a report. Each ends in a newline and holds no other."""
    yield _line(COLUMNS)
    for report in reports:
        row = dict(report)
        row["models"] = " ".join(f"{medium}={name}" for medium, name in report.models.items())
        if report.error is not None:
            row.update(verdict=None, reason=None)
        yield _line(row[column] for column in COLUMNS)


def _line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(
        _FORMULA_START.sub("'", inert_line(cell)) if isinstance(cell, str) else cell
        for cell in cells
    )
    return line.getvalue()
