"""Examples as read by a classifier that never saw their source."""

from dataclasses import dataclass, replace
from functools import cached_property

from madeby.models.calibration import Scored
from madeby.text.classes import Authorship
from madeby.text.classifier import Blend, Classifier, Traces
from madeby.text.passages import Runs, Strongest, find_runs, strongest
from madeby.training.text.examples import Example


@dataclass(frozen=True)
class HeldOut:
    example: Example
    classifier: Classifier
    traces: Traces

    @cached_property
    def runs(self) -> Runs:
        return find_runs(self.classifier, self.traces)

    @property
    def is_plain_human(self) -> bool:
        return self.example.label == Authorship.HUMAN and self.example.natural

    def best(self, blend: Blend) -> Strongest:
        return strongest(self.runs, blend)

    def scored(self, blend: Blend) -> Scored:
        return Scored(self.best(blend).score, self.example.words)

    def followed_by(self, others: list["HeldOut"]) -> "HeldOut":
        """One long document. All must have been read by the same classifier."""
        parts = [self, *others]
        sentences = [sentence for part in parts for sentence in part.example.sentences]
        labels = [label for part in parts for label in part.example.labels]
        example = replace(self.example, sentences=sentences, labels=labels)
        return HeldOut(example, self.classifier, Traces.join(part.traces for part in parts))
