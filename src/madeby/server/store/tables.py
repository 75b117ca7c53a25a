"""The schema. A change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)
from sqlalchemy.engine import ExecutionContext

SQLITE_PAGE_BYTES = 1024

metadata = MetaData()
_Serial = BigInteger().with_variant(Integer, "sqlite")


def _padding() -> Column[bytes]:
    """Pushes the columns after it off SQLite's tree pages and onto overflow pages.

    Rebalancing leaves stale copies of rows on tree pages, which `secure_delete` misses. Overflow
    pages are zeroed. So whatever a user sent goes after this column, and into no index.
    """

    def zeros(context: ExecutionContext) -> bytes:
        return bytes(SQLITE_PAGE_BYTES if context.dialect.name == "sqlite" else 0)

    return Column("padding", LargeBinary, nullable=False, default=zeros)


credentials = Table(
    "credentials",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("expires", Double),
)

batches = Table(
    "batches",
    metadata,
    Column("number", _Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("owner", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("state", Text, nullable=False),
    Column("last_turn", Double, nullable=False, default=0),
    Column("dropped", Integer, nullable=False, default=0),
    _padding(),
    Column("name", Text, nullable=False),
    Column("search", Text, nullable=False),
    Column("options", Text, nullable=False),
    Column("notes", Text),
    Index("batches_by_owner", "owner", "created"),
    Index("batches_by_turn", "state", "last_turn"),
)

scans = Table(
    "scans",
    metadata,
    Column("number", _Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("owner", Text, nullable=False),
    Column("batch", Text, ForeignKey("batches.id", ondelete="CASCADE")),
    Column("position", BigInteger),
    Column("created", Double, nullable=False),
    Column("media", Text),
    Column("outcome", Text, nullable=False),  # The verdict, or "failed".
    Column("probability", Double),
    Column("false_alarm_rate", Double),
    Column("ai_share", Double),
    Column("reliable_share", Double),
    Column("words", Integer),
    _padding(),
    Column("name", Text, nullable=False),
    Column("error", Text),
    Column("signature", LargeBinary),
    Column("search", Text, nullable=False),
    Column("report", Text, nullable=False),
    Index("scans_by_owner", "owner", "created"),
    Index("scans_by_age", "batch", "created"),
    Index("scans_by_outcome", "batch", "outcome"),
    Index("scans_by_position", "batch", "position", unique=True),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("batch", Text, ForeignKey("batches.id", ondelete="CASCADE"), nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("kind", Text, nullable=False),  # "file" as sent, or "item" as read; files go first.
    Column("unpacked", Integer, nullable=False, default=0),
    Column("attempts", Integer, nullable=False, default=0),
    Column("due", Double, nullable=False, default=0),
    Column("lease", Text),
    Column("waiting", Text),
    _padding(),
    Column("name", Text, nullable=False),
    Index("jobs_in_line", "batch", "due", "kind", "position"),
)

chunks = Table(
    "chunks",
    metadata,
    Column("job", Text, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    _padding(),
    Column("content", LargeBinary, nullable=False),
)
