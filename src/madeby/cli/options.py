"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

FalseAlarmRate = Annotated[
    float | None,
    typer.Option(
        metavar="R",
        help="How often human work may be accused; 0.01 is 1%.  "
        "[default: 0.002 for text, 0.01 for pictures and speech]",
    ),
]
Models = Annotated[
    list[Path] | None, typer.Option("--model", metavar="DIR", help="A folder from `madeby train`.")
]
Calibrations = Annotated[
    list[Path] | None,
    typer.Option("--calibration", metavar="FILE", help="A file from `madeby calibrate`."),
]
TextColumn = Annotated[str, typer.Option(metavar="NAME", help="A table's column of texts.")]
LabelColumn = Annotated[str, typer.Option(metavar="NAME", help="A table's column of labels.")]
Labelled = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA...",
        help="Tables with a `label` column and a `text` or `path` column, or folders that hold "
        "`human` and `ai` folders.",
    ),
]
