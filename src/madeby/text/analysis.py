"""From a document to its report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Protocol

from madeby.document import Document
from madeby.errors import InputError
from madeby.limits import MAX_WORDS, check_length
from madeby.models.calibration import Scored
from madeby.models.reference import place
from madeby.models.trained import Model
from madeby.options import Options
from madeby.parallel import spread
from madeby.report import Evidence, Label, Report, Span, Verdict
from madeby.text import explanation, predictability
from madeby.text.eligibility import Selection, select
from madeby.text.judgement import Judgement, judge
from madeby.text.prose import Prose, Sentence, read_prose
from madeby.text.sentences import Labels
from madeby.text.spans import Coverage, join_spans
from madeby.verdict import WHOLLY_AI_SHARE, decide
from madeby.watermark import MAKERS_MARKS_NOTE

_RELIABLE_SHARE = 0.2
_SUMMARIES = {
    "ai": "The text reads as AI-written.",
    "human": "The text reads like human writing.",
    "inconclusive": "The score lies in the grey zone: too high to clear the text, and too common "
    "among human writers to count against it.",
}
_PREDATES_CHATBOTS = (
    "This stands in a source dated before November 2022, so it is not counted as AI, and too "
    "little is left to judge."
)


class TextCheck(Protocol):
    """Finds what needs no classifier: a watermark, or a matching source."""

    def check(self, text: str) -> list[Evidence]: ...


class TextAnalyser:
    def __init__(self, model: Model, options: Options, checks: Sequence[TextCheck] = ()) -> None:
        self._model, self._options, self._checks = model, options, checks

    def score(self, document: Document) -> Scored | None:
        selection = select(_read(document))
        return None if selection.obstacle else judge(self._model, selection.sentences, None).scored

    def analyse(self, document: Document) -> Report:
        prose = _read(document)
        checked = [item for check in self._checks for item in check.check(document.text)]
        old = _old_passages(checked)
        selection = _without_old_passages(prose, old)
        rate = self._options.false_alarm_rate
        judged = judge(self._model, selection.sentences, rate) if selection.sentences else None
        labelled = _label(prose, selection, judged, checked, old)
        counted = sum(s.words for s, span in labelled.items() if span.label != "skipped")
        ai_words = sum(s.words for s, span in labelled.items() if span.label == "ai")
        share = ai_words / counted if counted else None
        spans = join_spans(list(labelled.values()), prose.skipped)
        evidence = [*checked, *self._credentials(document)]
        if judged:
            evidence.append(self._classifier(judged, selection, spans, share or 0))
            evidence += self._signals(document, selection, judged)
        evidence += _notes(prose, selection, judged, spans)
        verdict, reason, false_alarm_rate = decide(evidence)
        shown = self._options.include_text
        return Report(
            name=document.name,
            sha256=document.sha256,
            media="text",
            verdict=verdict,
            reason=reason,
            probability=judged.reading.probability if judged else None,
            false_alarm_rate=false_alarm_rate,
            ai_share=share,
            reliable_share=None if share is None else _RELIABLE_SHARE,
            words=prose.words + prose.skipped_words,
            spans=spans,
            evidence=evidence,
            models={"text": self._model.version},
            text=document.text if shown else None,
            sentences=list(labelled.values()) if shown else None,
        )

    def _classifier(
        self, judged: Judgement, selection: Selection, spans: Sequence[Span], share: float
    ) -> Evidence:
        reading = judged.reading
        verdict: Verdict = reading.verdict
        if selection.obstacle:
            verdict, summary = "inconclusive", selection.obstacle
        elif verdict == "ai" and share < WHOLLY_AI_SHARE:
            verdict, summary = "mixed", _describe_passages(spans, share)
        else:
            summary = reading.caveat or _SUMMARIES[reading.verdict]
        return Evidence(
            signal="classifier",
            kind="learned",
            summary=summary,
            leans=None if selection.obstacle else reading.leans,
            supports=verdict,
            false_alarm_rate=None if selection.obstacle else reading.false_alarm_rate,
            **place(self._model.weights, "classifier", judged.best.score),
        )

    def _signals(
        self, document: Document, selection: Selection, judged: Judgement
    ) -> Iterator[Evidence]:
        yield from explanation.classifier_parts(self._model, judged.best)
        if self._options.explain:
            measured = spread(predictability.measure, predictability.sample(judged.windows))
            for signal in measured[0]:
                value = fmean(window[signal] for window in measured)
                yield explanation.statistic(self._model, signal, value)
        yield from explanation.style_statistics(self._model, document.text, selection.sentences)

    def _credentials(self, document: Document) -> list[Evidence]:
        if document.signed is None:
            return []
        from madeby.isolation import isolated
        from madeby.provenance.credentials import check_credentials

        anchors = self._options.trust_anchors()
        return isolated(check_credentials, document.signed, "application/pdf", anchors)


def _read(document: Document) -> Prose:
    check_length(len(document.text))
    if len(document.text.split()) > MAX_WORDS:
        raise InputError(f"The text is over the limit of {MAX_WORDS:,} words. Split it.")
    return read_prose(document.text, document.skips)


def _old_passages(checked: Sequence[Evidence]) -> Coverage:
    return Coverage(where for item in checked if item.leans == "human" for where in item.locations)


def _without_old_passages(prose: Prose, old: Coverage) -> Selection:
    rest = [sentence for sentence in prose.sentences if sentence not in old]
    selection = select(replace(prose, sentences=rest))
    if not selection.sentences and 2 * len(rest) < len(prose.sentences):
        return replace(selection, obstacle=_PREDATES_CHATBOTS)
    return selection


def _label(
    prose: Prose,
    selection: Selection,
    judged: Judgement | None,
    checked: Sequence[Evidence],
    old: Coverage,
) -> dict[Sentence, Span]:
    """A watermark or a dated source overrules the classifier."""
    marked = Coverage(
        where for item in checked if item.kind == "verified" for where in item.locations
    )
    labels, chances = judged.sentences if judged else Labels([], [])
    label_of = dict(zip(selection.sentences, labels, strict=True))
    chance_of = dict(zip(selection.sentences, chances, strict=True))
    labelled = {}
    for sentence in prose.sentences:
        label: Label = label_of.get(sentence) or ("human" if sentence in old else "skipped")
        chance = chance_of.get(sentence)
        if sentence in marked:
            label, chance = "ai", None
        span = Span(start=sentence.start, end=sentence.end, label=label, probability=chance)
        labelled[sentence] = span
    return labelled


def _describe_passages(spans: Sequence[Span], share: float) -> str:
    count = sum(span.label == "ai" for span in spans)
    passages, read = ("One passage", "reads") if count == 1 else (f"{count} passages", "read")
    if share < _RELIABLE_SHARE:
        return f"{passages} {read} as AI-written; the share is too small to measure reliably."
    return f"{passages}, {share:.0%} of the words, {read} as AI-written."


def _notes(
    prose: Prose, selection: Selection, judged: Judgement | None, spans: Sequence[Span]
) -> Iterator[Evidence]:
    left_out = prose.skipped_words + sum(sentence.words for sentence in selection.left_out)
    if not judged:
        summary = str(selection.obstacle)
        yield Evidence(signal="unscored", kind="note", summary=summary, supports="inconclusive")
    elif left_out:
        summary = f"{left_out:,} words of quotations, references, code or other languages."
        yield Evidence(signal="unscored", kind="note", summary=f"Not scored: {summary}")
    yield from explanation.disguise_note(prose.disguise)
    if judged and judged.rewritten:
        yield explanation.REWRITTEN
    if any(span.label == "edited" for span in spans):
        yield explanation.EDITED
    yield MAKERS_MARKS_NOTE
