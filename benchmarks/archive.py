"""Source matching with 100,000 documents archived: copies found, false sources, added time.

    python benchmarks/archive.py DATA FOLDER [add] [accuracy] [time]

DATA holds text/train and text/test. The archive is built in FOLDER and kept between runs.
"""

import argparse
import json
import lzma
import random
import time
from collections.abc import Iterator
from pathlib import Path

import madeby
from madeby.archive.check import ArchiveCheck
from madeby.archive.store import FILE_NAME, Archive, Entry

DOCUMENTS = 100_000
QUERIES = 1000
PASSAGE_WORDS = 40
TIMED_TEXTS = 100


def texts(folder: Path, count: int) -> list[Entry]:
    """A seeded sample of different texts that are long enough to copy a passage from."""

    def rows() -> Iterator[dict[str, str]]:
        for path in sorted(folder.glob("*.jsonl.xz")):
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                yield from map(json.loads, lines)

    names = {
        row["text"]: f"{row['source']}/{row['id']}"
        for row in rows()
        if len(row["text"].split(maxsplit=PASSAGE_WORDS)) > PASSAGE_WORDS
    }
    return [Entry(names[text], text) for text in random.Random(0).sample(list(names), count)]


def add(archived: list[Entry], folder: Path) -> None:
    archive = Archive(folder, create=True)
    started = time.process_time()
    added = sum(outcome == "added" for _, outcome in archive.add(archived))
    seconds = time.process_time() - started
    words = sum(source.words for source in archive.sources())
    megabytes = (folder / FILE_NAME).stat().st_size / 1e6
    print(f"added {added:,} texts in {seconds:.0f} CPU s; {words:,} words, {megabytes:.0f} MB")


def edited(words: list[str], changes: int, spare: list[str], rng: random.Random) -> list[str]:
    """Replace, delete or insert a word at each of `changes` places."""
    words = list(words)
    for place in sorted(rng.sample(range(len(words)), changes), reverse=True):
        other = rng.choice([word for word in spare if word != words[place]])
        words[place : place + 1] = rng.choice([[other], [], [words[place], other]])
    return words


def accuracy(archived: list[Entry], unrelated: list[Entry], folder: Path) -> None:
    check = ArchiveCheck(folder).check
    accused = [(entry, found) for entry in unrelated if (found := check(entry.text))]
    print(f"unrelated texts given a source: {len(accused)} of {len(unrelated):,}")
    for entry, found in accused:
        start, end = found[0].locations[0]
        print(f"  {entry.name}: {found[0].summary}\n    {entry.text[start:end][:300]!r}")
    for changes in 0, 2, 4, 6, 8:
        rng = random.Random(changes)
        located = named = 0
        for source, host in zip(rng.sample(archived, QUERIES), unrelated, strict=True):
            words, around = source.text.split(), host.text.split()[:200]
            first = rng.randrange(len(words) - PASSAGE_WORDS + 1)
            passage = " ".join(edited(words[first : first + PASSAGE_WORDS], changes, around, rng))
            before, after = " ".join(around[: len(around) // 2]), around[len(around) // 2 :]
            inside = range(len(before) + 1, len(before) + 1 + len(passage))
            sources = [
                match.details["source"]
                for match in check(" ".join([before, passage, *after]))
                if sum(at in inside for span in match.locations for at in range(*span))
                >= len(passage) / 2
            ]
            located += bool(sources)
            named += source.name in sources
        print(
            f"{changes / PASSAGE_WORDS:.0%} of words changed: found {located / QUERIES:.1%}, "
            f"with the very source named {named / QUERIES:.1%}"
        )


def added_time(archived: list[Entry], unrelated: list[Entry], folder: Path) -> None:
    plain, check = madeby.Scanner(), ArchiveCheck(folder).check
    plain.scan_text(unrelated[-1].text)
    for title, entries in ("unrelated", unrelated), ("wholly archived", archived):
        scanning = looking_up = 0.0
        for entry in entries[:TIMED_TEXTS]:
            started = time.process_time()
            plain.scan_text(entry.text)
            scanned = time.process_time()
            check(entry.text)
            scanning += scanned - started
            looking_up += time.process_time() - scanned
        print(
            f"{title} texts: scan {scanning / TIMED_TEXTS * 1000:.0f} ms, look-up "
            f"{looking_up / TIMED_TEXTS * 1000:.1f} ms, {looking_up / scanning:.1%} more"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("steps", nargs="*", default=["add", "accuracy", "time"])
    options = parser.parse_args()
    archived = texts(options.data / "text" / "train", DOCUMENTS)
    unrelated = texts(options.data / "text" / "test", QUERIES)
    if "add" in options.steps:
        add(archived, options.folder)
    if "accuracy" in options.steps:
        accuracy(archived, unrelated, options.folder)
    if "time" in options.steps:
        added_time(archived, unrelated, options.folder)


if __name__ == "__main__":
    main()
