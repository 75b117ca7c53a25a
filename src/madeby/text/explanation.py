"""Word the text signals as evidence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from numpy.typing import NDArray

from madeby.models.reference import comparison, place
from madeby.models.trained import Model
from madeby.report import Evidence
from madeby.text import style
from madeby.text.disguise import Disguise
from madeby.text.passages import Strongest
from madeby.text.prose import Sentence

Side = Literal["low", "high"]

# What a low and a high value mean, and on which side AI text tends to lie.
_STATISTICS: dict[str, tuple[str, str, Side | None]] = {
    "perplexity": (
        "The words are easier for a language model to predict",
        "The words are harder for a language model to predict",
        "low",
    ),
    "surprise_burstiness": (
        "The sentences are more alike in how predictable they are",
        "The sentences differ more in how predictable they are",
        "low",
    ),
    "curvature": (
        "The wording keeps less closely to a language model's favourite choices",
        "The wording keeps more closely to a language model's favourite choices",
        "high",
    ),
    "binoculars": (
        "The text surprises one language model less, next to what another would write,",
        "The text surprises one language model more, next to what another would write,",
        "low",
    ),
    "sentence_length_burstiness": (
        "The sentences are more alike in length",
        "The sentences differ more in length",
        "low",
    ),
    "vocabulary_richness": ("The vocabulary is less varied", "The vocabulary is more varied", None),
    "repeated_phrases": ("Phrases are repeated less", "Phrases are repeated more", None),
    "stock_phrases": (
        "Phrases that AI favours are rarer here",
        "Phrases that AI favours are more frequent here",
        "high",
    ),
}
_UNUSUAL_PERCENT = 5
_PHRASES_NAMED = 12

EDITED = Evidence(
    signal="edited",
    kind="note",
    summary="Some of this resembles a person's writing polished by a tool. That is not counted "
    "as AI writing.",
)
REWRITTEN = Evidence(
    signal="rewritten",
    kind="note",
    summary="This resembles AI text that was run through a paraphraser or humanizer.",
)


def classifier_parts(model: Model, best: Strongest) -> Iterator[Evidence]:
    """Their contributions add up to the report's log-odds."""
    patterns = model.calibration.slope * best.patterns
    features = model.calibration.log_odds(best.score) - patterns
    for signal, value, contribution, subject in (
        ("language_model_features", best.features, features, "The way the sentences are built"),
        ("word_patterns", best.patterns, patterns, "The choice of words and word sequences"),
    ):
        writing = "AI" if contribution > 0 else "human"
        yield Evidence(
            signal=signal,
            kind="learned",
            summary=f"{subject} is closer to the {writing} writing that the model learned from.",
            leans="ai" if contribution > 0 else "human",
            contribution=contribution,
            **place(model.weights, signal, value),
        )


def statistic(model: Model, signal: str, value: float, **fields: Any) -> Evidence:
    placed = place(model.weights, signal, value)
    percentile = placed["human_percentile"]
    side: Side = "low" if percentile < 50 else "high"
    lower, higher, ai_side = _STATISTICS[signal]
    if placed["human_range"][0] == value == 0:
        summary = "None were found, as in many human texts."
    else:
        summary = comparison(placed, lower, higher, "human texts")
    unusual = side == ai_side and min(percentile, 100 - percentile) <= _UNUSUAL_PERCENT
    leans: Literal["ai"] | None = "ai" if unusual else None
    return Evidence(
        signal=signal, kind="statistic", summary=summary, leans=leans, **placed, **fields
    )


def style_statistics(model: Model, text: str, sentences: Sequence[Sentence]) -> Iterator[Evidence]:
    plain = [sentence.text for sentence in sentences]
    ranges = [(sentence.start, sentence.end) for sentence in sentences]
    for signal, value in style.measure(plain).items():
        phrases = style.most_repeated(plain) if signal == "repeated_phrases" else []
        yield statistic(model, signal, value, **_located(style.locate(phrases, text, ranges)))
    found = style.locate(model.loaded(stock_phrases), text, ranges)
    rate = style.per_thousand_words(len(found), sum(sentence.words for sentence in sentences))
    yield statistic(model, "stock_phrases", rate, **_located(found))


def stock_phrases(weights: Mapping[str, NDArray[Any]]) -> list[str]:
    return weights["stock_phrases"].tobytes().decode().splitlines()


def disguise_note(disguise: Disguise) -> Iterator[Evidence]:
    counts = {
        "words with look-alike letters": disguise.look_alike_words,
        "hidden characters": disguise.hidden_characters,
        "unusual spaces": disguise.odd_spaces,
    }
    if found := ", ".join(f"{what} ({count:,})" for what, count in counts.items() if count):
        yield Evidence(
            signal="disguise",
            kind="note",
            summary=f"The text holds {found}. They were undone before scoring. They are no "
            "watermark and no proof: copying and pasting can bring them in.",
            value=sum(counts.values()),
        )


def _located(found: Sequence[tuple[str, tuple[int, int]]]) -> dict[str, Any]:
    phrases = list(dict.fromkeys(phrase for phrase, _ in found))[:_PHRASES_NAMED]
    return {
        "locations": [where for _, where in found],
        "details": {"phrases": phrases} if phrases else {},
    }
