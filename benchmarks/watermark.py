"""Measure the watermark detector: python benchmarks/watermark.py {chance,found,speed} DATA WORK

DATA holds `text/test/*.jsonl.xz`. WORK keeps keys, written texts and p-values between runs.
"""

import argparse
import json
import lzma
import random
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np

from madeby.watermark.check import WatermarkCheck
from madeby.watermark.key import Key
from madeby.watermark.keygen import fresh_settings, make_key
from madeby.watermark.mark import Mark
from madeby.watermark.tokens import readings

SCHEMES = ["synthid", "lefthash", "selfhash"]
BASE_MODEL = "distilbert/distilgpt2"
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXTS_PER_KEY = 50
EDITED_SHARES = [0, 0.1, 0.2, 0.3, 0.4, 0.5]


def human_texts(data: Path, work: Path) -> list[str]:
    """The first 150 words of 10,000 texts."""

    def draw() -> list[str]:
        texts = set()
        for path in (data / "text/test").glob("*.jsonl.xz"):
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                rows = (row for row in map(json.loads, lines) if row["label"] == "human")
                starts = (row["text"].split(maxsplit=150)[:150] for row in rows)
                texts |= {" ".join(words) for words in starts if len(words) >= 50}
        return random.Random(0).sample(sorted(texts), 10_000)

    return kept(work / "human.json", draw)


def kept(path: Path, make: Callable[[], list]) -> list:
    if not path.exists():
        path.write_text(json.dumps(make()))
    return json.loads(path.read_text())


def chance(humans: list[str], options: argparse.Namespace) -> None:
    """Every ten texts get a fresh key."""
    template = make_key(fresh_settings("synthid"), BASE_MODEL).model_dump()
    levels = [0.1, 0.01, 0.001, 0.0001, 0.00001]
    print("p under", *levels, sep="\t")
    print("allowed", *(level * len(humans) for level in levels), sep="\t")
    for scheme in options.schemes:

        def p_values(scheme: str = scheme) -> list[float]:
            found = []
            for start in range(0, len(humans), 10):
                mark = Mark(Key(**template | {"watermark": fresh_settings(scheme)}), "fresh")
                found += [mark.search(readings(t)[0]).p_value for t in humans[start : start + 10]]
            return found

        values = np.array(kept(options.work / f"chance-{scheme}.json", p_values))
        print(scheme, *((values < level).sum() for level in levels), sep="\t")


def found(humans: list[str], options: argparse.Namespace) -> None:
    from madeby.watermark.generate import generate

    english = [text for text in humans if text.isascii()]
    print(options.model, *(f"{share:.0%}" for share in EDITED_SHARES), sep="\t", end="\t")
    print("loops", "no loop", "wholly", "inside", "covered", "beyond", sep="\t")
    for scheme in options.schemes:
        rng, rows = random.Random(0), []
        for batch in range(options.keys):
            key = options.work / f"{Path(options.model).name}-{scheme}-{batch}.key"
            if not key.exists():
                make_key(fresh_settings(scheme), options.model).save(key)
            lead = "Write an article that starts like this: " * (options.model == CHAT_MODEL)
            prompts = [lead + " ".join(t.split()[:12]) for t in rng.sample(english, TEXTS_PER_KEY)]
            texts = kept(
                key.with_suffix(".json"),
                lambda key=key, prompts=prompts: generate(
                    key, prompts, model=options.model, min_tokens=200
                ),
            )
            check = WatermarkCheck([key])
            rows += [outcomes(check, text, english, rng) for text in texts]
        print(f"{scheme} ({len(rows)})", *(f"{x:.1%}" for x in np.nanmean(rows, axis=0)), sep="\t")


def outcomes(check: WatermarkCheck, text: str, humans: list[str], rng: random.Random) -> list:
    donor = " ".join(rng.sample(humans, 3)).split()
    results = [check.check(edit(text, share, donor, rng))[0] for share in EDITED_SHARES]
    before, after = ("\n\n".join(rng.sample(humans, 3)) for _ in range(2))
    (inside,) = check.check(f"{before}\n\n{text}\n\n{after}")
    marked = range(len(before) + 2, len(before) + 2 + len(text))
    shown = {place for start, end in inside.locations for place in range(start, end)}
    return [
        *(result.kind == "verified" for result in results),
        loops(text),
        np.nan if loops(text) else results[0].kind == "verified",
        results[0].supports == "ai",
        inside.kind == "verified",
        len(shown.intersection(marked)) / len(marked) if shown else np.nan,
        len(shown.difference(marked)) / len(shown) if shown else np.nan,
    ]


def loops(text: str) -> bool:
    """Small models can get stuck. 200 tokens of prose hold about 140 different pairs of words."""
    return len(set(pairwise(text.split()))) < 70


def edit(text: str, share: float, donor: list[str], rng: random.Random) -> str:
    """Replace, drop or add to words chosen at random."""
    words = text.split(" ")
    for place in rng.sample(range(len(words)), round(share * len(words))):
        new = rng.choice(donor)
        words[place] = rng.choice([new, "\0", f"{words[place]} {new}"])
    return " ".join(word for word in words if word != "\0")


def speed(humans: list[str], options: argparse.Namespace) -> None:
    """Text to p-value on one thread, in processor time, taking turns on each text."""
    import torch
    from transformers import AutoConfig, WatermarkDetector, WatermarkingConfig

    torch.set_num_threads(1)
    for scheme in options.schemes:
        settings = fresh_settings(scheme)
        mark = Mark(make_key(settings, options.model), "fresh")
        peer = None
        if settings.pop("scheme") != "synthid":
            config = WatermarkingConfig(seeding_scheme=scheme, **settings)
            peer = WatermarkDetector(AutoConfig.from_pretrained(options.model), "cpu", config, True)
        tokens = ours = theirs = 0
        for text in humans[:100]:
            start = time.process_time()
            tokens += mark.search(readings(text)[0]).tokens
            middle = time.process_time()
            if peer:
                peer(torch.tensor([mark.tokenizer.encode(text).ids]), return_dict=True)
            ours, theirs = ours + middle - start, theirs + time.process_time() - middle
        against = f", transformers {tokens / theirs:,.0f}: {theirs / ours:.1f} times" * bool(peer)
        print(f"{scheme}: {tokens / ours:,.0f} tokens/s{against}")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (chance, found, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", default=BASE_MODEL)
    parser.add_argument("--schemes", nargs="+", choices=SCHEMES, default=SCHEMES)
    parser.add_argument("--keys", type=int, default=2, help=f"each marks {TEXTS_PER_KEY} texts")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    measures[arguments.measure](human_texts(arguments.data, arguments.work), arguments)
