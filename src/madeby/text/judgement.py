"""Run the classifier over a document's sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from madeby.models.calibration import Reading, Scored
from madeby.models.trained import Model
from madeby.parallel import spread
from madeby.text.classes import rewritten_odds
from madeby.text.classifier import Classifier, Traces
from madeby.text.passages import Strongest, find_runs, strongest
from madeby.text.prose import Sentence
from madeby.text.sentences import Labels, label_sentences
from madeby.text.states import sentence_states
from madeby.text.windows import Window, cut_windows


@dataclass(frozen=True)
class Judgement:
    windows: list[Window]
    best: Strongest
    scored: Scored
    reading: Reading
    sentences: Labels
    rewritten: bool


def judge(model: Model, sentences: Sequence[Sentence], allowed_rate: float | None) -> Judgement:
    classifier = model.loaded(Classifier.from_weights)
    windows = cut_windows([sentence.text for sentence in sentences])
    traces = Traces.join(spread(lambda w: classifier.trace(sentence_states(w), [w]), windows))
    best = strongest(find_runs(classifier, traces), classifier.blend)
    scored = Scored(best.score, sum(sentence.words for sentence in sentences))
    reading = model.calibration.read(scored, allowed_rate)
    logits = classifier.logits(traces.part(slice(best.first, best.end)))
    rewritten = bool(rewritten_odds(logits) > classifier.blend.rewritten_above)
    labels = label_sentences(classifier, traces, best, reading.verdict)
    return Judgement(windows, best, scored, reading, labels, rewritten and reading.verdict == "ai")
