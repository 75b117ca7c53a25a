import math
import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import AI_ESSAY, AI_LETTER, human_text
from writing_files import FORMS

import madeby
from madeby.archive.store import Archive, Entry
from madeby.training.text.augment import add_typos


@pytest.fixture(scope="module")
def essay():
    return madeby.scan_text(AI_ESSAY)


def signals(report):
    return {item.signal: item for item in report.evidence}


def test_an_ai_essay_is_accused_with_its_false_alarm_rate(essay):
    assert essay.verdict == "ai"
    assert essay.probability > 0.95
    assert 0 < essay.false_alarm_rate <= 0.002
    assert essay.ai_share > 0.9
    assert "Gemini's and Claude's" in signals(essay)["vendor_watermarks"].summary


def test_human_texts_are_not_accused():
    texts = [madeby.Document.from_text(human_text(2, 2 * n), str(n)) for n in range(12)]
    verdicts = [report.verdict for report in madeby.Scanner().scan_many(texts)]
    assert set(verdicts) <= {"human", "inconclusive"}
    assert verdicts.count("human") >= 6


@pytest.mark.parametrize("name", FORMS)
def test_an_essay_scores_the_same_in_every_form(essay, name):
    report = madeby.scan(FORMS[name](AI_ESSAY), name=name)
    assert (report.verdict, report.probability) == (essay.verdict, essay.probability)


def test_contributions_add_up_to_the_log_odds(essay):
    total = sum(item.contribution or 0 for item in essay.evidence)
    assert total == pytest.approx(math.log(essay.probability / (1 - essay.probability)), abs=1e-3)


def test_explain_adds_statistics_and_changes_nothing(essay):
    explained = madeby.scan_text(AI_ESSAY, explain=True)
    assert (explained.probability, explained.spans) == (essay.probability, essay.spans)
    added = signals(explained).keys() - signals(essay).keys()
    assert added == {"perplexity", "surprise_burstiness", "curvature", "binoculars"}
    assert 3 < signals(explained)["perplexity"].value < 40
    assert all(0 <= signals(explained)[name].human_percentile <= 100 for name in added)


def test_stock_phrases_are_located_in_the_users_text():
    report = madeby.scan_text(text := AI_ESSAY + AI_LETTER)
    stock = signals(report)["stock_phrases"]
    assert text[slice(*stock.locations[0])].lower() == stock.details["phrases"][0]


def test_an_ai_passage_deep_in_a_long_text_is_found():
    before = "😀 " + human_text(14) + "\n\n"
    report = madeby.scan_text(before + AI_ESSAY + "\n\n" + human_text(4, 20))
    assert report.verdict == "mixed"
    longest = max((s for s in report.spans if s.label == "ai"), key=lambda s: s.end - s.start)
    assert longest.start == pytest.approx(len(before), abs=350)
    assert longest.end == pytest.approx(len(before + AI_ESSAY), abs=350)
    assert "too small to measure" in report.reason


def test_a_disguise_is_undone_and_noted(essay):
    report = madeby.scan_text(AI_ESSAY.replace("e", "е").replace(" the", " \u200bthe"))
    assert report.probability == essay.probability
    assert signals(report)["disguise"].kind == "note"
    assert "disguise" not in signals(essay)


def test_typos_do_not_hide_ai():
    assert madeby.scan_text(add_typos(AI_ESSAY, 0.05, random.Random(0))).accuses


def test_a_short_text_is_inconclusive_without_a_score():
    report = madeby.scan_text("Delve into this rich tapestry.")
    assert (report.verdict, report.probability, report.error) == ("inconclusive", None, None)


def test_a_rate_that_the_data_cannot_support_accuses_nobody():
    report = madeby.scan_text(AI_ESSAY, false_alarm_rate=1e-7)
    assert report.verdict == "inconclusive"
    assert "lowest" in report.reason


def test_too_many_words_are_refused():
    assert "200,000 words" in madeby.scan_text("a " * 200_001).error


def test_a_batch_gives_each_text_its_own_result(essay):
    texts = [human_text(), AI_ESSAY, "", AI_LETTER]
    reports = madeby.Scanner().scan_many(madeby.Document.from_text(t, "text") for t in texts)
    assert list(reports)[1] == essay


@pytest.mark.parametrize(("date", "accused"), [("2019", False), ("2024", True), (None, True)])
def test_only_a_source_from_before_chatbots_clears_a_passage(tmp_path, date, accused):
    list(Archive(tmp_path, create=True).add([Entry("old.txt", AI_ESSAY, date)]))
    report = madeby.scan_text(AI_ESSAY, archive=tmp_path)
    assert report.accuses == accused
    assert "old.txt" in signals(report)["archive_match"].summary


@settings(max_examples=15)
@given(st.lists(st.sampled_from(AI_ESSAY.split(". ")) | st.text(max_size=30), max_size=9))
def test_any_text_gives_ordered_spans(parts):
    report = madeby.scan_text(text := ". ".join(parts))
    assert all(0 <= span.start <= span.end <= len(text) for span in report.spans)
    assert all(a.end <= b.start for a, b in pairwise(report.spans))
    assert madeby.Report.model_validate_json(report.model_dump_json()) == report
