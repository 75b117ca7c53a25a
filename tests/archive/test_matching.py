import textwrap
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from madeby.archive.check import ArchiveCheck
from madeby.archive.fingerprints import Words, fingerprints
from madeby.archive.store import Archive, Entry


def matches(archive, text, *entries):
    list(archive.add(entries))
    return ArchiveCheck(archive.folder).check(text)


def quoted(text, match):
    return [text[start:end] for start, end in match.locations]


def test_a_copied_passage_is_located_and_its_source_named(archive, prose):
    passage = " ".join(prose(1).split()[50:90])
    text = f"😀 ﬁne… {prose(2)} {passage} {prose(3)}"
    source = Entry("old.txt", prose(1), "2019-03", "https://example.org/old")
    (match,) = matches(archive, text, source, Entry("other.txt", prose(4)))
    assert quoted(text, match) == [passage]
    assert (match.kind, match.leans, match.supports) == ("note", "human", None)
    assert "old.txt (https://example.org/old), dated 2019-03" in match.summary


@pytest.mark.parametrize(
    ("date", "leans"),
    [("2022-10-31", "human"), ("2021", "human"), ("2022-11", None), ("2022", None), (None, None)],
)
def test_only_a_source_from_before_chatbots_leans_human(archive, prose, date, leans):
    assert matches(archive, prose(1), Entry("a", prose(1), date))[0].leans == leans


@pytest.fixture(scope="module")
def book(tmp_path_factory, prose):
    archive = Archive(tmp_path_factory.mktemp("book"), create=True)
    list(archive.add([Entry("book", prose(1, 1500))]))
    return ArchiveCheck(archive.folder), prose(1, 1500).split()


@given(
    first=st.integers(0, 1460),
    edits=st.dictionaries(
        st.integers(0, 39), st.sampled_from(["", "zebra", "{} zebra"]), max_size=2
    ),
)
def test_any_40_words_are_found_through_any_two_edits(book, prose, first, edits):
    check, words = book
    passage = [edits.get(i, "{}").format(word) for i, word in enumerate(words[first : first + 40])]
    (match,) = check.check(f"{prose(2)} {' '.join(passage)} {prose(3)}")
    assert match.details["words"] >= 36


def test_a_long_copy_is_one_passage(book):
    check, words = book
    text = " ".join(words)
    assert quoted(text, *check.check(text)) == [text]


@pytest.mark.parametrize(
    "disguise",
    [
        str.upper,
        lambda text: textwrap.fill(text, 30).replace("\n", "\r\n"),
        lambda text: text.replace("e", "е").replace("o", "ο"),
        lambda text: text.replace("t", "t\u200b").replace(" ", "\xa0"),
        lambda text: text.replace("tio", "-\ntio").replace("fi", "ﬁ"),
        lambda text: " ".join(f"“**{word}**”," for word in text.split()),
    ],
)
def test_formatting_and_disguise_change_nothing(archive, prose, disguise):
    (match,) = matches(archive, disguise(prose(1)), Entry("a", prose(1)))
    assert match.details["words"] == 120


def test_new_words_between_old_ones_are_not_cleared(archive, prose):
    old = prose(1).split()
    halves = [" ".join(old[:60]), " ".join(old[60:])]
    text = f" {prose(2, 7)} ".join(halves)
    assert quoted(text, *matches(archive, text, Entry("a", prose(1), "2001"))) == halves


def test_stock_phrases_counting_and_repetition_have_no_source(archive, prose):
    for shared in prose(5, 25), " ".join(map(str, range(200))), "all work and no play " * 40:
        source = Entry(shared[:9], f"{prose(1)} {shared} {prose(2)}")
        assert matches(archive, f"{prose(3)} {shared} {prose(4)}", source) == []


def test_chinese_is_matched_by_character(archive):
    text = "".join(chr(0x4E00 + 7 * i) for i in range(100))
    assert quoted(text, *matches(archive, text, Entry("a", text[20:70]))) == [text[20:70]]


def test_an_old_source_is_found_behind_many_recent_copies(archive, prose):
    copies = [Entry(f"copy{i}", f"{prose(1)} {prose(100 + i)}") for i in range(100)]
    assert len(matches(archive, prose(1), *copies, Entry("original", prose(1)))) == 5
    first, *others = matches(archive, prose(1), Entry("original", prose(1), "1999"))
    assert (first.details["source"], first.leans) == ("original", "human")
    assert [match.leans for match in others] == [None] * 4


def test_every_source_of_a_patchwork_is_named(archive, prose):
    sources = [Entry(f"s{i}", prose(i, 50)) for i in range(20)]
    found = matches(archive, " ".join(source.text for source in sources), *sources)
    assert {match.details["source"] for match in found} == {source.name for source in sources}


def test_repetition_costs_no_quadratic_time(archive, prose):
    refrain = f"{prose(1, 20)} "
    list(archive.add([Entry("a", refrain * 500)]))

    def seconds(repeats):
        started = time.process_time()
        assert matches(archive, refrain * repeats)
        return time.process_time() - started

    assert seconds(800) < 25 * seconds(100)


def test_threads_share_a_check_that_sees_later_additions(archive, prose):
    check = ArchiveCheck(archive.folder).check
    assert check(prose(0)) == []

    def add_and_find(seed):
        list(archive.add([Entry(str(seed), prose(seed))]))
        return check(prose(seed))[0].details["source"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add_and_find, range(8))) == list("01234567")


@given(st.text(st.characters() | st.sampled_from(" -\n'ß")))
def test_every_word_lies_inside_the_text(text):
    words = Words(text)
    for word in range(len(words)):
        start, end = words.locate(word, word)
        assert 0 <= start < end <= len(text)


def test_the_stored_format_does_not_drift():
    assert Words("Don’t STOP, co-\nop!").spellings == [b"dont", b"stop", b"coop"]
    assert Words("a").ids == [0xE8B7BE43]
    assert fingerprints(np.arange(15, dtype=np.uint32)).tolist() == [16825815235652, 22567509642400]
