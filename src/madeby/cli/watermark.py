"""`madeby watermark`: make keys, write marked text, and test text for a mark."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from madeby.errors import UsageError

if TYPE_CHECKING:
    from madeby.document import Item
    from madeby.report import Report

app = typer.Typer(
    help="Mark your own model's text, and test text with your keys.",
    no_args_is_help=True,
)


class Scheme(StrEnum):
    synthid = "synthid"
    lefthash = "lefthash"
    selfhash = "selfhash"


class Device(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


@app.command()
def keygen(
    tokenizer: Annotated[
        str, typer.Option(metavar="NAME", help="The model: its name on Hugging Face, or a folder.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="KEY", help="The new file.")],
    from_transformers: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Take the secret from this generation_config.json."),
    ] = None,
    scheme: Annotated[
        Scheme | None, typer.Option(help="For a fresh secret.", show_default="synthid")
    ] = None,
    device: Annotated[
        Device, typer.Option(help="With --from-transformers: where the model runs when it marks.")
    ] = Device.cpu,
    vocab_size: Annotated[
        int | None,
        typer.Option(metavar="N", help="Instead of the size in the model's config.json."),
    ] = None,
) -> None:
    """Make a key file that only you can read."""
    from madeby.watermark.keygen import fresh_settings, make_key, transformers_settings

    if from_transformers and scheme:
        raise UsageError("Leave out --scheme: the generation config names the scheme.")
    settings = (
        transformers_settings(from_transformers)
        if from_transformers
        else fresh_settings((scheme or Scheme.synthid).value)
    )
    key = make_key(settings, tokenizer, vocab_size=vocab_size, device=device.value)
    key.save(output)
    print(
        f"Wrote {output}: {key.watermark.scheme}, {key.vocab_size:,} tokens, {key.device}. "
        "Keep it secret: whoever holds it can forge its mark."
    )
    if from_transformers and device is Device.cpu:
        print("If the model marks its text on a GPU, make the key with --device cuda instead.")
    if key.is_published:
        print("Its secret is transformers' published default, so anyone can make this mark.")


@app.command()
def generate(
    prompt: Annotated[
        str, typer.Argument(help="What to answer or continue; - reads standard input.")
    ],
    key: Annotated[Path, typer.Option(metavar="FILE", help="The key to mark with.")],
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A name or folder.", show_default="the key's own"),
    ] = None,
    max_tokens: Annotated[int, typer.Option(min=1, metavar="N")] = 200,
    min_tokens: Annotated[int, typer.Option(min=0, metavar="N")] = 0,
    temperature: Annotated[float, typer.Option(metavar="T")] = 1.0,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Repeats a run.")
    ] = None,
) -> None:
    """Write marked text with a local model. Needs the `generate` extra."""
    from madeby.render.inert import inert
    from madeby.watermark.check import WatermarkCheck

    check = WatermarkCheck([key])
    try:
        from madeby.watermark.generate import generate as write
    except ModuleNotFoundError as error:
        raise UsageError(f"{error.name} is missing: pip install 'madeby[generate]'") from None
    (text,) = write(
        key,
        [sys.stdin.read() if prompt == "-" else prompt],
        model=model,
        max_tokens=max_tokens,
        min_tokens=min_tokens,
        temperature=temperature,
        seed=seed,
    )
    print(inert(text) if sys.stdout.isatty() else text)
    if check.check(text)[0].kind != "verified":
        print(
            "madeby: This text is too short or predictable for its mark to be found. "
            "Raise --min-tokens, --max-tokens or --temperature.",
            file=sys.stderr,
        )


@app.command()
def detect(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="Files, folders, zips, tables; - is standard input."
        ),
    ],
    key: Annotated[
        list[Path], typer.Option(metavar="FILE", help="A key to test; repeat for more.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one report a line.")] = False,
    text_column: Annotated[str, typer.Option(metavar="NAME", help="In tables.")] = "text",
    id_column: Annotated[str, typer.Option(metavar="NAME", help="In tables.")] = "id",
) -> None:
    """Test text for the marks of your keys, without the classifier."""
    from madeby.cli.inputs import read_paths
    from madeby.parallel import ordered_map
    from madeby.watermark import MAKERS_MARKS_NOTE
    from madeby.watermark.check import WatermarkCheck
    from madeby.watermark.detect import detect as test

    check = WatermarkCheck(key)
    items = read_paths(paths, text_column, id_column)
    failed = False
    for item, report in ordered_map(lambda item: (item, test(check, item)), items):
        failed |= report.error is not None
        print(report.model_dump_json() if as_json else _view(item, report), flush=True)
    if not as_json:
        print(MAKERS_MARKS_NOTE.summary)
    raise typer.Exit(int(failed))


def _view(item: "Item", report: "Report") -> str:
    from textwrap import fill

    from madeby.render.inert import inert_line

    lines = [inert_line(report.name)]
    if report.error:
        lines.append(f"  Not tested: {inert_line(report.error)}")
    for entry in report.evidence:
        if entry.signal == "watermark":
            lines.append(f"  {inert_line(entry.summary)}")
        for start, end in entry.locations if entry.supports == "mixed" else []:
            passage = inert_line(getattr(item, "text", "")[start:end])
            lines.append(f"  Characters {start:,} to {end:,}:")
            lines.append(fill(passage, 96, initial_indent="  | ", subsequent_indent="  | "))
    return "\n".join(lines) + "\n"
