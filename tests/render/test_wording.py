import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from madeby.render import wording
from madeby.report import Evidence


def changed(report, **changes):
    return report.model_copy(update=changes)


def test_the_false_alarm_rate_comes_first(essay):
    assert [figure[:2] for figure in wording.figures(essay)] == [
        ("False alarms", "about 1 in 500"),
        ("Chance of AI", "97%"),
        ("Share of AI", "41%"),
    ]


@given(st.floats(1e-9, 0.25))
def test_a_false_alarm_never_sounds_rarer_than_it_is(rate):
    among = int(re.sub(r"\D", "", wording.frequency(rate).split(" in ")[1]))
    assert 0.8 / rate <= among <= 1.0001 / rate


@pytest.mark.parametrize(("share", "words"), [(0, "under 1%"), (0.5, "50%"), (1, "over 99%")])
def test_no_percentage_claims_certainty(share, words):
    assert wording.percent(share) == words


def test_a_share_under_the_reliable_one_is_not_quoted(essay):
    assert wording.share(changed(essay, ai_share=0.07)) == "too small to measure"


def test_an_inconclusive_report_shows_no_figure_that_accuses(unclear):
    assert [figure.label for figure in wording.figures(unclear)] == ["How usual"]


def test_an_overruled_probability_is_not_shown(picture):
    assert wording.chance(changed(picture, probability=0.03)) == ""
    assert wording.chance(changed(picture, probability=0.03, verdict="human")) == "3%"


def test_a_watermark_is_compared_with_unmarked_text(essay):
    mark = Evidence(signal="watermark", kind="verified", summary="", false_alarm_rate=1e-30)
    rate = wording.figures(changed(essay, evidence=[mark], false_alarm_rate=1e-30))[0]
    assert rate.value == "under 1 in a billion"
    assert rate.meaning.startswith("texts without the watermark")
