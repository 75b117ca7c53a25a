import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from writing_files import as_xlsx

from madeby.document import Unreadable
from madeby.readers import read

ROWS = [["1", 'She said "yes", then left;\nit was très tard.'], ["2", "A café, a crêpe, déjà vu."]]


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def found(content, name, **columns):
    return [
        [item.name, getattr(item, "text", None)] for item in read(content, name=name, **columns)
    ]


PLAIN = [["id", "text"], *ROWS]
UNTIDY = [["Class of 2021"], [], [" ID", "Text "], ROWS[0], ["", ""], ROWS[1], []]
JSON_LINES = "".join(json.dumps({"id": int(key), "text": text}) + "\n\n" for key, text in ROWS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", as_csv(PLAIN).encode()),
        ("a.csv", as_csv(UNTIDY, delimiter=";").encode("cp1252")),
        ("a.CSV", ("sep=;\r\n" + as_csv(PLAIN, delimiter=";")).encode("utf-8-sig")),
        ("a.tsv", as_csv(PLAIN, delimiter="\t").encode("utf-16")),
        ("-", as_csv(PLAIN).encode()),
        ("a.csv.gz", gzip.compress(as_csv(PLAIN).encode(), mtime=0)),
        ("a.jsonl", JSON_LINES.encode()),
        ("a.json", json.dumps([{"id": key, "text": text} for key, text in ROWS]).encode()),
        ("a.jsonl", json.dumps([{"id": k, "text": text} for k, text in ROWS], indent=1).encode()),
        ("a.xlsx", as_xlsx(UNTIDY)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_tables_as_people_save_them(name, content):
    assert found(content, name) == ROWS


def test_other_columns_can_be_named():
    content = as_csv([["Pupil", "Essay"], *ROWS]).encode()
    assert found(content, "a.csv", text_column="essay", id_column="PUPIL") == ROWS
    (failure,) = read(content, name="a.csv")
    assert "'Essay'" in failure.error
    assert "--text-column" in failure.error


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", b'id,text\n1,First.\n2,"Never closed.\n3,Third.\n'),
        ("a.csv", b"id,text\n1,First.\n2,\n3,Third.\n"),
        ("a.jsonl", b'{"text": "First."}\n{broken\n{"text": "Third."}\n'),
        ("a.jsonl", b'{"text": "First."}\n' + b"[" * 100_000 + b'\n{"text": "Third."}\n'),
    ],
    ids=["quote", "empty", "syntax", "nesting"],
)
def test_a_bad_row_fails_alone(name, content):
    assert [text for _, text in found(content, name)] == ["First.", None, "Third."]


def test_a_table_is_streamed():
    stream = io.BytesIO(b"id,text\n" + b"1,Some words here.\n" * 500_000)
    assert not isinstance(next(read(stream, name="a.csv")), Unreadable)
    assert stream.tell() < 2**18


@given(
    st.lists(st.text('ab é,;"\n\t', min_size=1).map("x{}x".format), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_cell_survives(texts, delimiter):
    content = as_csv([["id", "text"], *enumerate(texts)], delimiter=delimiter).encode()
    assert [text for _, text in found(content, "a.csv")] == texts
