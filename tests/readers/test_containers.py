import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import AI_ESSAY
from writing_files import FORMS, as_docx, as_xlsx, zipped

from madeby.document import Item, Unreadable
from madeby.readers import read


def test_a_zip_from_a_mac_gives_its_documents_and_survives_a_bad_one():
    files = {
        "class/zoë.docx": as_docx("By Zoë."),
        "class/broken.pdf": b"%PDF-1.4 nothing",
        "class/.DS_Store": b"\0\1",
        "__MACOSX/class/._zoë.docx": b"\0\1",
        "../inner.zip": zipped({"a.txt": "Inside."}),
    }
    items = {item.name: item for item in read(zipped(files), name="c.zip")}
    assert items.pop("c.zip/class/zoë.docx").text == "By Zoë."
    assert items.pop("c.zip/../inner.zip/a.txt").text == "Inside."
    assert "damaged" in items.pop("c.zip/class/broken.pdf").error
    assert not items


def test_deep_nesting_is_refused():
    content = b"Words."
    for _ in range(5):
        content = zipped({"inner": content})
    (item,) = read(content, name="a.zip")
    assert "nested" in item.error


def test_a_bomb_is_refused_and_its_neighbour_read():
    bomb, neighbour = read(zipped({"a.txt": bytes(2**28 + 1), "b.txt": "Words."}), name="a.zip")
    assert "expands" in bomb.error
    assert neighbour.text == "Words."


def test_a_gzip_bomb_is_refused():
    (item,) = read(gzip.compress(b"a " * 2**20) * 200, name="a.txt.gz")
    assert "limit" in item.error


SOUND_FILES = {name: make(AI_ESSAY) for name, make in FORMS.items()} | {
    "a.xlsx": as_xlsx([["text"], [AI_ESSAY]]),
    "a.zip": zipped({"a.txt": AI_ESSAY, "b.csv": "text\nWords."}),
    "a.csv": b'id,text\n1,"Some, words."\n',
    "a.jsonl": b'{"id": 1, "text": "Words."}\n',
}


@pytest.mark.parametrize("name", SOUND_FILES)
@settings(max_examples=25)
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), st.binary(max_size=6))))
def test_damage_never_raises_or_loses_the_file(name, edits):
    content = bytearray(SOUND_FILES[name])
    for place, removed, added in edits:
        start = int(place * len(content))
        content[start : start + removed] = added
    items = list(read(bytes(content), name=name))
    assert items
    assert all(isinstance(item, Item) for item in items)
    assert all(item.error for item in items if isinstance(item, Unreadable))
