"""Turn evidence into one verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from madeby.report import Evidence, Kind, Verdict

WHOLLY_AI_SHARE = 0.8
"""With less AI than this in it, accused work is `mixed`."""
_KINDS_BY_FORCE: list[Kind] = ["verified", "declared", "learned", "note"]
_VERDICTS_BY_FORCE: list[Verdict] = ["ai", "mixed", "human", "inconclusive"]


class Decision(NamedTuple):
    verdict: Verdict
    reason: str
    false_alarm_rate: float | None = None


def decide(evidence: Sequence[Evidence]) -> Decision:
    """The strongest kind of evidence that supports a verdict gives it."""
    for kind in _KINDS_BY_FORCE:
        for verdict in _VERDICTS_BY_FORCE:
            for item in evidence:
                if (item.kind, item.supports) != (kind, verdict):
                    continue
                if (kind, verdict) == ("verified", "human") and _declares_ai(evidence):
                    return Decision(
                        "inconclusive",
                        "A trusted signature says that a camera made this, but the file also "
                        "says that AI did.",
                    )
                return Decision(verdict, item.summary, item.false_alarm_rate)
    return Decision("inconclusive", "Nothing was found that shows who or what made this.")


def _declares_ai(evidence: Sequence[Evidence]) -> bool:
    return any(item.kind == "declared" and item.supports in ("ai", "mixed") for item in evidence)
