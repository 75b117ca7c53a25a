"""What the API takes and gives, apart from the report itself."""

from datetime import datetime
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from madeby.report import Media, Report, Verdict
from madeby.server.limits import MAX_BATCH_PARTS, MAX_NAME_LENGTH

Row = TypeVar("Row")
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
ReportFormat = Literal["json", "html", "fragment", "bundle"]
ExportFormat = Literal["csv", "jsonl", "html"]
Via = Literal["local", "key", "cookie", "extension"]


class _Input(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ScannerOptions(_Input):
    false_alarm_rate: float | None = Field(default=None, gt=0, lt=0.5, description="0.01 is 1%.")
    explain: bool = Field(default=False, description="Add the costly statistics.")
    include_text: bool = Field(
        default=False, description="Add the text, for highlighting and search."
    )
    watermarks: bool = Field(default=False, description="Check the server's watermark keys.")
    archive: bool = Field(default=False, description="Match against the server's archive.")
    text_column: Name = "text"
    id_column: Name = "id"


class BatchOptions(ScannerOptions):
    name: Name | None = None


class ScanOptions(BatchOptions):
    store: bool = Field(default=True, description="Keep the report in history.")
    format: ReportFormat = "json"


class TextScan(ScanOptions):
    text: str


class BatchText(_Input):
    text: str
    name: Name | None = None


class TextBatch(BatchOptions):
    items: list[BatchText] = Field(min_length=1, max_length=MAX_BATCH_PARTS)


class Paging(_Input):
    limit: int = Field(default=50, ge=1, le=500)
    offset: int = Field(default=0, ge=0, le=2**31)


class Search(Paging):
    q: str = Field(default="", max_length=MAX_NAME_LENGTH)


class ScanSearch(Search):
    verdict: Verdict | None = None
    batch: str | None = Field(default=None, description="A batch's id, or `none` for single scans.")
    sort: str = Field(
        default="-created", pattern="^-?(created|input|name|verdict|probability|ai_share|words)$"
    )


class Page(BaseModel, Generic[Row]):
    items: list[Row]
    total: int


class ScanSummary(BaseModel):
    id: str
    batch: str | None
    created: datetime
    name: str
    media: Media | None
    verdict: Verdict
    probability: float | None
    false_alarm_rate: float | None
    ai_share: float | None
    reliable_share: float | None
    words: int | None
    error: str | None


class BatchResult(ScanSummary):
    report: Report


class Bundle(BaseModel):
    report: Report
    fragment: str
    html: str


class Batch(BaseModel):
    id: str
    name: str
    created: datetime
    state: Literal["running", "done", "cancelled"]
    total: int
    done: int
    failed: int
    reading: bool
    waiting: str | None
    verdicts: dict[Verdict, int]
    notes: list[str]


class ModelSummary(BaseModel):
    name: str
    version: str
    media: str
    ready: bool
    card: str


class Models(BaseModel):
    state: Literal["ready", "missing", "downloading", "failed"]
    error: str | None
    models: list[ModelSummary]


class Session(BaseModel):
    name: str | None
    via: Via
    retention_days: float | None
    watermarks: bool
    archive: bool
    paired_extensions: int
    max_file_bytes: int
    max_batch_bytes: int


class Key(_Input):
    key: str


class Code(_Input):
    code: str


class Pairing(BaseModel):
    code: str
    expires_in: int


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class ProblemDetails(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
