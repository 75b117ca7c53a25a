"""Test a text with the user's keys, and word the result as evidence."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import JsonValue

from madeby.ranges import merged
from madeby.report import Evidence
from madeby.verdict import WHOLLY_AI_SHARE
from madeby.watermark.mark import Finding, Mark
from madeby.watermark.significance import log_tail
from madeby.watermark.tokens import readings


class WatermarkCheck:
    """Safe to share between threads. Raises `UsageError` for a key that cannot be used here."""

    def __init__(self, key_paths: Sequence[Path]) -> None:
        distinct = {Path(path).resolve(): Path(path) for path in key_paths}
        self._marks = [Mark.open(path) for path in distinct.values()]

    def check(self, text: str) -> list[Evidence]:
        """One entry for each key."""
        versions = readings(text)
        searches = len(versions) * len(self._marks)
        findings = [
            min((mark.search(version, searches) for version in versions), key=lambda f: f.p_value)
            for mark in self._marks
        ]
        marked = merged(span for finding in findings for span in finding.ranges)
        wholly = marked_share(text, marked) >= WHOLLY_AI_SHARE
        return [
            _find(mark, finding, wholly) if finding.found else _miss(mark, finding)
            for mark, finding in zip(self._marks, findings, strict=True)
        ]


def marked_share(text: str, ranges: Iterable[tuple[int, int]]) -> float:
    """Counted in characters other than space, because not every script separates words."""
    marked = "".join(text[start:end] for start, end in ranges)
    return len("".join(marked.split())) / max(1, len("".join(text.split())))


def _find(mark: Mark, finding: Finding, wholly: bool) -> Evidence:
    summary = (
        f"{'This text' if wholly else 'Part of this text'} carries the watermark of the key "
        f"{mark.name} (p = {finding.p_value:.1e})."
    )
    if mark.key.is_published:
        summary += " That key's secret is a published default, so anyone could have used it."
    return Evidence(
        signal="watermark",
        kind="verified",
        leans="ai",
        supports="ai" if wholly else "mixed",
        summary=summary,
        value=finding.p_value,
        false_alarm_rate=finding.p_value,
        locations=merged(finding.ranges),
        details=_details(mark, finding),
    )


def _miss(mark: Mark, finding: Finding) -> Evidence:
    summary = f"Watermark not found with this key ({mark.name}). "
    if finding.too_short:
        summary += "The text is too short or repetitive to show one. "
    if mark.key.device == "cuda":
        summary += "Another GPU model or PyTorch version may draw other random numbers. "
    return Evidence(
        signal="watermark",
        kind="note",
        summary=summary + "That says nothing about who wrote the text.",
        value=finding.p_value,
        details=_details(mark, finding),
    )


def _details(mark: Mark, finding: Finding) -> dict[str, JsonValue]:
    window = finding.window
    return {
        "key": mark.name,
        "scheme": mark.key.watermark.scheme,
        "device": mark.key.device,
        "p_value": finding.p_value,
        "tokens": finding.tokens,
        "trials": finding.flips,
        "hits": finding.heads,
        "chance": finding.chance,
        "strongest_window": {
            "start": finding.window_range[0],
            "end": finding.window_range[1],
            "trials": window.flips,
            "hits": window.heads,
            "log10_p": log_tail(window.heads, window.flips, finding.chance) / math.log(10),
            "correction": finding.tests,
        },
    }
