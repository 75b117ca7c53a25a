"""`madeby eval`."""

import json
from typing import Annotated, Any

import typer

from madeby.cli import options
from madeby.cli.progress import progress_bar
from madeby.cli.train import readable
from madeby.errors import UsageError

_GROUPING = ["source", "slice", "writer"]
_HEADINGS = {
    "auroc": "AUROC",
    "caught_at_1_percent": "Caught at 1%",
    "equal_error_rate": "Equal error rate",
    "span_f1": "Span F1",
}


def evaluate(
    data: options.Labelled,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Group by this.  [default: source, slice, writer]"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="The figures as JSON.")] = False,
    false_alarm_rate: options.FalseAlarmRate = None,
    model: options.Models = None,
    calibration: options.Calibrations = None,
    text_column: options.TextColumn = "text",
    label_column: options.LabelColumn = "label",
) -> None:
    """Measure accuracy on labelled data.

    Figures come with 95% confidence intervals.
    """
    from madeby.document import Document, Unreadable
    from madeby.parallel import ordered_map
    from madeby.scanner import Scanner
    from madeby.training.evaluation import Outcome, summarise
    from madeby.training.labelled import Labelled, read_labelled

    chosen: dict[str, Any] = {"model": model, "calibration": calibration}
    plain = Scanner(false_alarm_rate=false_alarm_rate, **chosen)
    with_sentences = Scanner(false_alarm_rate=false_alarm_rate, include_text=True, **chosen)

    def judge(entry: Labelled | Unreadable) -> Outcome | Unreadable:
        if isinstance(entry, Unreadable):
            return entry
        report = (with_sentences if isinstance(entry.item, Document) else plain).scan_item(
            entry.item
        )
        if report.error:
            return Unreadable(report.name, report.error)
        return Outcome.of(entry, report, by or _GROUPING)

    outcomes = []
    labelled = read_labelled(data, text_column=text_column, label_column=label_column)
    with progress_bar() as progress:
        for outcome in readable(ordered_map(judge, labelled)):
            outcomes.append(outcome)
            progress("Scanning", len(outcomes), None)
    if not outcomes:
        raise UsageError("Found nothing with a label to measure on.")
    summary = summarise(outcomes)
    print(json.dumps(summary) if as_json else as_tables(summary))


def as_tables(summary: dict[str, Any]) -> str:
    ranking = [{"detector": name, **figures} for name, figures in summary["ranking"].items()]
    return "\n\n".join(_table(rows) for rows in (ranking, summary["groups"]) if rows)


def _table(rows: list[dict[str, Any]]) -> str:
    from madeby.render.inert import inert_line

    keys = list(dict.fromkeys(key for row in rows for key in row))
    lines = [[_HEADINGS.get(key, key.replace("_", " ").capitalize()) for key in keys]]
    lines += [[inert_line(_cell(key, row.get(key, ""))) for key in keys] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _cell(key: str, value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    if not isinstance(value, tuple):
        return str(value)
    if key == "auroc":
        return "{:.3f} ({:.3f}-{:.3f})".format(*value)
    return "{:.1f}% ({:.1f}-{:.1f})".format(*(100 * share for share in value))
