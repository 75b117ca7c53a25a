import pytest
from hypothesis import given
from hypothesis import strategies as st

from madeby.archive.dates import parse_date
from madeby.errors import InputError


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" 2019 ", "2019"),
        ("2019.0", "2019"),
        ("2019-03", "2019-03"),
        ("March 2019", "2019-03"),
        ("2019-03-05", "2019-03-05"),
        ("20190305", "2019-03-05"),
        ("2019/3/5", "2019-03-05"),
        ("5 Mar 2019", "2019-03-05"),
        ("25.03.2019", "2019-03-25"),
        ("3/25/2019", "2019-03-25"),
        ("2019-03-05T10:00:00Z", "2019-03-05"),
        ("Tue, 05 Mar 2019 10:00:00 +0100", "2019-03-05"),
        ("2020-02", "2020-02"),
    ],
)
def test_dates_as_people_write_them(typed, meant):
    assert parse_date(typed) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("11/10/2022", "day first or month first"),
        ("2999", "future"),
        *(
            (typed, "not a date")
            for typed in ["", "soon", "3/5/19", "43831", "2019-13-01", "2019-02-30", "9" * 5000]
        ),
        *((span, "not a date") for span in ["2019-2024", "2021-23", "2022/23", "1551780000"]),
    ],
    ids=lambda value: value[:20],
)
def test_doubtful_dates_are_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_date(typed)


@given(st.lists(st.sampled_from([*"0129-/:., T+", "2019", "May", "pm", "inf", "²"])).map("".join))
def test_any_text_gives_a_stable_date_or_a_message(typed):
    try:
        date = parse_date(typed)
    except InputError:
        return
    assert parse_date(date) == date
