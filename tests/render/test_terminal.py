import io
import re

import pytest
from rich.console import Console

from madeby.render.terminal import Tally, print_line, print_report
from madeby.report import Span


def printed(show, *reports, **options):
    console = Console(file=io.StringIO(), **{"width": 100, "force_terminal": False} | options)
    show(console, *reports)
    return console.file.getvalue()


def test_the_verdict_stands_first_and_last(essay):
    lines = printed(print_report, essay).strip().splitlines()
    assert lines[1] == "partly AI: One passage reads as AI-written."
    assert re.match("False alarms +about 1 in 500 human texts", lines[3])
    assert any(line.startswith("Result: partly AI. This result is not") for line in lines[-2:])


def test_passages_are_labelled_without_colour(essay):
    shown = printed(print_report, essay)
    assert re.search("^reads as AI +Moreover, libraries", shown, re.MULTILINE)
    assert re.search("^maybe edited +The branch", shown, re.MULTILINE)
    assert re.search("^no sign of AI +My gran", shown, re.MULTILINE)


def test_a_terminal_gets_the_ai_passage_in_colour(essay):
    shown = printed(print_report, essay, force_terminal=True, color_system="standard")
    assert "\x1b[31mMoreover" in shown
    assert "\x1b[31mMy gran" not in shown


def test_long_human_passages_are_shortened_and_flagged_ones_are_not(essay):
    text = "word " * 500
    for label, count in (("human", 40), ("ai", 500)):
        spans = [Span(start=0, end=len(text), label=label)]
        changes = {"text": text, "spans": spans, "sentences": None, "evidence": []}
        shown = printed(print_report, essay.model_copy(update=changes))
        assert shown.split().count("word") == count


@pytest.mark.parametrize("show", [print_report, print_line])
def test_users_text_cannot_steer_the_terminal(filled_with, show):
    shown = printed(show, filled_with("[red]a[/] :smile: \x1b]0;title\x07 \x9b2J \u202eb"))
    assert "[red]a[/] :smile:" in shown
    assert not re.search("[\x1b\x07\x9b\u202e]", shown)


def test_a_narrow_terminal_loses_no_words(essay):
    shown = printed(print_report, essay, width=40)
    assert max(map(len, shown.splitlines())) <= 40
    assert set(essay.text.split()) <= set(shown.split())


def test_a_batch_has_a_line_each_and_a_tally(essay, unclear, failed):
    def show(console, *reports):
        tally = Tally()
        for report in reports:
            print_line(console, report)
            tally.add(report)
        tally.print(console)

    lines = printed(show, essay, unclear, failed).splitlines()
    assert re.match("partly AI +chance of AI 97% +essays/libraries.docx", lines[0])
    assert re.match("inconclusive +essays/10.txt +The score is in the grey zone", lines[1])
    assert re.match("not scanned +essays/9.pdf +The PDF is encrypted", lines[2])
    assert lines[4] == "3 documents: 1 partly AI, 1 inconclusive, 1 not scanned"
    assert lines[5].startswith("A flag is not proof")
