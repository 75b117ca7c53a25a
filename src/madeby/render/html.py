"""The saved page, and the fragment that it shares with the web page."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Literal

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from madeby.render import charts, passages, wording
from madeby.render.inert import inert
from madeby.report import Report

_STATIC = Path(__file__).with_name("static")
_CHUNK = 2**16


def report_fragment(report: Report) -> Markup:
    """One `<article>`, without ids or inline styles. Needs both `assets`."""
    return Markup(_templates().get_template("report.html").render(report=report))


def assets(kind: Literal["css", "js"]) -> str:
    """The report's stylesheet or script. The shared part stands first, so a medium can override."""
    files = sorted(_STATIC.glob(f"*.{kind}"), key=lambda file: (file.stem != "report", file.name))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def render_html(reports: Iterable[Report], *, notes: Sequence[str] = ()) -> Iterator[str]:
    """A self-contained page, in chunks.

    `notes` is read only after the last report, so a list may be filled while scanning.
    """
    templates = _templates()
    counts: Counter[wording.Outcome] = Counter()
    name = ""
    # The summary stands first but is known last, so everything waits in temporary files.
    with _spool() as rows, _spool() as articles:
        for position, report in enumerate(reports, 1):
            name = report.name
            counts[wording.outcome(report)] += 1
            rows.write(templates.get_template("row.html").render(report=report, position=position))
            articles.write(f'<div class="sheet" id="r{position}">{report_fragment(report)}</div>\n')
        page = templates.get_template("page.html").stream(
            name=name,
            counts=counts,
            notes=notes,
            rows=_replay(rows),
            articles=_replay(articles),
            style=_inlined(assets("css")),
            script=_inlined(assets("js")),
        )
        page.enable_buffering(16)
        yield from page


def _spool() -> "SpooledTemporaryFile[str]":
    return SpooledTemporaryFile(16 * _CHUNK, "w+", encoding="utf-8", newline="")


def _replay(spool: "SpooledTemporaryFile[str]") -> Iterator[Markup]:
    spool.seek(0)
    while chunk := spool.read(_CHUNK):
        yield Markup(chunk)


def _inlined(source: str) -> dict[str, Markup]:
    digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
    return {"source": Markup(source), "hash": Markup(f"'sha256-{digest}'")}


def _why(stretch: passages.Stretch) -> str:
    """What a reader is told on pointing at a sentence; empty for the gaps between sentences."""
    if not stretch.text.strip():
        return ""
    lines = []
    if stretch.tone:
        lines.append(wording.TONE_MEANINGS[stretch.tone])
    if stretch.probability is not None:
        lines.append(f"Score here: {wording.percent(stretch.probability)}.")
    for text, evidence in stretch.pieces:
        for item in evidence:
            about = f"“{' '.join(text.split())}”." if item.kind == "statistic" else item.summary
            lines.append(f"{wording.title(item)}: {about}")
    return " ".join(dict.fromkeys(lines))


def _printable(value: object) -> object:
    return inert(value) if type(value) is str else value


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("madeby.render"),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(wording=wording, passages=passages, charts=charts, why=_why)
    environment.filters["sentence"] = lambda text: text[:1].upper() + text[1:]
    environment.filters["title_of"] = wording.title
    return environment
