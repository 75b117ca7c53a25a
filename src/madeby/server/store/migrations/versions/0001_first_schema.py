"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "credentials",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("expires", sa.Double),
    )
    op.create_table(
        "batches",
        sa.Column("number", serial, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("last_turn", sa.Double, nullable=False),
        sa.Column("dropped", sa.Integer, nullable=False),
        sa.Column("padding", sa.LargeBinary, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("search", sa.Text, nullable=False),
        sa.Column("options", sa.Text, nullable=False),
        sa.Column("notes", sa.Text),
        sa.Index("batches_by_owner", "owner", "created"),
        sa.Index("batches_by_turn", "state", "last_turn"),
    )
    op.create_table(
        "scans",
        sa.Column("number", serial, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("batch", sa.Text, sa.ForeignKey("batches.id", ondelete="CASCADE")),
        sa.Column("position", sa.BigInteger),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("media", sa.Text),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("probability", sa.Double),
        sa.Column("false_alarm_rate", sa.Double),
        sa.Column("ai_share", sa.Double),
        sa.Column("reliable_share", sa.Double),
        sa.Column("words", sa.Integer),
        sa.Column("padding", sa.LargeBinary, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("signature", sa.LargeBinary),
        sa.Column("search", sa.Text, nullable=False),
        sa.Column("report", sa.Text, nullable=False),
        sa.Index("scans_by_owner", "owner", "created"),
        sa.Index("scans_by_age", "batch", "created"),
        sa.Index("scans_by_outcome", "batch", "outcome"),
        sa.Index("scans_by_position", "batch", "position", unique=True),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column(
            "batch", sa.Text, sa.ForeignKey("batches.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("unpacked", sa.Integer, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("due", sa.Double, nullable=False),
        sa.Column("lease", sa.Text),
        sa.Column("waiting", sa.Text),
        sa.Column("padding", sa.LargeBinary, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Index("jobs_in_line", "batch", "due", "kind", "position"),
    )
    op.create_table(
        "chunks",
        sa.Column("job", sa.Text, sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("padding", sa.LargeBinary, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
