import json
import stat
import subprocess
import sys

import pytest
import torch
from typer.testing import CliRunner

from madeby.cli.watermark import app
from madeby.errors import UsageError
from madeby.watermark.check import WatermarkCheck
from madeby.watermark.generate import watermarking_config
from madeby.watermark.key import Key


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)


@pytest.fixture
def keygen(tmp_path, model_folder):
    def keygen(*options, name="new.key"):
        run("keygen", "--tokenizer", model_folder, "-o", tmp_path / name, *options)
        return tmp_path / name

    return keygen


def test_a_key_is_private_fresh_and_never_replaced(keygen):
    path = keygen()
    key = Key.load(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert (key.version, key.vocab_size, key.device) == (1, 1008, "cpu")
    assert key.watermark != Key.load(keygen(name="other.key")).watermark
    with pytest.raises(UsageError, match="exists"):
        keygen()
    assert Key.load(path) == key


def test_keygen_generate_detect(scheme, keygen):
    key = keygen("--scheme", scheme)
    written = run("generate", "-", "--key", key, "--min-tokens", 200, stdin="the value")
    result = run("detect", "-", "--key", key, "--json", stdin=written.stdout)
    report = json.loads(result.stdout)
    assert result.exit_code == 0
    assert report["verdict"] in ("ai", "mixed")
    assert report["false_alarm_rate"] < 0.00001
    assert report["spans"][0]["label"] == "ai"
    assert "Gemini" in report["evidence"][-1]["summary"]


def test_generate_says_when_its_mark_is_too_weak(keys):
    result = run("generate", "the", "--key", keys["lefthash"], "--max-tokens", 4, "--seed", 0)
    assert "too short or predictable" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["the", "--temperature", 0], "temperature"),
        (["the", "--temperature", "nan"], "temperature"),
        (["the", "--min-tokens", 300], "At least 300"),
        (["the", "--max-tokens", 5000], "holds 1,024 tokens"),
        ([" "], "empty"),
    ],
)
def test_generate_refuses(keys, options, message):
    with pytest.raises(UsageError, match=message):
        run("generate", "--key", keys["lefthash"], *options)


def test_a_key_for_another_vocabulary_does_not_mark(keygen, write):
    with pytest.raises(UsageError, match="2,000 tokens"):
        write(watermarking_config(keygen("--vocab-size", 2000)))


def test_detect_shows_the_passage_and_goes_on_after_a_bad_file(keys, marked, human_words, tmp_path):
    essay = tmp_path / "essay.txt"
    essay.write_text(" ".join([*human_words[:400], marked("synthid")]))
    result = run("detect", tmp_path / "missing.txt", essay, "--key", keys["synthid"])
    assert result.exit_code == 1
    assert "Not tested" in result.stdout
    assert "Part of this text carries the watermark of the key synthid.key" in result.stdout
    assert " ".join(marked("synthid").split()[20:40]) in result.stdout.replace("\n  | ", " ")
    assert "Claude's watermarks need their makers' secret keys" in result.stdout


def test_detect_needs_no_pytorch_and_prints_no_secret(keys, marked, configs):
    program = (
        "import sys; sys.modules.update(torch=None, transformers=None);"
        "from madeby.cli.watermark import app; app()"
    )
    arguments = ["detect", "-", "--json", "--key", keys["selfhash"]]
    output = subprocess.check_output(
        [sys.executable, "-c", program, *arguments], input=marked("selfhash"), text=True
    )
    assert json.loads(output)["verdict"] == "ai"
    shown = output + repr(Key.load(keys["selfhash"])) + repr(watermarking_config(keys["selfhash"]))
    assert str(configs["selfhash"].hashing_key) not in shown


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without CUDA")
def test_a_cuda_key_is_refused_with_the_reason(keygen):
    with pytest.raises(UsageError, match="made for CUDA"):
        WatermarkCheck([keygen("--device", "cuda")])


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"do_sample": True}, "no `watermarking_config`"),
        ([], "not a JSON object"),
        ({"watermarking_config": {"ngram_len": 1, "keys": [1]}}, "ngram_len"),
        ({"watermarking_config": {"greenlist_ratio": 1}}, "greenlist_ratio"),
        ({"watermarking_config": {"salt": 1}}, "salt"),
    ],
)
def test_settings_that_cannot_work_are_named(keygen, tmp_path, config, message):
    (tmp_path / "config.json").write_text(json.dumps(config), "utf-8-sig")
    with pytest.raises(UsageError, match=message):
        keygen("--from-transformers", tmp_path / "config.json")
    assert not (tmp_path / "new.key").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda key: key[:500], "damaged"),
        (lambda key: key.replace('"version": 1', '"version": 2'), "newer madeby: version"),
        (lambda key: key.replace("WordLevel", "Nonsense"), "tokenizer in bad.key is damaged"),
        (lambda key: "An essay.", "not a watermark key"),
    ],
)
def test_a_bad_key_is_explained(keys, tmp_path, damage, message):
    (tmp_path / "bad.key").write_text(damage(keys["lefthash"].read_text("utf-8")), "utf-8")
    with pytest.raises(UsageError, match=message):
        WatermarkCheck([tmp_path / "bad.key"])
