"""What a user can ask of the analysis of any medium."""

from dataclasses import dataclass
from pathlib import Path

from madeby.errors import UsageError


@dataclass(frozen=True)
class Options:
    false_alarm_rate: float | None = None
    """None leaves it to the model's calibration."""
    explain: bool = False
    include_text: bool = False
    trust_list: Path | None = None

    def __post_init__(self) -> None:
        if self.false_alarm_rate is not None and not 0 < self.false_alarm_rate < 0.5:
            raise UsageError("The false-alarm rate must be over 0 and under 0.5; 0.01 means 1%.")
        if self.trust_list:
            self.trust_anchors()

    def trust_anchors(self) -> str | None:
        from madeby.provenance import trust_list

        return trust_list.load(self.trust_list)
