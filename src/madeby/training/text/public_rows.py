"""Read the public training sources, and repair what would give a class away."""

import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from madeby.text.classes import Authorship
from madeby.text.prose import read_prose
from madeby.training.text.examples import Example, label_sentences

Row = dict[str, Any]

CLASSES = {
    "human": Authorship.HUMAN,
    "mixed": Authorship.HUMAN,
    "ai": Authorship.AI,
    "polished": Authorship.EDITED,
}
REWRITING_ATTACKS = {"paraphrase", "back_translation", "synonym", "humanizer"}
_FAMILIES = {
    **dict.fromkeys(["glimpse", "evobench", "imbd", "l2d", "adadetect"], "shared_originals"),
    **dict.fromkeys(["detectrl", "gecscore", "biscope"], "attack_benchmarks"),
    **dict.fromkeys(["pmc_abstracts", "pmc_methods"], "pmc"),
    **dict.fromkeys(["buyout_game", "elimination_game"], "games"),
}
# Models from before instruction tuning: nobody writes with them, and they teach that clumsy is AI.
_OBSOLETE = re.compile(r"gpt2|gpt-j|gpt-neo|llama-7b|babbage|curie|bloomz|flan")
_UNDATED_HUMANS = {"faid_ielts", "maide_up"}
_HUMAN_PREFIX_WORDS = 26
_REPAIRS = [
    (re.compile(r"\\n|<br ?/?>"), "\n"),
    (re.compile(r"(?<=\w)(['’]) (?=(?:s|t|m|d|re|ve|ll)\b)"), r"\1"),
    (re.compile(r"\[[A-Z][^\]\n]{1,40}\](?!\()|\bGeneric_\w+"), ""),
    (re.compile(r"\A\W*(?:Sure|Certainly|Okay|Here(?: is| are|['’]s))\b[^:\n]{0,200}:"), ""),
    (re.compile(r"\A\W*(?:Title:|Essay\s*\n|Abstract:)"), ""),
]
_LOST_LINE_BREAK = re.compile(r"(?<=[.!?:) ])n{1,3}(?=[A-Z (\d-])|(?<=[a-z])nn?(?=[A-Z])")


def read_rows(folder: Path) -> Iterator[Row]:
    for path in sorted(folder.glob("*.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            yield from (row for row in map(json.loads, lines) if _is_usable(row))


def family_of(source: str) -> str:
    return _FAMILIES.get(source, source)


def to_example(row: Row) -> Example:
    text = row["text"]
    if row["source"] == "detectrl" and row["domain"] == "review":
        text = _LOST_LINE_BREAK.sub(" ", text)
    for pattern, replacement in _REPAIRS:
        if row.get("spans"):  # Offsets must stay true, so a repair may only blank text out.
            text = text if replacement == r"\1" else pattern.sub(lambda m: " " * len(m[0]), text)
        else:
            text = pattern.sub(replacement, text)
    found = read_prose(text).sentences
    labels = label_sentences(found, CLASSES[row["label"]], map(tuple, row.get("spans") or ()))
    sentences = [sentence.text for sentence in found]
    example = Example(
        row["id"],
        row["source"],
        row.get("family") or family_of(row.get("original_source") or row["source"]),
        sentences,
        labels,
        rewritten=row["label"] == "ai" and row.get("attack") in REWRITING_ATTACKS,
        non_native=row.get("writer") == "esl",
        natural=not row.get("attack"),
    )
    start = 0
    if row["label"] == "ai" and example.family == "shared_originals" and not row.get("mirrors"):
        while (
            start < len(sentences)
            and len(" ".join(sentences[:start]).split()) < _HUMAN_PREFIX_WORDS
        ):
            start += 1
    cut_short = example.family == "shared_originals" or row["source"] in ("outfox", "labe")
    return example.part(start, -1 if cut_short and text.rstrip()[-1:] not in '.!?"”' else None)


def _is_usable(row: Row) -> bool:
    human = row["label"] == "human"
    return (
        row["lang"] == "en"
        and not _OBSOLETE.search(row.get("generator") or "")
        and not (human and row["source"] in _UNDATED_HUMANS)
        and not (human and row["source"] == "detectrl" and row["domain"] == "academic")
        and not (row["label"] == "polished" and row.get("detail") == "expand")
    )
