"""The result of a scan: the same type for every medium and every interface."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from madeby.document import Media as Media

Verdict = Literal["ai", "mixed", "human", "inconclusive"]
Kind = Literal["verified", "declared", "learned", "statistic", "note"]
Label = Literal["ai", "edited", "human", "skipped"]

VERDICT_WORDS: dict[Verdict, str] = {
    "ai": "likely AI",
    "mixed": "partly AI",
    "human": "no sign of AI",
    "inconclusive": "inconclusive",
}


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, serialize_by_alias=True, validate_by_name=True)


class Span(_Frozen):
    """Offsets count code points in the text as read, or seconds in a recording."""

    start: int | float
    end: int | float
    label: Label
    probability: float | None = None


class Evidence(_Frozen):
    signal: str
    kind: Kind
    summary: str
    leans: Literal["ai", "human"] | None = None
    value: float | None = None
    human_percentile: float | None = None
    human_range: tuple[float, float] | None = None
    """Where the middle 90% of human texts fall."""
    contribution: float | None = None
    """This signal's part of the log-odds; None when it is only shown."""
    supports: Verdict | None = None
    """The verdict that this evidence is strong enough to give by itself."""
    false_alarm_rate: float | None = None
    locations: list[tuple[int, int]] = []
    details: dict[str, JsonValue] = {}


class Report(_Frozen):
    schema_version: Literal[1] = Field(default=1, alias="schema")
    name: str
    sha256: str | None = None
    media: Media | None = None
    verdict: Verdict
    reason: str
    probability: float | None = None
    false_alarm_rate: float | None = None
    ai_share: float | None = None
    reliable_share: float | None = None
    """An `ai_share` under this is too small to quote as a percentage."""
    words: int | None = None
    spans: list[Span] = []
    evidence: list[Evidence] = []
    models: dict[str, str] = {}
    error: str | None = None
    text: str | None = Field(default=None, exclude_if=lambda text: text is None)
    sentences: list[Span] | None = Field(default=None, exclude_if=lambda spans: spans is None)
    """Each sentence's own label and probability; comes with `text`."""
    views: dict[str, JsonValue] | None = Field(default=None, exclude_if=lambda views: views is None)
    """What a page needs to show a picture or recording; asked for in the same way as `text`."""

    @property
    def accuses(self) -> bool:
        return self.verdict in ("ai", "mixed")

    @classmethod
    def failed(cls, name: str, error: str, sha256: str | None = None) -> "Report":
        return cls(name=name, sha256=sha256, verdict="inconclusive", reason=error, error=error)
