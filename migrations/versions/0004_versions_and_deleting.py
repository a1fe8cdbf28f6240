"""Give sources names and versions, share projects, and prepare for deleting, renaming and retiring."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

# Each with its value for the rows that there are, or None if it may be null.
_COLUMNS: list[tuple[str, str, sa.types.TypeEngine[object], str | None]] = [
    ("upload", "name", sa.Text(), "''"),
    ("upload", "packed_bytes", sa.BigInteger(), "0"),
    ("upload", "newest", sa.Boolean(), "false"),
    ("job", "deleted", sa.Boolean(), "false"),
    ("run", "pruned", sa.Boolean(), "false"),
    ("verdict", "baseline_job", sa.BigInteger(), None),
    ("permalink", "run_ids", sa.ARRAY(sa.BigInteger()), "'{}'"),
    ("lab", "retired", sa.Boolean(), "false"),
    ("lab", "built_in", sa.Boolean(), "false"),
    ("board", "offered_as", sa.Text(), "''"),
    ("board", "token_digest", sa.LargeBinary(), None),
    ("board", "agent", sa.Text(), None),
]
_INDEXES = [
    ("upload", "owner_id", "name", "uploaded_at", "id"),
    ("job", "upload_id"),
    ("job", "owner_id", "project", "id"),
    ("job", "owner_id", "project", "commit", "id"),
    ("run", "upload_id"),
    ("run", "image_digest"),
    ("latest", "upload_id"),
    ("latest", "run_id"),
    ("verdict", "baseline_job"),
]
_FILL = """
UPDATE lab SET built_in = name = 'local';
UPDATE board SET offered_as = name;
UPDATE verdict SET baseline_job = CAST(result ->> 'baseline_job' AS bigint);
UPDATE permalink SET run_ids = ARRAY(SELECT CAST(json_object_keys(report -> 'runs') AS bigint));

UPDATE upload SET name = summary ->> 'name', packed_bytes = octet_length(archive), uploaded_at = created_at
FROM source WHERE source.digest = upload.digest;

-- As for a new upload: its owner's first job gives it a project and, if it has no name, an algorithm.
UPDATE upload SET name = concat_ws('/', project, CASE name WHEN 'source' THEN algorithm ELSE name END)
FROM (
    SELECT DISTINCT ON (job.upload_id, job.owner_id)
        job.upload_id, job.owner_id, project, spec -> 'variant' ->> 'algorithm' AS algorithm
    FROM job JOIN run ON run.job_id = job.id WHERE job.upload_id IS NOT NULL
    ORDER BY job.upload_id, job.owner_id, job.id, run.id
) AS first
WHERE first.upload_id = upload.id AND first.owner_id = upload.owner_id;

UPDATE upload SET newest = true WHERE id IN (
    SELECT DISTINCT ON (owner_id, upload.name, only_published) upload.id
    FROM upload JOIN latest ON latest.upload_id = upload.id, unnest(ARRAY[false, true]) AS only_published
    WHERE published OR NOT only_published
    ORDER BY owner_id, upload.name, only_published, outcome IN ('lab-fault', 'cancelled'),
        uploaded_at DESC, upload.id DESC
);
"""


def upgrade() -> None:
    for table, name, kind, value in _COLUMNS:
        default = sa.text(value) if value else None
        op.add_column(table, sa.Column(name, kind, nullable=value is None, server_default=default))
        op.alter_column(table, name, server_default=None)
    op.add_column(
        "upload",
        sa.Column("uploaded_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
    )
    op.execute(_FILL)

    for table, *columns in _INDEXES:
        op.create_index(op.f(f"{table}_{'_'.join(columns)}_idx"), table, columns)
    versions = ["owner_id", "name", "uploaded_at", "id"]
    op.create_index("upload_published_idx", "upload", versions, postgresql_where="published")
    op.create_index("upload_newest_idx", "upload", versions[:2], postgresql_where="newest")
    op.create_index("run_unpruned_idx", "run", ["finished_at"], postgresql_where="NOT pruned")
    op.create_unique_constraint(op.f("board_lab_id_offered_as_key"), "board", ["lab_id", "offered_as"])
    op.drop_constraint(op.f("job_rerun_of_fkey"), "job")
    op.create_table(
        "project_member",
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("owner_id", sa.BigInteger(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("project_member_user_id_fkey")),
        sa.ForeignKeyConstraint(["owner_id"], ["account.id"], name=op.f("project_member_owner_id_fkey")),
        sa.PrimaryKeyConstraint("user_id", "owner_id", "project", name=op.f("project_member_pkey")),
    )
