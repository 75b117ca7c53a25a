import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from madeby.render.csv import COLUMNS, csv_lines


def rows(*reports):
    return list(csv.DictReader(csv_lines(reports)))


def test_values_are_those_of_the_report(essay):
    (row,) = rows(essay.model_copy(update={"probability": 0.123456789}))
    assert row["name"] == "essays/libraries.docx"
    assert (row["verdict"], row["probability"], row["error"]) == ("mixed", "0.123456789", "")


def test_a_failed_input_has_an_error_and_no_verdict(failed):
    (row,) = rows(failed)
    assert (row["verdict"], row["error"]) == ("", "The PDF is encrypted.")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "＝1"])
def test_a_name_is_never_a_formula(filled_with, name):
    assert rows(filled_with(name))[0]["name"].startswith("'")


def test_nor_is_it_where_semicolons_separate_cells(filled_with):
    assert rows(filled_with("a;=1+1"))[0]["name"] == "a;'=1+1"


@given(st.text())
def test_a_report_is_always_one_line(filled_with, text):
    _, line = csv_lines([filled_with(text)])
    assert len(line.splitlines()) == 1
    assert len(next(csv.reader([line]))) == len(COLUMNS)
