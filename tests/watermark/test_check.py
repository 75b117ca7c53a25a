import random
import textwrap

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from madeby.watermark.check import WatermarkCheck, marked_share
from madeby.watermark.keygen import make_key


def check(key, text):
    (evidence,) = WatermarkCheck([key]).check(text)
    return evidence


def test_finds_what_transformers_marked(scheme, keys, marked):
    evidence = check(keys[scheme], marked(scheme))
    assert (evidence.kind, evidence.leans, evidence.supports) == ("verified", "ai", "ai")
    assert evidence.false_alarm_rate == evidence.value < 1e-10
    assert marked_share(marked(scheme), evidence.locations) > 0.9


def test_finds_a_real_model_s_text_with_the_published_key(tmp_path):
    name = "distilbert/distilgpt2"
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    torch.manual_seed(0)
    ids = transformers.AutoModelForCausalLM.from_pretrained(name).generate(
        **tokenizer("The town council met on Tuesday", return_tensors="pt"),
        do_sample=True,
        min_new_tokens=80,
        max_new_tokens=80,
        watermarking_config=transformers.WatermarkingConfig(),
    )
    make_key({"scheme": "lefthash", "hashing_key": 15485863}, name).save(tmp_path / "key")
    evidence = check(tmp_path / "key", tokenizer.decode(ids[0]))
    assert evidence.kind == "verified"
    assert "anyone could have used it" in evidence.summary


def test_another_key_says_nothing_about_authorship(scheme, keys, marked):
    others = [path for name, path in keys.items() if name != scheme]
    for evidence in WatermarkCheck(others).check(marked(scheme)):
        assert (evidence.kind, evidence.leans, evidence.supports) == ("note", None, None)
        assert "not found with this key" in evidence.summary


@pytest.mark.parametrize("words_before", [600, 8100])
def test_locates_a_passage_inside_human_text(scheme, keys, marked, human_words, words_before):
    before = "🙂 " + " ".join(human_words[:words_before]) + " "
    text = before + marked(scheme) + " " + " ".join(human_words[-700:])
    evidence = check(keys[scheme], text)
    assert evidence.supports == "mixed"
    ((start, end),) = evidence.locations
    assert start == pytest.approx(len(before), abs=80)
    assert end == pytest.approx(len(before) + len(marked(scheme)), abs=80)


def test_human_text_is_not_marked_however_often_it_repeats(scheme, keys, human_words):
    assert check(keys[scheme], " ".join(human_words[:3000])).kind == "note"
    once, often = (check(keys[scheme], " ".join(human_words[:30] * n)) for n in (2, 100))
    assert often.kind == "note"
    assert often.details["trials"] == once.details["trials"]


def test_every_key_tried_raises_the_p_value(keys, marked):
    alone = check(keys["lefthash"], marked("lefthash"))
    among_three = WatermarkCheck(list(keys.values())).check(marked("lefthash"))[0]
    assert among_three.value / alone.value == pytest.approx(3)
    assert WatermarkCheck([keys["lefthash"]] * 2).check(marked("lefthash")) == [alone]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: textwrap.fill(text, 20).replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("e", "е").replace("a", "а"),
        lambda text: text.replace("t", "t\u200b"),
    ],
    ids=["wrapped", "no-break spaces", "look-alikes", "hidden characters"],
)
def test_saving_or_disguising_does_not_hide_the_mark(keys, marked, change):
    clean, text = check(keys["synthid"], marked("synthid")), change(marked("synthid"))
    evidence = check(keys["synthid"], text)
    assert evidence.supports == "ai"
    assert evidence.details["hits"] == clean.details["hits"]
    assert evidence.locations[-1][1] == pytest.approx(len(text), abs=20)


def test_survives_light_edits(scheme, keys, marked):
    words = marked(scheme).split()
    for place in random.Random(0).sample(range(len(words)), len(words) // 10):
        words[place] = "the"
    assert check(keys[scheme], " ".join(words)).kind == "verified"


def test_a_short_text_is_called_short(keys):
    assert "too short" in check(keys["lefthash"], "the value").summary


@given(text=st.text(st.characters(), max_size=200))
def test_any_text_gets_a_p_value(keys, text):
    for evidence in WatermarkCheck(list(keys.values())).check(text):
        assert evidence.kind == "note"
        assert 0 < evidence.value <= 1
        assert evidence.model_dump_json()
