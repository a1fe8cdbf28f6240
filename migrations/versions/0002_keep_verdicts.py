"""Keep each gate's verdict, take re-runs of other users' jobs out of projects, and allow password resets."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "verdict",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("gate", sa.Text(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=False),
        sa.Column("checks", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["job.id"], name=op.f("verdict_job_id_fkey")),
        sa.PrimaryKeyConstraint("job_id", "gate", name=op.f("verdict_pkey")),
    )
    op.add_column("credential", sa.Column("reset_until", sa.DateTime(timezone=True), nullable=True))
    # A run that is waiting for a board keeps what its judge will need.
    op.execute(
        """
        UPDATE work SET expected = CAST(
            CAST(expected AS jsonb) - 'cramped'
            || jsonb_build_object('stack_shortfall_reason', expected -> 'cramped') AS json
        )
        """
    )
    # The job's request still names the project, branch and commit.
    op.execute(
        """
        WITH RECURSIVE borrowed AS (
            SELECT job.id FROM job JOIN job AS original ON original.id = job.rerun_of
            WHERE original.owner_id <> job.owner_id
            UNION
            SELECT job.id FROM job JOIN borrowed ON borrowed.id = job.rerun_of
        )
        UPDATE job SET project = NULL, branch = NULL, "commit" = NULL WHERE id IN (SELECT id FROM borrowed)
        """
    )
