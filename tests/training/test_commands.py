"""`train`, `calibrate` and `eval`, on data made here."""

import json
import re

import numpy as np
import pytest
from samples import AI_ESSAY, EXAMPLES, human_paragraphs, madeby, photograph, spoken

import madeby as library
from madeby.settings import Settings
from madeby.speech.decode import decode, encode

WRITING = EXAMPLES.parents[1] / "data" / "writing"


@pytest.fixture(autouse=True)
def _own_features(tmp_path, monkeypatch):
    """A cache that has the converted models, and no features."""
    (cache := tmp_path / "cache").mkdir()
    for graph in Settings.load().cache.glob("*.onnx"):
        (cache / graph.name).symlink_to(graph)
    monkeypatch.setenv("MADEBY_CACHE", str(cache))


def write_table(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def ai_texts(count):
    lines = (WRITING / "mirrors-essays.jsonl").read_text(encoding="utf-8").splitlines()
    return [" ".join(json.loads(line)["text"].split()[:80]) for line in lines[:count]]


def test_train_learns_resumes_and_has_its_own_calibration(tmp_path):
    # With the labels swapped, only training can make the model agree with them.
    rows = [{"text": text, "Label": "Human"} for text in ai_texts(40)]
    rows += [{"text": text, "Label": "AI"} for text in human_paragraphs()[:30]]
    table, model = write_table(tmp_path / "own.jsonl", rows), tmp_path / "model"
    assert "Computing features" in madeby("train", table, "-o", model).stderr
    assert "Computing features" not in madeby("train", table, "-o", model).stderr
    unseen = human_paragraphs()[40], ai_texts(50)[-1]
    tuned = [library.scan_text(text, model=model) for text in unseen]
    assert tuned[0].models == {"text": "v1+model"}
    scores = [
        [next(e.value for e in r.evidence if e.signal == "classifier") for r in reports]
        for reports in (tuned, map(library.scan_text, unseen))
    ]
    assert np.diff(scores[0]) < np.diff(scores[1]) - 3
    with pytest.raises(library.UsageError, match="another model"):
        library.Scanner(calibration=model / "calibration.json")


def test_calibrate_raises_the_bar_for_writers_who_score_high(tmp_path):
    texts = [f"{AI_ESSAY[:600]}. This is copy {number}." for number in range(31)]
    table = write_table(tmp_path / "old.jsonl", [{"text": text} for text in texts])
    done = madeby("calibrate", table, "-o", tmp_path / "own.json")
    before, now = map(int, re.search(r"before: (\d+). Now: (\d+)", done.stdout).groups())
    assert (before, now) == (31, 0)
    assert not library.scan_text(texts[0], calibration=tmp_path / "own.json").accuses
    assert madeby("calibrate", table, "-o", table).returncode == 2


def test_too_little_data_is_refused(tmp_path):
    table = write_table(tmp_path / "own.jsonl", [{"text": AI_ESSAY, "label": "robot"}])
    done = madeby("train", table, "-o", tmp_path / "model")
    assert done.returncode == 2
    assert "'robot'" in done.stderr


def test_eval_gives_figures_by_source(tmp_path):
    human = "\n\n".join(human_paragraphs()[:4])
    rows = [
        {"text": AI_ESSAY, "label": "ai", "source": "essays"},
        {"text": "Too short.", "label": "ai", "source": "notes"},
        {"text": human, "label": "human", "source": "help"},
        {"text": f"{AI_ESSAY} {human}", "label": "mixed", "spans": [[0, len(AI_ESSAY)]]},
    ]
    table = write_table(tmp_path / "labelled.jsonl", rows)
    summary = json.loads(madeby("eval", table, "--json").stdout)
    groups = {(row["group"], row["label"]): row for row in summary["groups"]}
    assert summary["ranking"]["madeby"]["auroc"][0] == 0.5
    assert groups["essays", "ai"]["accused"] == pytest.approx([1, 0.207, 1], abs=0.001)
    assert groups["all", "mixed"]["span_f1"] > 0.8
    assert "50.0% (9.5-90.5)" in madeby("eval", table).stdout


def pictures(folder, label, count):
    for n in range(count):
        source = photograph("flower.jpg" if label == "ai" else "china.jpg")
        source.crop((120 + 4 * n, 100, 320 + 4 * n, 300)).save(folder / label / f"{n}.jpg")


def recordings(folder, label, count):
    speech = decode(spoken()).samples[:32_000]
    for n in range(count):
        hiss = np.random.default_rng(n).normal(0, 500 if label == "ai" else 2, len(speech))
        sound = (speech // 2 + hiss).astype(np.int16)
        (folder / label / f"{n}.flac").write_bytes(encode(sound, "flac", "flac", 16_000, 0))


@pytest.mark.parametrize("make", [pictures, recordings])
def test_the_commands_work_for_pictures_and_speech(tmp_path, make):
    data, model = tmp_path / "data", tmp_path / "model"
    for label, count in (("real", 31), ("ai", 12)):
        (data / label).mkdir(parents=True)
        make(data, label, count)
    assert madeby("train", data, "-o", model).returncode == 0
    own = ["--model", model, "--calibration", tmp_path / "own.json"]
    assert madeby("calibrate", data / "real", *own[:2], "-o", own[-1]).returncode == 0
    summary = json.loads(madeby("eval", data, "--json", *own).stdout)
    assert summary["ranking"]["madeby"]["auroc"][0] > 0.95
