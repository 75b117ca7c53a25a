"""A report from watermark evidence alone, with no classifier and no download."""

from madeby.document import Document, Item, Unreadable
from madeby.ranges import merged
from madeby.report import Report, Span
from madeby.verdict import decide
from madeby.watermark import MAKERS_MARKS_NOTE
from madeby.watermark.check import WatermarkCheck, marked_share


def detect(check: WatermarkCheck, item: Item) -> Report:
    if isinstance(item, Unreadable):
        return Report.failed(item.name, item.error, item.sha256)
    if not isinstance(item, Document):
        return Report.failed(item.name, "Watermark keys test text only.", item.sha256)
    evidence = check.check(item.text)
    marked = merged(location for entry in evidence for location in entry.locations)
    decision = decide(evidence)
    return Report(
        name=item.name,
        sha256=item.sha256,
        media="text",
        verdict=decision.verdict,
        reason=decision.reason if marked else " ".join(entry.summary for entry in evidence),
        false_alarm_rate=decision.false_alarm_rate,
        ai_share=marked_share(item.text, marked) if marked else None,
        spans=[Span(start=start, end=end, label="ai") for start, end in marked],
        evidence=[*evidence, MAKERS_MARKS_NOTE],
    )
