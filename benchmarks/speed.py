"""Time every feature through every interface, beside the RoBERTa detector.

    python benchmarks/speed.py DATA [features] [peer] [start] [memory]

DATA holds `text/test` and `speech/test.tar`. Needs the `train` and `generate` extras.
"""

import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from harness import MADEBY, essays, peak_megabytes, run, seconds, server, write_table
from PIL import Image
from sklearn.datasets import load_sample_image

from madeby import Scanner
from madeby.parallel import thread_count
from madeby.speech.decode import decode, encode
from madeby.speech.sound import RATE

PEER = "openai-community/roberta-base-openai-detector"
PEER_FROM_COLD = (
    "import sys; from transformers import pipeline; "
    f"pipeline('text-classification', '{PEER}')(open(sys.argv[1]).read(), truncation=True)"
)
BATCH_TEXTS = 120


def write_text(data: Path, work: Path, words: int) -> Path:
    (path := work / f"{words} words.txt").write_text(
        " ".join(" ".join(essays(data, 40)).split()[:words]), encoding="utf-8"
    )
    return path


def write_picture(work: Path, side: int) -> Path:
    picture = Image.fromarray(load_sample_image("china.jpg")).resize((side, side))
    picture.save(path := work / f"{side} px.jpg", quality=90)
    return path


def write_recording(data: Path, work: Path, length: int) -> Path:
    with tarfile.open(data / "speech/test.tar") as clips:
        members = [member for member in clips if member.isfile()][:60]
        sound = np.concatenate([decode(clips.extractfile(m).read()).samples for m in members])
    content = encode(np.resize(sound, length * RATE), "wav", "pcm_s16le", RATE, 0)
    (path := work / f"{length} s.wav").write_bytes(content)
    return path


def features(data: Path, work: Path) -> None:
    key, archive = work / "key.json", work / "archive"
    run(*MADEBY, "watermark", "keygen", "--tokenizer", "distilbert/distilgpt2", "-o", key)
    sources = write_table(work / "sources.jsonl", essays(data, 1000))
    run(*MADEBY, "archive", "add", sources, "--archive", archive)
    texts = [write_text(data, work, words) for words in (80, 500, 5000)]
    # The inputs, then the options of the library, the command and the API.
    cases = {
        "text": (texts, {}, [], {}),
        "explain": (texts, {"explain": True}, ["--explain"], {"explain": True}),
        "watermark": (texts, {"keys": key}, ["--key", key], {"watermarks": True}),
        "archive": (texts, {"archive": archive}, ["--archive", archive], {"archive": True}),
        "picture": ([write_picture(work, side) for side in (320, 1024, 3240)], {}, [], {}),
        "speech": ([write_recording(data, work, length) for length in (4, 30, 300)], {}, [], {}),
    }
    print(
        "| Feature | Input | Library | Command, from cold | HTTP |\n| --- | --- | --- | --- | --- |"
    )
    with server(work, "--key", key, "--archive", archive) as (client, _):

        def post(path: Path, options: dict) -> None:
            upload = {"file": (path.name, path.read_bytes())}
            client.post("/v1/scans", files=upload, params=options).raise_for_status()

        for feature, (paths, options, flags, query) in cases.items():
            scanner = Scanner(**options)
            scanner.scan(paths[0])
            post(paths[0], query)
            for path in paths:
                times = (
                    seconds(partial(scanner.scan, path)),
                    seconds(partial(run, *MADEBY, "scan", "--json", *flags, path)),
                    seconds(partial(post, path, query)),
                )
                cells = " | ".join(f"{time:.2f} s" for time in times)
                print(f"| {feature} | {path.stem} | {cells} |", flush=True)


def peer(data: Path, work: Path) -> None:
    """Our start-up counts; the peer's loading does not."""
    import torch
    from transformers import pipeline

    texts = essays(data, BATCH_TEXTS)
    words = sum(len(text.split()) for text in texts)
    ours = seconds(partial(run, *MADEBY, "scan", "--json", write_table(work / "a.jsonl", texts)))
    torch.set_num_threads(thread_count())
    detector = partial(pipeline("text-classification", PEER), truncation=True)
    detector(texts[0])
    theirs = seconds(partial(detector, sorted(texts, key=len), batch_size=4))
    print(f"Words a second: {words / ours:.0f} against {words / theirs:.0f}, {theirs / ours:.2f}x")


def start(data: Path, work: Path) -> None:
    essay = write_text(data, work, 350)
    bare = seconds(partial(run, sys.executable, "-c", "pass"), 10)
    usage = seconds(partial(run, *MADEBY, "--help"), 10)
    print(f"--help: {usage:.3f} s against {bare:.3f} s for Python, {usage / bare:.1f}x")
    ours = seconds(partial(run, *MADEBY, "scan", "--json", essay), 3)
    theirs = seconds(partial(run, sys.executable, "-c", PEER_FROM_COLD, essay), 2)
    print(f"One essay from cold: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f}x")


def memory(data: Path, work: Path) -> None:
    """Most rows are too short to score, so that a large table takes little time."""
    texts = essays(data, 20)
    for rows in (5_000, 50_000):
        filler = [f"{number} {texts[number % 20][:150]}" for number in range(rows)]
        table = write_table(work / "large.jsonl", texts + filler)
        print(f"{rows:,} rows: {peak_megabytes(*MADEBY, 'scan', '--json', table):.0f} MB")
    hour = write_recording(data, work, 3600)
    print(f"One hour of speech: {peak_megabytes(*MADEBY, 'scan', '--json', hour):.0f} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (features, peer, start, memory)}
    for name in sys.argv[2:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(sys.argv[1]), Path(folder))
