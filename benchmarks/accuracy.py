"""Accuracy on test sources, by default verdicts.

python benchmarks/accuracy.py text DATA/text
python benchmarks/accuracy.py image FOLDER     (real/ and ai/, as a social site would save them)
python benchmarks/accuracy.py speech FOLDER    (real/ and ai/)
"""

import io
import json
import lzma
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from madeby import Document, Scanner
from madeby.cli.evaluate import as_tables
from madeby.document import Picture, Recording
from madeby.parallel import ordered_map
from madeby.speech.decode import decode, encode
from madeby.speech.sound import RATE
from madeby.training.evaluation import Outcome, summarise
from madeby.training.labelled import Labelled, read_labelled
from madeby.training.speech.wear import through
from madeby.training.text.augment import add_typos

HUMAN_TEXTS = 3000
SLICE_TEXTS = 150
LONG_DOCUMENTS, LONG_WORDS = 100, 5000
LONG_RECORDINGS, LONG_SECONDS, INSERTED_SECONDS = 20, 600, 15
SLICES = {
    "slop_index": lambda r: r["label"] == "ai" and len(r["text"].split()) >= 80,
    "greece_survey": lambda r: r["label"] == "ai",
    "mazur_persuasion": lambda r: r["label"] == "ai",
    "workplace_emails": lambda r: r["label"] == "ai",
    "simple_english": lambda r: r["label"] == "ai",
    "hart_humanized": lambda r: r.get("attack") == "humanizer",
    "infill_test": lambda r: r["label"] == "mixed",
    "semeval_boundary": lambda r: r["label"] == "mixed",
    "apt_eval": lambda r: r.get("detail") in ("extreme_minor", "minor"),
    "liang_bias": lambda r: r["label"] == "polished" and r.get("writer") == "esl",
}


def measure(title: str, entries: Iterable[Labelled], *columns: str) -> list[Outcome]:
    plain, with_sentences = Scanner(), Scanner(include_text=True)

    def judge(entry: Labelled) -> Outcome:
        scanner = with_sentences if isinstance(entry.item, Document) else plain
        return Outcome.of(entry, scanner.scan_item(entry.item), columns)

    outcomes = list(ordered_map(judge, entries))
    print(f"\n## {title}\n\n{as_tables(summarise(outcomes))}", flush=True)
    return outcomes


def texts(rows: Iterable[dict]) -> Iterator[Labelled]:
    return (Labelled(Document.from_text(row["text"], row["id"]), row["label"], row) for row in rows)


def text(data: Path) -> None:
    rng, sources = random.Random(0), defaultdict(list)
    for path in sorted((data / "test").glob("*.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            rows = [row for row in map(json.loads, lines) if row["lang"] == "en"]
        sources[path.name.partition(".")[0]] = rng.sample(rows, len(rows))

    core = list(map(json.loads, (data / "test-core.jsonl").read_text("utf-8").splitlines()))
    plain = [row for row in core if row["slice"] == "ai"]
    outcomes = measure("test-core", texts(core), "slice")
    caught = [r for r, o in zip(core, outcomes, strict=True) if r in plain and o.verdict == "ai"]
    disguises: dict[str, Callable[[str], str]] = {
        "look-alikes": lambda t: t.translate(str.maketrans("aeoc", "аеос")),
        "hidden characters": lambda t: t.replace("e", "e\u200b"),
        "5% typos": lambda t: add_typos(t, 0.05, rng),
    }
    disguised = (
        row | {"text": disguise(row["text"]), "disguise": name}
        for name, disguise in disguises.items()
        for row in caught[:100]
    )
    measure("Caught texts, disguised", texts(disguised), "disguise")

    slices = ([row for row in sources[name] if wanted(row)] for name, wanted in SLICES.items())
    measure("Slices", texts(row for rows in slices for row in rows[:SLICE_TEXTS]), "source")

    humans = [[row for row in rows if row["label"] == "human"] for rows in sources.values()]
    in_turn = sorted((rank, n) for n, rows in enumerate(humans) for rank in range(len(rows)))
    even = [humans[n][rank] for rank, n in in_turn[:HUMAN_TEXTS]]
    toefl = [r for r in sources["liang_bias"] if r["label"] == "human" and r.get("writer") == "esl"]
    measure("Human texts, even over sources", texts(even), "source", "writer")
    measure("TOEFL essays", texts(toefl))
    humans = [rows for rows in humans if rows]
    joined = (long_document(humans[n % len(humans)], rng) for n in range(LONG_DOCUMENTS))
    measure(f"Human documents of {LONG_WORDS} words", texts(joined))


def long_document(rows: list[dict], rng: random.Random) -> dict:
    parts, words = [], 0
    for row in rng.sample(rows, len(rows)):
        if words < LONG_WORDS:
            parts.append(row["text"])
            words += len(row["text"].split())
    return rows[0] | {"text": "\n\n".join(parts)}


def image(folder: Path) -> None:
    def halved(entry: Labelled) -> Labelled:
        picture = Image.open(io.BytesIO(entry.item.content))
        picture.reduce(2).save(content := io.BytesIO(), "JPEG", quality=50)
        return Labelled(Picture("", "", content.getvalue()), entry.truth)

    entries = [
        Labelled(e.item, e.truth, {"source": Path(e.item.name).stem.rpartition("-")[0]})
        for e in read_labelled([folder])
    ]
    measure("As given", entries, "source")
    measure("Half size, JPEG quality 50", map(halved, entries))


def speech(folder: Path) -> None:
    def recording(samples: np.ndarray, truth: str) -> Labelled:
        return Labelled(Recording("", "", encode(samples, "wav", "pcm_s16le", RATE, 0)), truth)

    entries = list(read_labelled([folder]))
    measure("As given", entries)
    clips = [(decode(entry.item.content).samples, entry.truth) for entry in entries]
    for codec in ("mp3", "telephone"):
        measure(codec, (recording(through(codec, samples), truth) for samples, truth in clips))

    rng = random.Random(0)

    def joined(truth: str, seconds: int) -> np.ndarray:
        own = [samples for samples, label in clips if label == truth]
        return np.concatenate(rng.sample(own, len(own)))[: seconds * RATE]

    def long_recordings() -> Iterator[Labelled]:
        for _ in range(LONG_RECORDINGS):
            yield recording(real := joined("human", LONG_SECONDS), "human")
            at = rng.randrange(len(real))
            yield recording(np.insert(real, at, joined("ai", INSERTED_SECONDS)), "mixed")

    measure("Ten minutes of real clips, without and with synthetic speech", long_recordings())


if __name__ == "__main__":
    {"text": text, "image": image, "speech": speech}[sys.argv[1]](Path(sys.argv[2]))
