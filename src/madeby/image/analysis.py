"""From a picture to its report."""

from collections.abc import Iterator

from PIL.Image import Image

from madeby.document import Picture
from madeby.embedding import Views
from madeby.image import artifacts, backbone, views
from madeby.image.classifier import Classifier, features_of
from madeby.image.inspection import Inspection, inspect
from madeby.image.sample import Sample
from madeby.isolation import isolated
from madeby.models.calibration import Scored
from madeby.models.head import Floats
from madeby.models.pooling import token_shares
from madeby.models.reference import comparison, place
from madeby.models.trained import Model
from madeby.options import Options
from madeby.report import Evidence, Report
from madeby.verdict import decide

_SUMMARIES = {
    "ai": "The pixels resemble those of AI-generated pictures.",
    "human": "The pixels resemble those of photographs and human-made pictures.",
    "inconclusive": "The pixels do not settle it: the score is too high to clear the picture, "
    "and too common among real pictures to count against it.",
}


class PictureAnalyser:
    def __init__(self, model: Model, options: Options) -> None:
        self._model, self._options = model, options
        self._anchors = options.trust_anchors()

    def score(self, picture: Picture) -> Scored | None:
        sample = self._inspect(picture).sample
        if sample is None:
            return None
        features = features_of(sample, backbone.patch_states(sample.view))
        return Scored(float(self._classifier.parts(features).sum()))

    def analyse(self, picture: Picture) -> Report:
        evidence, sample, unfit, preview = self._inspect(picture)
        probability, shown = None, views.of_picture(preview) if preview else None
        if sample is None:
            # It stands first, so that it is the reason when nothing else decides.
            note = Evidence(signal="unscored", kind="note", summary=unfit, supports="inconclusive")
            evidence.insert(0, note)
        else:
            patches = backbone.patch_states(sample.view)
            features = features_of(sample, patches)
            parts = self._classifier.parts(features)
            probability = self._model.calibration.probability(float(parts.sum()))
            evidence += self._signals(parts, features[backbone.FEATURE_SIZE :])
            if shown and preview:
                shown |= self._score_views(preview, sample, patches, features)
        verdict, reason, false_alarm_rate = decide(evidence)
        return Report(
            name=picture.name,
            sha256=picture.sha256,
            media="image",
            verdict=verdict,
            reason=reason,
            probability=probability,
            false_alarm_rate=false_alarm_rate,
            evidence=evidence,
            models={"image": self._model.version},
            views=shown,
        )

    @property
    def _classifier(self) -> Classifier:
        return self._model.loaded(Classifier.from_weights)

    def _inspect(self, picture: Picture) -> Inspection:
        return isolated(inspect, picture.content, self._anchors, self._options.include_text)

    def _signals(self, parts: Floats, measures: Floats) -> Iterator[Evidence]:
        weights, calibration = self._model.weights, self._model.calibration
        score = float(parts.sum())
        reading = calibration.read(Scored(score), self._options.false_alarm_rate)
        shares = [calibration.slope * float(part) for part in parts[1:]]
        yield Evidence(
            signal="classifier",
            kind="learned",
            summary=reading.caveat or _SUMMARIES[reading.verdict],
            leans=reading.leans,
            supports=reading.verdict,
            false_alarm_rate=reading.false_alarm_rate,
            contribution=calibration.log_odds(score) - sum(shares),
            **place(weights, "classifier", score),
        )
        for (signal, words), value, share in zip(
            artifacts.MEASURES.items(), measures.tolist(), shares, strict=True
        ):
            placed = place(weights, signal, value)
            summary = comparison(placed, *words, "real pictures")
            yield Evidence(
                signal=signal, kind="statistic", summary=summary, contribution=share, **placed
            )

    def _score_views(
        self, preview: Image, sample: Sample, patches: Floats, features: Floats
    ) -> Views:
        gradient = self._classifier.head.gradient(features[: backbone.FEATURE_SIZE])
        return views.of_score(preview, token_shares(patches, gradient), sample.detail)
