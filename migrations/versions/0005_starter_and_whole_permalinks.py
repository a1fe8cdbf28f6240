"""Add runs that give way to all others, and keep every row of a permalink."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for table, flag in (("job", "paused"), ("run", "background")):
        op.add_column(table, sa.Column(flag, sa.Boolean(), nullable=False, server_default="false"))
        op.alter_column(table, flag, server_default=None)
    op.add_column("job", sa.Column("starter_library", sa.Text()))
    op.add_column("permalink", sa.Column("whole_report", sa.JSON()))
