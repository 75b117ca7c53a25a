"""Teach the text model a user's own labelled texts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from madeby.document import Document
from madeby.models.trained import Model
from madeby.text.classes import Authorship
from madeby.text.classifier import Classifier
from madeby.text.eligibility import select
from madeby.text.prose import read_prose
from madeby.training.evaluation import ai_spans
from madeby.training.feature_store import Progress
from madeby.training.fine_tuning import FOLDS, RECIPE, folds_of, save_tuned
from madeby.training.labelled import Labelled
from madeby.training.text import heads
from madeby.training.text.examples import Example, label_sentences
from madeby.training.text.features import load_states
from madeby.training.text.members import hold_out, score_references
from madeby.training.text.public_rows import CLASSES
from madeby.training.text.thresholds import fit_thresholds


def fine_tune(labelled: Sequence[Labelled], base: Model, out: Path, progress: Progress) -> Model:
    usable = [(entry, example) for entry in labelled if (example := _example(entry))]
    folds = folds_of([entry for entry, _ in usable])
    examples = [example for _, example in usable]
    states = load_states(examples, progress)
    start = base.loaded(Classifier.from_weights)
    passages, sentences = (
        heads.passage_rows(examples, states),
        heads.sentence_rows(examples, states),
    )
    added = []
    for fold in range(FOLDS):
        progress("Fitting", fold, FOLDS)
        recipe = replace(RECIPE, seed=fold)
        added.append(
            (
                passages.fit(recipe, folds != fold, start.passage_head),
                sentences.fit(recipe, folds != fold, start.sentence_head),
            )
        )
    members = [
        replace(
            start,
            passage_head=start.passage_head.plus([passage]),
            sentence_head=start.sentence_head.plus([sentence]),
        )
        for passage, sentence in added
    ]
    held = hold_out(members, folds, examples, states)
    calibration = fit_thresholds(held, start.blend)
    tuned = replace(
        start,
        passage_head=start.passage_head.plus([passage for passage, _ in added]),
        sentence_head=start.sentence_head.plus([sentence for _, sentence in added]),
    )
    human, ai = (
        [h.best(start.blend).score for h in held if h.example.label == label]
        for label in (Authorship.HUMAN, Authorship.AI)
    )
    weights = base.weights | tuned.to_weights() | score_references(held, start.blend)
    return save_tuned(base, out, weights, calibration, human, ai)


def _example(entry: Labelled) -> Example | None:
    """None for a text that a scan would not score, or a mixed one without its spans."""
    assert isinstance(entry.item, Document)
    selection = select(read_prose(entry.item.text, entry.item.skips))
    spans = ai_spans(entry) if entry.truth == "mixed" else []
    if selection.obstacle or (entry.truth == "mixed" and not spans):
        return None
    labels = label_sentences(selection.sentences, CLASSES[entry.truth], spans)
    sentences = [sentence.text for sentence in selection.sentences]
    return Example(entry.item.name, entry.cell("source"), "", sentences, labels)
