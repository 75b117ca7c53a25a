"""Choose what the shipped model learns from.

Reading a token with the language model is the main cost of training, so the classifier gets a
window or a few from many texts, balanced over sources.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from madeby.text.classes import Authorship
from madeby.training.text.augment import disguise, splice
from madeby.training.text.examples import Example, lot
from madeby.training.text.own_rows import read_own_rows
from madeby.training.text.public_rows import Row, family_of, read_rows, to_example

MIN_WORDS = 30
_READ_WHOLE = {"mirrors", "infill_train", "slop_index", "own_mirrors", "own_infills"}
_READ_WHOLE |= {"own_grammar", "own_wording"}
_TODAY_WEIGHT = 2.5
_DEFAULT_QUOTA = {"human": 620, "ai": 450, "polished": 400, "mixed": 400}
_QUOTAS = {
    "human": {"realec": 2400, "asap_essays": 1100, "outfox": 900, "l2r": 1500, "imbd": 900}
    | {"detectrl": 1000, "subjqa_reviews": 900, "carpentry_blog": 900, "oanc_prose": 900}
    | {"sec_contracts": 250, "seqxgpt": 200, "stackexchange": 800, "openstack_candidacies": 800},
    "ai": {"detectrl": 3000, "biscope": 1700, "evobench": 2000, "gecscore": 1500, "outfox": 1300}
    | {"slop_score": 1900, "mazur_debate": 1100, "sneos": 1100, "mlrbench": 900, "glimpse": 600}
    | {"faid_ielts": 900, "faid_academic": 700, "ndhal_essays": 700, "labe": 600}
    | {"buyout_game": 250, "elimination_game": 250, "ainews_recaps": 300, "agt2025": 600},
    "polished": {"l2r": 1500, "imbd": 1200, "faid_academic": 200},
    "mixed": {"adadetect": 600},
}
_OPENINGS_PER_EXCERPT = 4
_OPENING_CHARACTERS = 1600
_DISGUISED_SHARE = 0.1
_LONG_SHARE = {"human": 0.2, "ai": 0.04, "polished": 0.04, "mixed": 1.0}


class Corpus:
    def __init__(self, public: Path, own: Path) -> None:
        self.rows = {row["id"]: row for row in read_rows(public)}
        for row in self.rows.values():
            if twin := self.rows.get(row.get("mirrors", "")):
                row["family"] = family_of(twin["source"])
        self.rows |= {row["id"]: row for row in list(read_own_rows(own, self.rows))}
        self._groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in sorted(self.rows.values(), key=lambda row: lot(row["id"])):
            self._groups[row["source"], row["label"]].append(row)

    def sample(self, scale: float = 1.0) -> list[Example]:
        """Excerpts of `scale` times each source's quota, with the splices."""
        examples = []
        for (source, label), rows in self._groups.items():
            quota = _QUOTAS[label].get(source, _DEFAULT_QUOTA[label])
            count = len(rows) * 2 if source in _READ_WHOLE else min(quota, len(rows))
            examples += [self.excerpt(row) for row in rows[: round(count * scale)]]
        examples += [spliced for spliced in self._splices() if lot(spliced.id) < scale]
        return [_as_taught(example) for example in examples if example.words >= MIN_WORDS]

    def openings(self) -> list[Example]:
        """Far more texts than `sample` gives, for the word patterns, which are cheap to fit."""
        examples: list[Example] = []
        for (source, label), rows in self._groups.items():
            if label in ("human", "ai"):
                quota = _QUOTAS[label].get(source, _DEFAULT_QUOTA[label]) * _OPENINGS_PER_EXCERPT
                cut = (row | {"text": row["text"][:_OPENING_CHARACTERS]} for row in rows[:quota])
                examples += map(to_example, cut)
        return [_as_taught(example) for example in examples if example.words >= MIN_WORDS]

    def excerpt(self, row: Row) -> Example:
        rng = random.Random(row["id"])
        example = to_example(row)
        if row["source"] not in _READ_WHOLE:
            example = example.excerpt(3 if rng.random() < _LONG_SHARE[row["label"]] else 1, rng)
        if example.label is not None and example.natural and rng.random() < _DISGUISED_SHARE:
            return disguise(example, rng)
        return example

    def _splices(self) -> Iterator[Example]:
        """A mirror into its human twin; as a control, another human text into the same twin."""
        humans = defaultdict(list)
        for row in self.rows.values():
            if row["label"] == "human":
                humans[row["source"]].append(row)
        for row in self.rows.values():
            rng = random.Random("splice" + row["id"])
            if (twin := self.rows.get(row.get("mirrors") or "")) and (draw := rng.random()) < 0.5:
                guest = row if draw < 0.33 else rng.choice(humans[twin["source"]])
                yield splice(to_example(twin).excerpt(1, rng), to_example(guest), rng)


def _as_taught(example: Example) -> Example:
    if example.source == "own_grammar":  # Having one's mistakes fixed leaves the text one's own.
        return replace(example, labels=[Authorship.HUMAN] * len(example.labels), natural=False)
    return replace(example, weight=_TODAY_WEIGHT) if example.source in _READ_WHOLE else example
