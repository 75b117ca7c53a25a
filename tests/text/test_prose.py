import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import AI_ESSAY, human_text

from madeby.text.disguise import Disguise
from madeby.text.eligibility import select
from madeby.text.prose import read_prose

TEXT = 'He said "it\'s fine" - and left. ' + AI_ESSAY
QUOTATION = "Borrowed words go on and on in this place. " * 6


@pytest.mark.parametrize(
    "changed",
    [
        textwrap.fill(TEXT, 50),
        TEXT.replace(". ", ".  ").replace("\n", "\r\n"),
        TEXT.replace(" ", "\u00a0"),
        TEXT.replace('"it\'s fine" - ', "“it’s fine”—"),
        TEXT.replace("libraries", "**libraries**").replace("In conclusion", "## In conclusion"),
        TEXT.replace("o", "о").replace("a", "а").replace("e", "е"),
        "\u200b".join(TEXT),
        TEXT.replace("fi", "ﬁ"),
    ],
    ids=["wrapped", "spaced", "nbsp", "curly", "markdown", "look-alikes", "hidden", "ligatures"],
)
def test_typography_does_not_reach_the_model(changed):
    assert read_prose(changed).text == read_prose(TEXT).text


def test_disguises_are_counted():
    found = Disguise.find("The lіbrary is о\u200bpen to\u200b all.")
    assert (found.look_alike_words, found.hidden_characters) == (2, 1)


@pytest.mark.parametrize(
    "text", ["A ﬁne oﬃce.", "Us 👩‍👩‍👧 and ❤️ and 1️⃣.", "He wrote «мир и согласие».", "TNFα, λόγος."]
)
def test_ordinary_writing_is_no_disguise(text):
    assert Disguise.find(text) == Disguise()


@pytest.mark.parametrize(
    "foreign",
    [
        "```python\nfor word in text:\n    print(word)\n```",
        f"“{QUOTATION.strip()}”",
        f"> {QUOTATION}",
        "References\n\nAuthor, A. (2001). A title. Journal, 3, 1-9.\nOther, B. (1999). A book.",
    ],
)
def test_code_quotations_and_references_are_skipped(foreign):
    prose = read_prose(f"{AI_ESSAY}\n\n{foreign}")
    assert prose.text == read_prose(AI_ESSAY).text
    assert prose.skipped


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Just a few words.", "Too short"),
        ("This one line is all that there is. " * 40, "repeats"),
        (" ".join(f"{n * 37 % 1000}.{n}" for n in range(300)), "numbers"),
        ("\n".join(f"value_{n} = compute({n}, scale);" for n in range(60)), "code"),
        ("Die Bibliothek unserer Stadt bleibt während des Sommers geschlossen. " * 12, "English"),
        ("图书馆在夏天关闭，因为屋顶需要修理。学生们可以在学校里借书。" * 20, "English"),
        (f"{human_text(1)}\n\n" + f"> {QUOTATION}\n\n" * 8, "quotations"),
    ],
    ids=lambda value: value[:10],
)
def test_what_cannot_be_judged_says_why(text, reason):
    assert reason in select(read_prose(text)).obstacle


@given(st.text() | st.text("ab .!\n\"'(*#>—\u200bаＡ"))
def test_sentences_point_into_the_text_in_order(text):
    prose = read_prose(text)
    assert all(0 <= s.start <= s.end <= len(text) and s.text for s in prose.sentences)
    assert all(a.end <= b.start for a, b in pairwise(prose.sentences))
    assert (select(prose).obstacle is None) == bool(select(prose).sentences)
