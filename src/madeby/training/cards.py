"""Pieces of model cards."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from numpy.typing import ArrayLike

from madeby.models.calibration import Calibration
from madeby.models.trained import Model
from madeby.training import metrics


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([" ".join(str(cell).replace("|", "/").split()) for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def ranking(human: ArrayLike, ai: ArrayLike) -> str:
    return (
        f"AUROC {metrics.auroc(human, ai):.3f}, with {metrics.caught_at(human, ai):.0%} of the AI "
        f"work caught at 1% false alarms and an equal error rate of "
        f"{metrics.equal_error_rate(human, ai):.1%}"
    )


def verdict_table(verdicts: Iterable[tuple[str, str, str]]) -> str:
    """From each example's source, label and verdict."""
    counts = Counter(verdicts)
    totals: Counter[tuple[str, str]] = Counter()
    for (source, label, _), count in counts.items():
        totals[source, label] += count
    rows = (
        [*key, f"{total:,}", *(f"{counts[*key, v] / total:.1%}" for v in ("ai", "human"))]
        for key, total in sorted(totals.items(), key=lambda entry: entry[0][::-1])
    )
    return table(["Source", "Label", "Count", "Accused", "Cleared"], rows)


def credits(sources: Mapping[str, Mapping[str, object]]) -> str:
    rows = ([name, s["repo"], s["licence"], s["credit"]] for name, s in sorted(sources.items()))
    return table(["Source", "Repository", "Terms", "Credit"], rows)


def fine_tuned_card(
    base: Model, calibration: Calibration, human: Sequence[float], ai: Sequence[float]
) -> str:
    return f"""# Fine-tuned {base.media} model

`madeby train` made this from the {base.media} model {base.version}, whose card lists its own
training sources, and from {len(human):,} human and {len(ai):,} AI examples.

## Measured

On those examples, each scored by a part of the model that did not learn from it:
{ranking(human, ai)}.

## Limits

The thresholds come from these human examples alone, and hold only for work like them. The default
false-alarm rate is {calibration.default_rate:.2%}; more human examples support a lower one.
"""
