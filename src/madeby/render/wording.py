"""The words for a report's figures, shared by the terminal and the page."""

from collections import Counter
from typing import Literal, NamedTuple, get_args

from pydantic import JsonValue

from madeby.render.passages import Tone
from madeby.report import VERDICT_WORDS, Evidence, Kind, Media, Report, Verdict

Outcome = Verdict | Literal["failed"]
OUTCOME_WORDS: dict[Outcome, str] = {**VERDICT_WORDS, "failed": "not scanned"}  # type: ignore[dict-item]
MEDIA_WORDS: dict[Media, str] = {"text": "Text", "image": "Pictures", "speech": "Speech"}

TONE_WORDS: dict[Tone, str] = {
    "ai": "reads as AI",
    "leans": "unclear",
    "edited": "maybe edited",
    "human": "no sign of AI",
    "skipped": "not scored",
}
TONE_MEANINGS: dict[Tone, str] = {
    "ai": "The passage resembles AI writing. Its exact edges are an estimate.",
    "leans": "The passage leans towards AI, too weakly to count. People write like this too.",
    "edited": "The passage resembles a person's writing tidied by a tool. It is not counted as AI.",
    "human": "Nothing in the passage points to AI.",
    "skipped": "The passage was left out of the score, as references, code and quotations are.",
}
KIND_MEANINGS: dict[Kind, str] = {
    "verified": "Checked with a signature or a key.",
    "declared": "The file says so. Anyone can write or remove such a statement.",
    "learned": "Judged by a model trained on examples. It can be wrong.",
    "statistic": "Measurements for context. None decides a verdict by itself.",
    "note": "Worth knowing. None counts towards AI.",
}
_NEXT_STEPS = {
    "image": "find out where the picture first appeared and ask for the original",
    "speech": "find out where the recording came from and ask the speaker",
}
_ADVICE: dict[Verdict, str] = {
    "human": "No sign of AI is not proof that a person made this: some AI work goes unnoticed.",
    "inconclusive": "Inconclusive is no ground for suspicion. Treat the work as if it had not "
    "been scanned.",
}
BATCH_ADVICE = (
    "A flag is not proof, and a large batch will include false alarms. Read each full report "
    "and talk to the author before acting."
)
_TITLES = {
    "classifier": "Trained classifier",
    "language_model_features": "Language-model features",
    "surprise_burstiness": "Variation in surprise",
    "sentence_length_burstiness": "Variation in sentence length",
    "curvature": "Probability curvature",
    "binoculars": "Binoculars score",
    "disguise": "Unusual characters",
    "rewritten": "Signs of rewriting",
    "edited": "Signs of editing",
    "unscored": "Left out of the score",
    "vendor_watermarks": "Vendors' watermarks",
    "archive_match": "Matching source",
    "c2pa": "Content Credentials (C2PA)",
    "jpeg_history": "JPEG history",
}
_ACRONYMS = {"ai", "c2pa", "exif", "id", "iptc", "png", "url", "xmp"}
_HUMAN_WORK = {"image": "real pictures", "speech": "real recordings"}
_SHARE_OF = {"speech": "of the speech sounds synthetic"}
_TOO_SMALL = "too small to measure"
_RAREST = 10**9


class Figure(NamedTuple):
    """`value` and `meaning` read as one sentence."""

    label: str
    value: str
    meaning: str


def outcome(report: Report) -> Outcome:
    return report.verdict if report.error is None else "failed"


def advice(report: Report) -> str:
    if not report.accuses:
        return _ADVICE[report.verdict]
    step = _NEXT_STEPS.get(report.media or "", "talk to the author and ask how the work was made")
    return f"This result is not proof. Before acting, {step}."


def counted(counts: Counter[Outcome]) -> list[tuple[Outcome, int]]:
    return [(key, counts[key]) for key in OUTCOME_WORDS if counts[key]]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """Never 0% or 100%: no measurement here is certain."""
    if share < 0.01:
        return "under 1%"
    return "over 99%" if share > 0.99 else f"{int(share * 100 + 0.5)}%"


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
    )


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value + 0.0:.3g}"


def frequency(rate: float) -> str:
    if rate * _RAREST < 1:
        return "under 1 in a billion"
    if rate > 0.9:
        return "over 9 in 10"
    if rate > 0.25:
        return f"about {rate * 10:.0f} in 10"
    # Two digits, rounded down, so that a false alarm never sounds rarer than it is.
    among = int(round(1 / rate, 4))
    return f"about 1 in {among - among % 10 ** max(0, len(str(among)) - 2):,}"


def chance(report: Report) -> str:
    """Empty unless the classifier's probability is behind the verdict.

    Beside "inconclusive", a high one would accuse all the same; beside a signature that overruled
    it, it would read as doubt about the signature.
    """
    if report.probability is None or report.verdict == "inconclusive":
        return ""
    return percent(report.probability) if (report.probability >= 0.5) == report.accuses else ""


def share(report: Report) -> str:
    if not (report.accuses and report.ai_share):
        return ""
    reliable = report.ai_share >= (report.reliable_share or 0)
    return percent(report.ai_share) if reliable else _TOO_SMALL


def figures(report: Report) -> list[Figure]:
    found = []
    if report.false_alarm_rate is not None:
        often = frequency(report.false_alarm_rate)
        verb = "scores" if " 1 in " in often else "score"
        label = "False alarms" if report.accuses else "How usual"
        found.append(Figure(label, often, f"{_compared_with(report)} {verb} this high"))
    if odds := chance(report):
        meaning = "that AI made some of it, if that was 50-50 before the scan"
        found.append(Figure("Chance of AI", odds, meaning))
    if amount := share(report):
        meaning = _SHARE_OF.get(report.media or "", "of the words read as AI-written")
        found.append(Figure("Share of AI", amount, "" if amount == _TOO_SMALL else meaning))
    return found


def _compared_with(report: Report) -> str:
    if any(
        item.kind == "verified" and item.false_alarm_rate is not None for item in report.evidence
    ):
        return "texts without the watermark"
    return _HUMAN_WORK.get(report.media or "", "human texts of this length")


def by_kind(report: Report) -> list[tuple[Kind, list[Evidence]]]:
    """Strongest first."""
    groups = ((k, [item for item in report.evidence if item.kind == k]) for k in get_args(Kind))
    return [(kind, items) for kind, items in groups if items]


def title(item: Evidence) -> str:
    return _TITLES.get(item.signal) or _heading(item.signal)


def place(item: Evidence, report: Report) -> str:
    """Where the value falls among human work."""
    if item.human_percentile is None:
        return ""
    below = item.human_percentile / 100
    side, share = ("higher", below) if below >= 0.5 else ("lower", 1 - below)
    others = _HUMAN_WORK.get(report.media or "", "human texts")
    return f"{side} than {min(share, 0.99):.0%} of {others}"


def pull(item: Evidence) -> str:
    """What the signal did to the log-odds or, if it is only shown, which way it points."""
    if item.contribution is None:
        return {"ai": "leans towards AI", "human": "leans towards human", None: ""}[item.leans]
    force = abs(item.contribution)
    if force < 0.1:
        return "makes no difference"
    side = "AI" if item.contribution > 0 else "human"
    return f"counts {'a little ' if force < 1 else '' if force < 3 else 'strongly '}towards {side}"


def details(item: Evidence, longest: int) -> list[tuple[str, str]]:
    rows = ((_heading(key), _flat(value)) for key, value in item.details.items())
    return [(label, shorten(text, longest)) for label, text in rows if text]


def shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest].rstrip() + "..."


def _heading(name: str) -> str:
    words = " ".join(w.upper() if w in _ACRONYMS else w for w in name.split("_"))
    return words[:1].upper() + words[1:]


def _flat(value: JsonValue) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return number(value)
        case dict():
            return "; ".join(f"{key}: {text}" for key in value if (text := _flat(value[key])))
        case list():
            nested = any(isinstance(entry, dict | list) for entry in value)
            return ("\n" if nested else ", ").join(filter(None, map(_flat, value)))
    return str(value)
