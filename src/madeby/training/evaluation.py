"""Measure verdicts against labels. Needs NumPy alone."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from madeby.ranges import merged
from madeby.report import Report, Verdict
from madeby.training import metrics
from madeby.training.labelled import Labelled, Truth


class Outcome(NamedTuple):
    """All that is kept of one scan."""

    truth: Truth
    groups: Mapping[str, str]
    verdict: Verdict
    score: float
    peers: Mapping[str, float]
    sentences: int
    marked_sentences: int
    overlap: tuple[int, int, int] | None
    """Characters of AI spans: in both the report and the labels, in the report, in the labels."""

    @classmethod
    def of(cls, labelled: Labelled, report: Report, columns: Sequence[str]) -> "Outcome":
        scored = [span for span in report.sentences or () if span.label != "skipped"]
        peers = labelled.cells.get("peers")
        return cls(
            labelled.truth,
            {column: value for column in columns if (value := labelled.cell(column))},
            report.verdict,
            report.probability or 0.0,
            peers if isinstance(peers, dict) else {},
            len(scored),
            sum(span.label != "human" for span in scored),
            _overlap(report, labelled) if labelled.truth == "mixed" else None,
        )


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """`ranking` compares `ai` with `human`; `groups` has a row for each label of each group."""
    groups = defaultdict(list)
    for outcome in outcomes:
        for column, value in [("", "all"), *outcome.groups.items()]:
            groups[column, value, outcome.truth].append(outcome)
    humans = groups.get(("", "all", "human"), [])
    return {
        "ranking": dict(_rankings(humans, groups.get(("", "all", "ai"), []))),
        "groups": [
            {"by": column, "group": value, "label": truth, **_figures(members, humans)}
            for (column, value, truth), members in sorted(groups.items())
        ],
    }


def ai_spans(labelled: Labelled) -> list[tuple[int, int]]:
    """The `spans` cell: pairs of offsets, or their JSON. Empty if it is anything else."""
    spans: Any = labelled.cells.get("spans")
    try:
        pairs = json.loads(spans) if isinstance(spans, str) else spans
        return merged((int(start), int(end)) for start, end in pairs)
    except (TypeError, ValueError, OverflowError, RecursionError):
        return []


def _rankings(humans: Sequence[Outcome], ais: Sequence[Outcome]) -> Iterator[tuple[str, Any]]:
    if not (humans and ais):
        return
    yield "madeby", _ranking([o.score for o in humans], [o.score for o in ais])
    for peer in humans[0].peers:
        if all(isinstance(o.peers.get(peer), int | float) for o in (*humans, *ais)):
            yield peer, _ranking([o.peers[peer] for o in humans], [o.peers[peer] for o in ais])


def _ranking(human: Sequence[float], ai: Sequence[float]) -> dict[str, metrics.Estimate]:
    return {
        "auroc": metrics.resampled(metrics.auroc, human, ai),
        "caught_at_1_percent": metrics.resampled(metrics.caught_at, human, ai),
        "equal_error_rate": metrics.resampled(metrics.equal_error_rate, human, ai),
    }


def _figures(members: Sequence[Outcome], humans: Sequence[Outcome]) -> dict[str, Any]:
    def share(*verdicts: Verdict) -> metrics.Estimate:
        return metrics.share(sum(o.verdict in verdicts for o in members), len(members))

    figures: dict[str, Any] = {
        "count": len(members),
        "accused": share("ai", "mixed"),
        "called_mixed": share("mixed"),
        "cleared": share("human"),
    }
    sentences = sum(o.sentences for o in members)
    if members[0].truth == "human" and sentences:
        marked = sum(o.marked_sentences for o in members)
        figures["sentences_marked"] = metrics.share(marked, sentences)
    elif members[0].truth != "human" and humans:
        scores = [o.score for o in humans], [o.score for o in members]
        figures["caught_at_1_percent"] = metrics.resampled(metrics.caught_at, *scores)
    if overlaps := [o.overlap for o in members if o.overlap]:
        both, reported, labelled = map(sum, zip(*overlaps, strict=True))
        figures["span_f1"] = 2 * both / (reported + labelled)
    return figures


def _overlap(report: Report, labelled: Labelled) -> tuple[int, int, int] | None:
    if not (truth := ai_spans(labelled)):
        return None
    found = [(int(span.start), int(span.end)) for span in report.spans if span.label == "ai"]
    reported, labels, either = (
        sum(end - start for start, end in merged(ranges))
        for ranges in (found, truth, found + truth)
    )
    return reported + labels - either, reported, labels
