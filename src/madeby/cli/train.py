"""`madeby train`, `madeby calibrate` and `madeby retrain`."""

import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from madeby.cli import options
from madeby.cli.progress import progress_bar
from madeby.errors import InputError, ModelError, UsageError

if TYPE_CHECKING:
    from madeby.document import Unreadable
    from madeby.models.calibration import Calibration, Scored
    from madeby.report import Media
    from madeby.training.labelled import Labelled

Entry = TypeVar("Entry")
ModelFolder = Annotated[
    Path, typer.Option("--out", "--output", "-o", metavar="DIR", help="The model folder to write.")
]


def train(
    data: options.Labelled,
    out: ModelFolder,
    model: options.Models = None,
    text_column: options.TextColumn = "text",
    label_column: options.LabelColumn = "label",
) -> None:
    """Fine-tune a model on labelled data.

    After an interruption, run it again: it goes on where it stopped.
    """
    from madeby.models.trained import choose_models
    from madeby.training.labelled import read_labelled

    _check_folder(out)
    models = choose_models(model or [], [])
    found = read_labelled(data, text_column=text_column, label_column=label_column)
    labelled = list(readable(found))
    media = _one_medium(labelled)
    with progress_bar(log=True) as progress:
        tuned = _trainer(media, "fine_tune").fine_tune(labelled, models[media], out, progress)
    print(tuned.card)
    print(f"Use it with: madeby scan --model {out}")


def calibrate(
    data: Annotated[list[Path], typer.Argument(metavar="DATA...", help="Work known to be human.")],
    out: Annotated[
        Path, typer.Option("--out", "--output", "-o", metavar="FILE", help="The file to write.")
    ] = Path("calibration.json"),
    model: options.Models = None,
    text_column: options.TextColumn = "text",
) -> None:
    """Reset the thresholds from human work alone."""
    from madeby.parallel import ordered_map
    from madeby.scanner import Scanner
    from madeby.training.labelled import read_labelled
    from madeby.training.recalibrate import recalibrate

    _check_calibration_file(out)
    scanner = Scanner(model=model)
    found = list(readable(read_labelled(data, text_column=text_column, unlabelled="human")))
    # Copies would make the sample look larger than it is.
    humans = list({e.item.sha256: e for e in found if e.truth == "human"}.values())
    base = scanner.models[_one_medium(humans)].calibration

    def score(entry: "Labelled") -> "Scored | None":
        try:
            return scanner.score(entry.item)
        except InputError as error:
            _complain(entry.item.name, error)
            return None

    scores = []
    with progress_bar(log=True) as progress:
        for done, scored in enumerate(ordered_map(score, humans), 1):
            scores += [scored] if scored else []
            progress("Scoring", done, len(humans))
    calibration = recalibrate(base, scores)
    out.write_text(calibration.model_dump_json() + "\n", encoding="utf-8")
    print(
        f"Used {len(scores):,} of {len(found):,}; any others are not human, copies, or unscorable."
    )
    print(f"Accused before: {_accused(base, scores):,}. Now: {_accused(calibration, scores):,}.")
    print(f"The default false-alarm rate is {calibration.default_rate:.2%}.")
    if calibration.default_rate > base.default_rate:
        print(f"For the usual {base.default_rate:.1%}, give {1 / base.default_rate:.0f} or more.")
    print(f"Use it with: madeby scan --calibration {out}")


def retrain(
    media: Annotated[Literal["text", "image", "speech"], typer.Argument()],
    data: Annotated[Path, typer.Argument(help="The training data; see docs/training.md.")],
    out: ModelFolder,
) -> None:
    """Train a shipped model from the start, and write its card."""
    _check_folder(out)
    with progress_bar(log=True) as progress:
        _trainer(media, "shipped").retrain(data, out, progress)
    print(f"Wrote {out}")


def readable(found: Iterable["Entry | Unreadable"]) -> Iterator[Entry]:
    from madeby.document import Unreadable

    for entry in found:
        if isinstance(entry, Unreadable):
            _complain(entry.name, entry.error)
        else:
            yield entry


def _complain(name: str, error: object) -> None:
    from madeby.render.inert import inert_line

    print(inert_line(f"{name}: left out. {error}"), file=sys.stderr)


def _one_medium(labelled: list["Labelled"]) -> "Media":
    from madeby.document import medium_of

    media = {medium_of(entry.item) for entry in labelled}
    if len(media) != 1:
        found = " and ".join(sorted(media)) or "nothing usable"
        raise UsageError(f"Give texts, pictures or recordings, one kind at a time; found {found}.")
    return media.pop()


def _trainer(media: str, module: str) -> ModuleType:
    try:
        return import_module(f"madeby.training.{media}.{module}")
    except ModuleNotFoundError as error:
        raise UsageError(
            f"{error.name} is missing: install madeby with its `train` extra."
        ) from None


def _accused(calibration: "Calibration", scores: list["Scored"]) -> int:
    return sum(calibration.read(scored).verdict == "ai" for scored in scores)


def _check_folder(out: Path) -> None:
    if out.is_file() or (out.is_dir() and any(out.iterdir()) and not (out / "model.json").exists()):
        raise UsageError(f"{out} exists and is not a model folder. Name a new one.")


def _check_calibration_file(out: Path) -> None:
    from madeby.models.trained import read_calibration

    if not out.absolute().parent.is_dir():
        raise UsageError(f"The folder of {out} does not exist.")
    try:
        if out.exists():
            read_calibration(out)
    except ModelError:
        raise UsageError(f"{out} exists and is not a calibration. Name a new file.") from None
