"""From a recording to its report."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from madeby.document import Recording
from madeby.isolation import isolated
from madeby.models.calibration import Reading, Scored
from madeby.models.head import Floats, Head
from madeby.models.reference import place
from madeby.models.smoothing import runs_of, smooth
from madeby.models.trained import Model
from madeby.options import Options
from madeby.parallel import spread
from madeby.report import Evidence, Report, Span, Verdict
from madeby.speech import backbone
from madeby.speech.inspection import MIN_SECONDS, Inspection, inspect
from madeby.speech.sound import RATE
from madeby.speech.stretches import Strongest, strongest
from madeby.speech.voice import FRAME_SECONDS
from madeby.verdict import WHOLLY_AI_SHARE, decide

_WORKER_SECONDS = 900
_SWITCH_CHANCE = 0.03
_JOINED_PAUSE_SECONDS = 1.5
_NO_SPEECH = Evidence(
    signal="unscored",
    kind="note",
    summary=f"There is under {MIN_SECONDS:g} second of speech. Silence, music and noise cannot be "
    "judged.",
    supports="inconclusive",
)
_SUMMARIES: dict[Verdict, str] = {
    "ai": "The voice sounds synthetic.",
    "mixed": "Part of the speech sounds synthetic.",
    "human": "The voice sounds like a recorded person's.",
    "inconclusive": "The score is too high to clear the recording, and too common among real "
    "voices to count against it.",
}


class _Judged(NamedTuple):
    windows: Floats
    best: Strongest
    scored: Scored


class SpeechAnalyser:
    def __init__(self, model: Model, options: Options) -> None:
        self._model, self._options = model, options
        self._anchors = options.trust_anchors()

    def score(self, recording: Recording) -> Scored | None:
        judged = self._judge(self._inspect(recording))
        return judged.scored if judged else None

    def analyse(self, recording: Recording) -> Report:
        found = self._inspect(recording)
        evidence, probability, share, windows = [_NO_SPEECH], None, None, []
        if judged := self._judge(found):
            reading = self._model.calibration.read(judged.scored, self._options.false_alarm_rate)
            chances, is_ai = self._label(judged, reading)
            probability, share = reading.probability, float(is_ai.mean())
            windows = _window_spans(found.frames, chances, is_ai)
            evidence = [self._classifier(judged, reading, share)]
        evidence += found.evidence
        verdict, reason, false_alarm_rate = decide(evidence)
        if any(item.details.get("video") for item in evidence):
            reason += " Only the video's sound and provenance were checked."
        return Report(
            name=recording.name,
            sha256=recording.sha256,
            media="speech",
            verdict=verdict,
            reason=reason,
            probability=probability,
            false_alarm_rate=false_alarm_rate,
            ai_share=share,
            spans=_joined(windows),
            evidence=evidence,
            models={"speech": self._model.version},
            sentences=windows if found.views else None,
            views=found.views,
        )

    def _inspect(self, recording: Recording) -> Inspection:
        arguments = recording.content, self._anchors, self._options.include_text
        return isolated(inspect, *arguments, seconds=_WORKER_SECONDS)

    def _judge(self, found: Inspection) -> _Judged | None:
        if not len(found.speech):
            return None
        head = self._model.loaded(Head.from_weights)
        windows = backbone.windows_of(found.speech)
        scores = np.array(spread(lambda w: head.log_odds(backbone.features_of(w)), windows))
        best = strongest(scores, self._model.weights["human_spread"].item())
        return _Judged(scores, best, Scored(best.score, len(found.speech) / RATE))

    def _label(
        self, judged: _Judged, reading: Reading
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Seconds are marked only in a recording that is accused, and only in telling stretches."""
        odds = [self._model.calibration.log_odds(score) for score in judged.windows.tolist()]
        chances = smooth(odds, _SWITCH_CHANCE)
        is_ai = np.zeros(len(odds), bool)
        if reading.verdict == "ai":
            for first, end in runs_of(chances > 0.5):
                in_best = first < judged.best.end and judged.best.first < end
                is_ai[first:end] = in_best or self._stands_out(judged.windows[first:end])
            if not is_ai.any():
                is_ai[judged.best.first : judged.best.end] = True
        return chances, is_ai

    def _stands_out(self, scores: Floats) -> bool:
        score = strongest(scores, self._model.weights["human_spread"].item()).score
        alone = Scored(score, len(scores) * backbone.WINDOW_SECONDS)
        return self._model.calibration.read(alone, self._options.false_alarm_rate).verdict == "ai"

    def _classifier(self, judged: _Judged, reading: Reading, share: float) -> Evidence:
        partly = reading.verdict == "ai" and share < WHOLLY_AI_SHARE
        verdict: Verdict = "mixed" if partly else reading.verdict
        return Evidence(
            signal="classifier",
            kind="learned",
            summary=reading.caveat or _SUMMARIES[verdict],
            leans=reading.leans,
            supports=verdict,
            false_alarm_rate=reading.false_alarm_rate,
            contribution=self._model.calibration.log_odds(judged.best.score),
            **place(self._model.weights, "classifier", judged.best.score),
        )


def _window_spans(
    frames: NDArray[np.intp], chances: NDArray[np.float64], is_ai: NDArray[np.bool_]
) -> list[Span]:
    """A window that bridges a long pause gives a span on each side of it."""
    spans = []
    for window, chance, ai in zip(
        np.array_split(frames, len(chances)), chances, is_ai, strict=True
    ):
        pauses = np.flatnonzero(np.diff(window) * FRAME_SECONDS > _JOINED_PAUSE_SECONDS)
        for part in np.split(window, pauses + 1):
            start, end = (round(float(f * FRAME_SECONDS), 3) for f in (part[0], part[-1] + 1))
            spans.append(
                Span(start=start, end=end, label="ai" if ai else "human", probability=chance)
            )
    return spans


def _joined(windows: Sequence[Span]) -> list[Span]:
    runs: list[list[Span]] = []
    for _, alike in groupby(windows, lambda span: span.label):
        runs.append([])
        for span in alike:
            if runs[-1] and span.start - runs[-1][-1].end > _JOINED_PAUSE_SECONDS:
                runs.append([])
            runs[-1].append(span)
    return [
        run[0].model_copy(
            update={"end": run[-1].end, "probability": fmean(s.probability or 0 for s in run)}
        )
        for run in runs
    ]
