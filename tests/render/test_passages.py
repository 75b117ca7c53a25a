from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from madeby.render.passages import stretches
from madeby.report import Evidence, Report, Span


def test_each_sentence_is_a_stretch_with_its_passage_s_tone(essay):
    worded = [stretch for stretch in stretches(essay) if stretch.text.strip()]
    assert [stretch.text for stretch in worded] == [
        essay.text[sentence.start : sentence.end] for sentence in essay.sentences
    ]
    assert [stretch.tone for stretch in worded] == [s.label for s in essay.sentences]


def test_no_passage_reads_as_ai_unless_the_verdict_does(unclear):
    tones = {stretch.tone for stretch in stretches(unclear)}
    assert "ai" not in tones
    assert "leans" in tones


@given(st.text(min_size=1), st.lists(st.integers(0, 40), unique=True), st.data())
def test_stretches_lose_and_repeat_nothing(text, edges, data):
    spans = [Span(start=start, end=end, label="ai") for start, end in pairwise(sorted(edges))]
    places = data.draw(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40))))
    found = Evidence(signal="x", kind="note", summary="", locations=places)
    report = Report(name="", verdict="ai", reason="", text=text, spans=spans[::2], evidence=[found])
    assert "".join(stretch.text for stretch in stretches(report)) == text
