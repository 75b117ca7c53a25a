"""Train the text model that ships with madeby."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from madeby.models.trained import Model
from madeby.text.classes import Authorship
from madeby.text.classifier import Blend, Classifier
from madeby.training.feature_store import Progress
from madeby.training.folds import assign_folds
from madeby.training.text import heads
from madeby.training.text.blending import fit_blend
from madeby.training.text.card import write_card
from madeby.training.text.corpus import Corpus
from madeby.training.text.examples import Example
from madeby.training.text.features import load_states
from madeby.training.text.held_out import HeldOut
from madeby.training.text.members import hold_out, mean_classifier, score_references
from madeby.training.text.patterns import PatternData, stock_phrases
from madeby.training.text.references import statistic_references
from madeby.training.text.thresholds import fit_thresholds

SCALE = 0.5
FOLDS = 5
_HARD_HUMANS = 1200


def retrain(data: Path, out: Path, progress: Progress) -> Model:
    """`data` holds `train/` and `sources.json`. Run from a checkout, which has `data/writing`."""
    progress("Reading the texts", 0, 1)
    corpus = Corpus(data / "train", Path("data/writing"))
    examples = corpus.sample(SCALE)
    fold_of = assign_folds([e.family for e in examples], [e.label for e in examples], FOLDS)
    progress("Fitting word patterns", 0, 1)
    patterns, suspected = fit_patterns(corpus.openings(), fold_of)
    examples += _hard_humans(suspected, {example.id for example in examples})
    folds = np.array([fold_of[example.family] for example in examples])
    states = load_states(examples, progress)
    members = fit_members(examples, states, folds, patterns, progress)
    sources = json.loads((data / "sources.json").read_text(encoding="utf-8"))["train"]
    used = {name: sources[name] for name in {e.source for e in examples} & sources.keys()}
    return finish(members, hold_out(members, folds, examples, states), used, out, progress)


def fit_patterns(
    openings: Sequence[Example], fold_of: Mapping[str, int]
) -> tuple[list[NDArray[np.float16]], list[Example]]:
    """Weights for each fold, and the human texts, from the one that they take most for AI."""
    folds = np.array([fold_of.get(example.family, -1) for example in openings])
    data = PatternData(openings)
    weights = [data.fit(folds != fold) for fold in range(FOLDS)]
    scores = np.choose(folds.clip(min=0), [data.scores(own) for own in weights])
    ranked = (openings[index] for index in np.argsort(-scores) if folds[index] >= 0)
    return weights, [example for example in ranked if example.label == Authorship.HUMAN]


def _hard_humans(suspected: Sequence[Example], taken: set[str]) -> list[Example]:
    fresh = (example for example in suspected if example.id not in taken)
    return [
        replace(example.part(0, len(example.windows[0].sentence_lengths)), natural=False)
        for example in islice(fresh, _HARD_HUMANS)
    ]


def fit_members(
    examples: Sequence[Example],
    states: Sequence[heads.States],
    folds: NDArray[np.int64],
    patterns: Sequence[NDArray[np.float16]],
    progress: Progress,
) -> list[Classifier]:
    passages, sentences = (
        heads.passage_rows(examples, states),
        heads.sentence_rows(examples, states),
    )
    members = []
    for fold, weights in enumerate(patterns):
        progress("Fitting classifiers", fold, len(patterns))
        passage_head = passages.fit(replace(heads.PASSAGE_RECIPE, seed=fold), folds != fold)
        sentence_head = sentences.fit(replace(heads.SENTENCE_RECIPE, seed=fold), folds != fold)
        members.append(Classifier(passage_head, sentence_head, weights, Blend()))
    return members


def finish(
    members: Sequence[Classifier],
    held: Sequence[HeldOut],
    sources: dict[str, dict[str, object]],
    out: Path,
    progress: Progress,
) -> Model:
    progress("Setting thresholds", 0, 1)
    blend = fit_blend(held)
    calibration = fit_thresholds(held, blend)
    phrases = stock_phrases([h.example for h in held if h.example.natural])
    weights = {
        **mean_classifier(members, blend).to_weights(),
        **score_references(held, blend),
        **statistic_references([h.example for h in held if h.is_plain_human], phrases, progress),
        "stock_phrases": np.frombuffer("\n".join(phrases).encode(), np.uint8),
    }
    card = write_card(held, blend, calibration, sources)
    return Model.save(
        out, media="text", version="v1", weights=weights, calibration=calibration, card=card
    )
