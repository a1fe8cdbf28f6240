"""Tell waiting requests of changes, and queue pictures for builders."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "picture",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("requester", sa.Text(), nullable=False),
        sa.Column("extension", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("report", sa.JSON(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("wanted_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("taken_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("data", sa.LargeBinary(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("key", name=op.f("picture_pkey")),
    )
    op.execute(
        """
        CREATE FUNCTION notify_job() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN PERFORM pg_notify('cipherbed', 'job ' || OLD.job_id); RETURN NULL; END $$;
        CREATE TRIGGER run_changed AFTER UPDATE OF state, progress ON run FOR EACH ROW
            WHEN (OLD.state <> NEW.state OR OLD.progress <> NEW.progress) EXECUTE FUNCTION notify_job();

        CREATE FUNCTION notify_picture() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN PERFORM pg_notify('cipherbed', 'picture ' || OLD.key); RETURN NULL; END $$;
        CREATE TRIGGER picture_drawn AFTER UPDATE OF report ON picture FOR EACH ROW
            EXECUTE FUNCTION notify_picture();
        """
    )
