"""The terminal view. Users' text reaches Rich only as `Text`, so it is never read as markup."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from madeby.render import wording
from madeby.render.inert import inert, inert_line
from madeby.render.passages import FLAGGED, Tone, stretches
from madeby.render.wording import OUTCOME_WORDS, TONE_MEANINGS, TONE_WORDS, Outcome
from madeby.report import Evidence, Report

_OUTCOME_STYLES: dict[Outcome, str] = {
    "ai": "bold red",
    "mixed": "bold yellow",
    "human": "bold green",
    "inconclusive": "bold",
    "failed": "bold magenta",
}
_TONE_STYLES: dict[Tone, str] = {"ai": "red", "leans": "blue", "edited": "cyan", "skipped": "dim"}
_WIDEST = 100
_LABEL_WIDTH = 13
_CONTEXT_WORDS = 20
_MAX_EXCERPTS = 6


def print_report(console: Console, report: Report) -> None:
    for block in _blocks(report):
        console.print(block, width=min(console.width, _WIDEST))
        console.print()


def print_line(console: Console, report: Report) -> None:
    outcome = wording.outcome(report)
    chance = f"chance of AI {odds}" if (odds := wording.chance(report)) else ""
    remark = report.error or (report.reason if outcome in ("mixed", "inconclusive") else "")
    line = Text.assemble(
        (f"{OUTCOME_WORDS[outcome]:<{_LABEL_WIDTH}}", _OUTCOME_STYLES[outcome]),
        f"  {chance:<21}  {inert_line(report.name)}",
        (f"  {inert_line(remark)}" if remark else "", "dim"),
    )
    console.print(line, soft_wrap=True)


class Tally:
    """The closing counts of a batch."""

    def __init__(self) -> None:
        self.counts: Counter[Outcome] = Counter()

    def add(self, report: Report) -> None:
        self.counts[wording.outcome(report)] += 1

    def print(self, console: Console) -> None:
        parts = Text(", ").join(
            Text(f"{count:,} {OUTCOME_WORDS[outcome]}", _OUTCOME_STYLES[outcome])
            for outcome, count in wording.counted(self.counts)
        )
        total = wording.plural(self.counts.total(), "document")
        console.print(Text.assemble("\n", total, ": " if parts else "", parts))
        if self.counts["ai"] or self.counts["mixed"]:
            console.print(Text(wording.BATCH_ADVICE, "italic"))


def _blocks(report: Report) -> Iterator[RenderableType]:
    outcome = wording.outcome(report)
    yield Text.assemble(
        (inert_line(report.name), "bold"),
        f"  ({wording.plural(report.words, 'word')})\n" if report.words else "\n",
        (OUTCOME_WORDS[outcome], _OUTCOME_STYLES[outcome]),
        f": {inert_line(report.error or report.reason)}",
    )
    if outcome == "failed":
        return
    if figures := wording.figures(report):
        yield _labelled(
            (Text(label), Text.assemble((value, "bold"), " ", meaning))
            for label, value, meaning in figures
        )
    if report.text and report.spans:
        yield from _passages(report)
    elif report.media == "speech" and (marked := [s for s in report.spans if s.label == "ai"]):
        moments = ", ".join(f"{wording.clock(s.start)} to {wording.clock(s.end)}" for s in marked)
        yield _labelled([(Text("synthetic", "bold red"), Text(moments))])
    for kind, items in wording.by_kind(report):
        block = Table.grid()
        block.add_column(overflow="fold")
        block.add_row(
            Text.assemble((kind.title(), "bold"), "  ", (wording.KIND_MEANINGS[kind], "dim"))
        )
        for item in items:
            block.add_row(Padding.indent(_headline(item), 2))
            block.add_row(Padding.indent(Text("\n").join(_explanation(item, report)), 4))
        yield block
    # After a long text the top has scrolled away, so the verdict also stands last.
    verdict = (OUTCOME_WORDS[outcome], _OUTCOME_STYLES[outcome])
    yield Text.assemble("Result: ", verdict, ". ", (wording.advice(report), "italic"))


def _labelled(rows: Iterable[tuple[Text, Text]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(min_width=_LABEL_WIDTH, no_wrap=True)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _passages(report: Report) -> Iterator[RenderableType]:
    """Labels stand in a margin of their own: they survive a pipe, and no text can imitate one."""
    seen: set[Tone] = set()
    worded = (stretch for stretch in stretches(report) if stretch.text.strip())
    for found, group in groupby(worded, lambda stretch: stretch.tone):
        tone: Tone = found or "skipped"
        run = list(group)
        words = inert((report.text or "")[int(run[0].start) : int(run[-1].end)]).split()
        if tone not in FLAGGED and len(words) > 3 * _CONTEXT_WORDS:
            gap = f"[... {len(words) - 2 * _CONTEXT_WORDS:,} more words ...]"
            words[_CONTEXT_WORDS:-_CONTEXT_WORDS] = [gap]
        style = _TONE_STYLES.get(tone, "")
        label = Text(TONE_WORDS[tone], f"bold {style}" if tone in FLAGGED else "dim")
        yield _labelled([(label, Text(" ".join(words), style))])
        seen.add(tone)
    if key := [f'"{TONE_WORDS[tone]}": {TONE_MEANINGS[tone]}' for tone in FLAGGED if tone in seen]:
        yield Text("\n".join(key), "dim")


def _headline(item: Evidence) -> Text:
    pull = wording.pull(item)
    return Text.assemble((inert_line(wording.title(item)), "bold"), f": {pull}" if pull else "")


def _explanation(item: Evidence, report: Report) -> Iterator[Text]:
    yield Text("Gives the verdict." if item.summary == report.reason else inert_line(item.summary))
    if item.value is not None:
        # A statistic's own sentence already places it.
        place = "" if item.kind == "statistic" else wording.place(item, report)
        measured = (wording.number(item.value), place)
        yield Text(f"Measured: {', '.join(filter(None, measured))}", "dim")
    if report.text and item.locations and "phrases" not in item.details:
        quoted = (report.text[start:end] for start, end in item.locations[:_MAX_EXCERPTS])
        excerpts = dict.fromkeys(f'"{wording.shorten(" ".join(q.split()), 60)}"' for q in quoted)
        more = len(item.locations) - _MAX_EXCERPTS
        listed = ", ".join(excerpts) + (f" and {more:,} more" if more > 0 else "")
        yield Text(f"In the text: {inert_line(listed)}", "dim")
    for label, value in wording.details(item, longest=200):
        yield Text(inert_line(f"{label}: {value}"), "dim")
